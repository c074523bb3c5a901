"""The paper's logistic rerankers: one, two or three features, fitted on each gold set."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from litmine.abbreviations.labelled import LabelledAnswers
from litmine.abbreviations.records import Candidate, load_records
from litmine.abbreviations.scorer import score
from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json

Matrix = NDArray[np.float64]
FEATURES = ("rank", "charmatch", "log(1 + freq)")
# Where a feature separates right from wrong answers, its estimate and error grow without bound.
LARGEST_SOUND_ERROR = 100


class Fit(NamedTuple):
    coefficients: Matrix
    identified: bool


def fit_logistic(design: Matrix, correct: NDArray[np.bool_]) -> Fit:
    """An unpenalised fit, and whether the data determine all its coefficients."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = GLM(correct.astype(float), design, family=Binomial()).fit()
        identified = (
            result.converged
            and np.linalg.matrix_rank(design) == design.shape[1]
            and (result.bse < LARGEST_SOUND_ERROR).all()
        )
    return Fit(result.params, bool(identified))


def design_matrix(labelled: LabelledAnswers, freq: list[int]) -> Matrix:
    return np.column_stack([np.ones(len(freq)), labelled.rank, labelled.charmatch, np.log1p(freq)])


def summarise_rerankers(
    gold: list[Path], questions: list[Path], candidates: list[Path], summary: Path
) -> None:
    sets, designs, elsewhere = {}, {}, {}
    for files in zip(gold, questions, candidates, strict=True):
        name, counted = read_json(files[0])["name"], load_records(files[2], Candidate)
        if not counted:
            raise LitmineError(
                f"Ab3P finds no definition in {name}, so there is nothing to rerank. Take it out "
                "of `abbreviations.gold_sets`."
            )
        sets[name] = LabelledAnswers.load(*files)
        designs[name] = design_matrix(sets[name], [each.freq for each in counted])
        elsewhere[name] = design_matrix(sets[name], [each.freq_elsewhere for each in counted])
    result = {
        "ab3p": {name: score(labelled.tally_ab3p()).f for name, labelled in sets.items()},
        "models": [
            _model(sets, designs, name, features)
            for features in range(1, len(FEATURES) + 1)
            for name in sets
        ],
        "without_self_counts": [_model(sets, elsewhere, name, len(FEATURES)) for name in sets],
    }
    write_json(summary, result)


def _model(
    sets: dict[str, LabelledAnswers], designs: dict[str, Matrix], fitted_on: str, features: int
) -> dict[str, Any]:
    columns = {name: design[:, : features + 1] for name, design in designs.items()}
    correct = sets[fitted_on].correct
    fit = fit_logistic(columns[fitted_on], correct)
    logits = {name: design @ fit.coefficients for name, design in columns.items()}
    confidence = expit(logits[fitted_on][correct])
    return {
        "fitted_on": fitted_on,
        "features": features,
        "coefficients": fit.coefficients.tolist(),
        "identified": fit.identified,
        "median_probability": float(np.median(confidence)) if correct.any() else None,
        "f": {name: score(sets[name].tally_best(logits[name])).f for name in sets},
    }

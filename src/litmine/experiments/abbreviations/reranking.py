"""The paper's logistic rerankers: one, two or three features, fitted on each gold set."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from litmine.errors import LitmineError
from litmine.experiments.abbreviations.answers import LabelledAnswers
from litmine.experiments.abbreviations.offsets import Candidate, load_records
from litmine.files.atomic import read_json, write_json
from litmine.stats.bootstrap import Draws, interval_of

Matrix = NDArray[np.float64]
FEATURES = ("rank", "charmatch", "log(1 + freq)")
# Where a feature separates right from wrong answers, its estimate and error grow without bound.
LARGEST_SOUND_ERROR = 100


class Fit(NamedTuple):
    """`errors` are clustered by document, and None if the data do not determine the fit."""

    coefficients: Matrix
    errors: Matrix | None


class Reranker(NamedTuple):
    fitted_on: str
    features: int
    fit: Fit
    logits: dict[str, Matrix]
    f: dict[str, Draws]


def fit_logistic(design: Matrix, correct: NDArray[np.bool_], documents: Sequence[str]) -> Fit:
    """An unpenalised fit. A document's candidates are not independent, so errors allow for that."""
    names, groups = np.unique(documents, return_inverse=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = GLM(correct.astype(float), design, family=Binomial())
        result = model.fit()
        is_identified = (
            result.converged
            and np.linalg.matrix_rank(design) == design.shape[1] < len(names)
            and (result.bse < LARGEST_SOUND_ERROR).all()
        )
        if not is_identified:
            return Fit(result.params, None)
        return Fit(result.params, model.fit(cov_type="cluster", cov_kwds={"groups": groups}).bse)


def design_matrix(labelled: LabelledAnswers, freq: list[int]) -> Matrix:
    return np.column_stack([np.ones(len(freq)), labelled.rank, labelled.charmatch, np.log1p(freq)])


class Rerankers:
    def __init__(self, gold: list[Path], questions: list[Path], candidates: list[Path]) -> None:
        self.sets: dict[str, LabelledAnswers] = {}
        designs, elsewhere = {}, {}
        for files in zip(gold, questions, candidates, strict=True):
            name, counted = read_json(files[0])["name"], load_records(files[2], Candidate)
            if not counted:
                raise LitmineError(
                    f"Ab3P finds no definition in {name}, so there is nothing to rerank. Take it "
                    "out of `abbreviations.gold_sets`."
                )
            labelled = self.sets[name] = LabelledAnswers.load(*files)
            designs[name] = design_matrix(labelled, [each.freq for each in counted])
            elsewhere[name] = design_matrix(labelled, [each.freq_elsewhere for each in counted])
        counts = range(1, len(FEATURES) + 1)
        self.models = [self._fitted(designs, name, count) for count in counts for name in self.sets]
        self.without_self_counts = [self._fitted(elsewhere, name, counts[-1]) for name in self.sets]

    def _fitted(self, designs: dict[str, Matrix], name: str, features: int) -> Reranker:
        columns = {each: design[:, : features + 1] for each, design in designs.items()}
        fit = fit_logistic(columns[name], self.sets[name].correct, self.sets[name].documents)
        logits = {each: design @ fit.coefficients for each, design in columns.items()}
        f = {each: s.f_draws(s.tally_best(logits[each])) for each, s in self.sets.items()}
        return Reranker(name, features, fit, logits, f)


def summarise_rerankers(
    gold: list[Path], questions: list[Path], candidates: list[Path], summary: Path
) -> None:
    fitted = Rerankers(gold, questions, candidates)
    result = {
        "ab3p": {name: interval_of(s.f_draws(s.tally_ab3p())) for name, s in fitted.sets.items()},
        "models": [_summary(model, fitted) for model in fitted.models],
        "without_self_counts": [_summary(model, fitted) for model in fitted.without_self_counts],
    }
    write_json(summary, result)


def _summary(model: Reranker, fitted: Rerankers) -> dict[str, Any]:
    confidence = expit(model.logits[model.fitted_on][fitted.sets[model.fitted_on].correct])
    return {
        "fitted_on": model.fitted_on,
        "features": model.features,
        "coefficients": model.fit.coefficients.tolist(),
        "errors": None if model.fit.errors is None else model.fit.errors.tolist(),
        "median_probability": float(np.median(confidence)) if len(confidence) else None,
        "f": {name: interval_of(draws) for name, draws in model.f.items()},
    }

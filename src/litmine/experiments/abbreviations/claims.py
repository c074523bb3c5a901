"""The statistics by which the abbreviation paper's claims are judged."""

from pathlib import Path

import numpy as np
from scipy.special import expit

from litmine.experiments.abbreviations.answers import LabelledAnswers
from litmine.experiments.abbreviations.mistakes import BERT, LEFT, OTHER, RIGHT, find_mistakes
from litmine.experiments.abbreviations.reranking import Reranker, Rerankers
from litmine.files.atomic import write_json
from litmine.stats.bootstrap import RESAMPLES, Draws, interval_of


def write_findings(
    gold: list[Path], questions: list[Path], candidates: list[Path], findings: Path
) -> None:
    fitted = Rerankers(gold, questions, candidates)
    sets = fitted.sets.values()
    ab3p = np.array([each.f_draws(each.tally_ab3p()) for each in sets])
    bert = np.array([each.f_draws(each.tally_bert()) for each in sets])
    rank, charmatch, freq = (_unseen_f(fitted, features) for features in (1, 2, 3))
    confidence = np.array([_median_probability(model, fitted) for model in fitted.models])
    by_features = confidence.reshape(3, len(sets), -1).mean(axis=1)
    left, right, other = np.sum([_error_counts(each) for each in sets], axis=0)
    with np.errstate(invalid="ignore"):
        measured = {
            "ab3p": (ab3p - bert).min(axis=0),
            "charmatch": (charmatch - rank).mean(axis=0),
            "freq": (freq - charmatch).mean(axis=0),
            "significant": np.full(2, _weakest_z(fitted.models)),
            "reranked": (ab3p - freq).min(axis=0),
            "confidence": np.diff(by_features, axis=0).min(axis=0),
            "one_word": (left + right) / (left + right + other),
            "left_edge": left / (left + right),
        }
    write_json(findings, {name: {"interval": interval_of(d)} for name, d in measured.items()})


def _unseen_f(fitted: Rerankers, features: int) -> Draws:
    """By set, the mean F of the models that were fitted on another set, if there is another."""
    models = [model for model in fitted.models if model.features == features]
    return np.array(
        [
            np.mean([m.f[name] for m in models if m.fitted_on != name or len(models) == 1], axis=0)
            for name in fitted.sets
        ]
    )


def _weakest_z(models: list[Reranker]) -> float:
    ratios = [
        np.nan if errors is None else min(abs(b) / errors) for b, errors in (m.fit for m in models)
    ]
    return float(np.min(ratios))


def _median_probability(model: Reranker, fitted: Rerankers) -> Draws:
    labelled = fitted.sets[model.fitted_on]
    correct = np.flatnonzero(labelled.correct)
    if not len(correct):
        return np.full(RESAMPLES + 1, np.nan)
    correct = correct[np.argsort(model.logits[model.fitted_on][correct])]
    reached = labelled.weights_of([labelled.documents[at] for at in correct]).cumsum(axis=1)
    middle = (reached >= reached[:, -1:] / 2).argmax(axis=1)
    medians: Draws = expit(model.logits[model.fitted_on][correct[middle]])
    return medians


def _error_counts(labelled: LabelledAnswers) -> Draws:
    """By kind and resample, BERT's errors on short forms that have a gold definition."""
    mistakes = [mistake for mistake in find_mistakes(labelled) if mistake.system == BERT]
    return np.array(
        [
            labelled.weights_of([m.document for m in mistakes if m.kind == kind]).sum(axis=1)
            for kind in (LEFT, RIGHT, OTHER)
        ]
    )

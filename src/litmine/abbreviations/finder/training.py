"""Fitting the trees that rank a bracket's candidates against each other and against none."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.examples import Examples
from litmine.abbreviations.finder.lexicon import Lexicon
from litmine.abbreviations.finder.model import Model, load_lexicon
from litmine.abbreviations.finder.proposals import Floats, group_probabilities
from litmine.abbreviations.finder.trees import DEPTH, Forest, forest_from_lightgbm
from litmine.abbreviations.gold import GoldPassage, document_hash, load_gold
from litmine.abbreviations.scorer import score
from litmine.errors import LitmineError

Mask = NDArray[np.bool_]

TREES = 300
FOLDS = 3
THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
PARAMETERS = {
    "max_depth": DEPTH,
    "num_leaves": 20,
    "learning_rate": 0.1,
    "extra_trees": True,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
    "min_data_in_leaf": 10,
    "max_bin": 63,
}


class Trained(NamedTuple):
    model: Model
    examples: Examples
    unseen_scores: Floats
    """Each example's score from trees that were fitted without its document."""


def write_model(gold: list[Path], lexicon: Path, model: Path, seed: int) -> None:
    passages = distinct_documents([load_gold(record) for record in gold], set())
    train(passages, load_lexicon(lexicon), seed).model.save(model)


def distinct_documents(sets: Sequence[list[GoldPassage]], left_out: set[str]) -> list[GoldPassage]:
    kept: list[GoldPassage] = []
    for passages in sets:
        kept += [passage for passage in passages if passage.document not in left_out]
        left_out = left_out | {passage.document for passage in passages}
    return kept


def train(passages: Sequence[GoldPassage], lexicon: Lexicon, seed: int) -> Trained:
    """Fit on all passages, with the threshold that cross-validation among them prefers."""
    if not passages:
        raise LitmineError("The gold sets share all their documents. Give sets that differ.")
    examples = Examples(passages, lexicon)
    forest, unseen_scores, threshold = cross_validate(
        examples,
        examples.features,
        lambda rows: fit_forest(examples, examples.features, rows, seed),
    )
    return Trained(Model(lexicon, forest, threshold), examples, unseen_scores)


def cross_validate(
    examples: Examples,
    features: NDArray[np.float32],
    fit: Callable[[Mask], Forest],
    base_scores: Floats | float = 0.0,
) -> tuple[Forest, Floats, float]:
    """The fit on all rows, each row's score without its document, and their best threshold."""
    by_passage = [document_hash(passage.document)[1] % FOLDS for passage in examples.passages]
    folds = np.array(by_passage)[examples.passage]
    scores = np.zeros(len(folds)) + base_scores
    for fold in range(FOLDS):
        scores[folds == fold] += kernel.score(features[folds == fold], *fit(folds != fold))
    threshold = max(THRESHOLDS, key=lambda value: score(examples.tally(scores, value)).f)
    return fit(np.ones(len(folds), bool)), scores, threshold


def fit_forest(
    examples: Examples,
    features: NDArray[np.float32],
    rows: Mask,
    seed: int,
    base_scores: Floats | None = None,
    trees: int = TREES,
    **changes: Any,
) -> Forest:
    """Minimise the softmax's log loss on `rows`. The trees add to `base_scores`, if given."""
    rows = rows & examples.is_bracketed
    groups, correct = examples.groups[rows], examples.correct[rows].astype(float)
    if not correct.any():
        raise LitmineError("The gold sets hold too few definitions in brackets to train on.")
    targets = correct / np.maximum(1, np.bincount(groups, correct))[groups]
    base = 0 if base_scores is None else base_scores[rows]

    def gradients(scores: Floats, _: Any) -> tuple[Floats, Floats]:
        probabilities = group_probabilities(base + scores, groups)
        return probabilities - targets, np.maximum(probabilities * (1 - probabilities), 1e-6)

    fixed = {"objective": gradients, "seed": seed, "num_threads": 1, "verbose": -1}
    fixed |= {"deterministic": True, "force_col_wise": True, "feature_pre_filter": False}
    booster = lightgbm.train(PARAMETERS | fixed | changes, lightgbm.Dataset(features[rows]), trees)
    return forest_from_lightgbm(booster.dump_model())

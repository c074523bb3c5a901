"""Fitting the trees that rank a bracket's candidates against each other and against none."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.inference import Finder, load_lexicon
from litmine.abbreviations.finder.lexicon import Lexicon
from litmine.abbreviations.finder.proposals import Floats, group_probabilities, propose
from litmine.abbreviations.finder.sites import Span
from litmine.abbreviations.finder.trees import DEPTH, INNER_NODES, Forest
from litmine.errors import LitmineError
from litmine.experiments.abbreviations.gold import (
    GoldPassage,
    Pair,
    Tally,
    document_hash,
    load_gold,
    score,
    tally,
)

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


class Examples:
    """Arrays with a row a candidate, in the order of the passages."""

    def __init__(self, passages: Sequence[GoldPassage], lexicon: Lexicon) -> None:
        self.passages = passages
        self._proposals = [propose(passage.text, lexicon) for passage in passages]
        sizes = [len(proposals.features) for proposals in self._proposals]
        self._starts = np.cumsum([0, *sizes])
        self.passage = np.repeat(np.arange(len(passages)), sizes)
        self.features = np.concatenate([proposals.features for proposals in self._proposals])
        self.spans: list[tuple[Span, Span]] = [
            proposals.spans(index)
            for proposals, size in zip(self._proposals, sizes, strict=True)
            for index in range(size)
        ]
        own_groups = np.concatenate([proposals.groups for proposals in self._proposals])
        self.groups = np.unique(self.passage << 32 | own_groups, return_inverse=True)[1]
        self.is_bracketed = np.array(
            [not p.sites[site].unbracketed for p in self._proposals for site in p.candidates[:, 0]],
            bool,
        )
        self.correct = np.array(
            [self.pair(row) in passages[at].pairs for row, at in enumerate(self.passage.tolist())],
            bool,
        )

    def pair(self, row: int) -> Pair:
        text = self.passages[self.passage[row]].text
        short, long = self.spans[row]
        return text[slice(*short)], text[slice(*long)]

    def found(self, scores: Floats, threshold: float) -> Iterator[list[Abbreviation]]:
        """What the finder would return for each passage, by the code that it uses itself."""
        probabilities = group_probabilities(scores, self.groups)
        for number, proposals in enumerate(self._proposals):
            own = probabilities[self._starts[number] : self._starts[number + 1]]
            yield proposals.definitions(self.passages[number].text, own, threshold)

    def tally(self, scores: Floats, threshold: float) -> Tally:
        found = enumerate(self.found(scores, threshold))
        return tally(self.passages, ((at, (a.short, a.long)) for at, own in found for a in own))


class Trained(NamedTuple):
    finder: Finder
    examples: Examples
    unseen_scores: Floats
    """Each example's score from trees that were fitted without its document."""


def write_model(gold: list[Path], lexicon: Path, model: Path, seed: int) -> None:
    passages = distinct_documents([load_gold(record) for record in gold], set())
    train(passages, load_lexicon(lexicon), seed).finder.save(model)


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
    return Trained(Finder(lexicon, forest, threshold), examples, unseen_scores)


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
    """Fit on `rows`. The trees add to `base_scores`, if given."""
    rows = rows & examples.is_bracketed
    if not examples.correct[rows].any():
        raise LitmineError("The gold sets hold too few definitions in brackets to train on.")
    base = 0 if base_scores is None else base_scores[rows]
    chosen = features[rows], examples.groups[rows], examples.correct[rows]
    return fit_softmax(*chosen, seed, base, trees, **changes)


def fit_softmax(
    features: NDArray[np.float32],
    groups: NDArray[np.int64],
    correct: Mask,
    seed: int,
    base: Floats | float = 0,
    trees: int = TREES,
    **changes: Any,
) -> Forest:
    """Minimise the log loss of a softmax within each group, in which "none" scores 0."""
    targets = correct / np.maximum(1, np.bincount(groups, correct))[groups]

    def gradients(scores: Floats, _: Any) -> tuple[Floats, Floats]:
        probabilities = group_probabilities(base + scores, groups)
        return probabilities - targets, np.maximum(probabilities * (1 - probabilities), 1e-6)

    fixed = {"objective": gradients, "seed": seed, "num_threads": 1, "verbose": -1}
    fixed |= {"deterministic": True, "force_col_wise": True, "feature_pre_filter": False}
    booster = lightgbm.train(PARAMETERS | fixed | changes, lightgbm.Dataset(features), trees)
    return forest_from_lightgbm(booster.dump_model())


def forest_from_lightgbm(dump: dict[str, Any]) -> Forest:
    roots = [tree["tree_structure"] for tree in dump["tree_info"]]
    forest = Forest(
        np.zeros((len(roots), INNER_NODES), np.uint8),
        np.full((len(roots), INNER_NODES), np.inf, np.float32),
        np.zeros((len(roots), INNER_NODES + 1), np.float32),
    )
    for tree, root in enumerate(roots):
        pending = [(0, root)]
        while pending:
            at, node = pending.pop()
            if at >= INNER_NODES:
                forest.leaves[tree, at - INNER_NODES] = node["leaf_value"]
            elif "leaf_value" in node:
                pending.append((2 * at + 1, node))
            else:
                forest.features[tree, at] = node["split_feature"]
                forest.thresholds[tree, at] = node["threshold"]
                pending += [(2 * at + 1, node["left_child"]), (2 * at + 2, node["right_child"])]
    return forest

"""The one scorer: exact (short, long) strings within a passage, each occurrence counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.gold import GoldPassage, Pair

Tally = NDArray[np.int64]


class Score(NamedTuple):
    precision: float
    recall: float
    f: float


def tally(passages: Sequence[GoldPassage], predictions: Iterable[tuple[int, Pair]]) -> Tally:
    """Count correct, predicted and gold pairs, a row a document. A prediction names its passage."""
    predicted: list[Counter[Pair]] = [Counter() for _ in passages]
    for passage_number, pair in predictions:
        predicted[passage_number][pair] += 1
    documents = {name: row for row, name in enumerate(dict.fromkeys(p.document for p in passages))}
    counts = np.zeros((len(documents), 3), np.int64)
    for passage, found in zip(passages, predicted, strict=True):
        correct = found & Counter(passage.pairs)
        counts[documents[passage.document]] += correct.total(), found.total(), len(passage.pairs)
    return counts


def score(counts: Tally) -> Score:
    totals = counts.sum(axis=0)
    correct, predicted, gold = totals.tolist()
    return Score(correct / max(1, predicted), correct / max(1, gold), float(f_of_totals(totals)))


def f_of_totals(totals: Tally | NDArray[np.float64]) -> NDArray[np.float64]:
    """F from correct, predicted and gold counts along the last axis."""
    f: NDArray[np.float64] = 2 * totals[..., 0] / np.maximum(1, totals[..., 1] + totals[..., 2])
    return f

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
    correct, predicted, gold = counts.sum(axis=0).tolist()
    if not correct:
        return Score(0.0, 0.0, 0.0)
    return Score(correct / predicted, correct / gold, 2 * correct / (predicted + gold))

"""Which documents hold each term, in memory. Its size is that of the index, not of term pairs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Occurrences:
    """The documents of each term in turn, in one array. There are `size` document numbers."""

    def __init__(self, documents: Numbers, counts: Numbers, size: int) -> None:
        self._documents, self.counts, self.size = documents, counts, size
        self._ends = np.cumsum(counts)
        self._filled = np.flatnonzero(counts)
        self._starts = (self._ends - counts)[self._filled]

    def of(self, rows: Sequence[int]) -> Numbers:
        """The documents that hold any of these terms."""
        own = [
            self._documents[self._ends[row] - self.counts[row] : self._ends[row]] for row in rows
        ]
        return own[0] if len(own) == 1 else np.unique(np.concatenate(own))

    def mask(self, rows: Sequence[int]) -> Mask:
        held = np.zeros(self.size, bool)
        held[self.of(rows)] = True
        return held

    def sums(self, weights: NDArray[np.float32] | Mask) -> NDArray[np.float64]:
        """For each term, the sum of its documents' weights."""
        totals = np.zeros(len(self.counts))
        if len(self._filled):
            own = weights.astype(np.float32, copy=False).take(self._documents)
            totals[self._filled] = np.add.reduceat(own, self._starts)
        return totals

    def spread(self, weights: NDArray[np.float64]) -> NDArray[np.float32]:
        """For each document, the sum of its terms' weights."""
        each = np.repeat(weights, self.counts)
        return np.bincount(self._documents, each, self.size).astype(np.float32)

    def within(self, kept: Mask) -> "Occurrences":
        documents = self._documents[kept[self._documents]]
        return Occurrences(documents, self.sums(kept).astype(np.int64), self.size)

    def grouped(self, groups: Sequence[Sequence[int]]) -> "Occurrences":
        """With each group of terms as one."""
        own = [self.of(rows) for rows in groups]
        counts = np.array(list(map(len, own)), np.int64)
        return Occurrences(np.concatenate([self._documents[:0], *own]), counts, self.size)

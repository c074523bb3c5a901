"""Scoring candidates by a walk from a query, over its bridges, to their other documents.

This is Swanson's A-B-C model with weights. It needs no vectors, so it can be limited to any years.
"""

import numpy as np
from numpy.typing import NDArray

from litmine.mining.occurrences import Mask, Occurrences

MOST_BRIDGES = 100
# The higher this power of mutual information, the less a merely common word can be a bridge.
SPECIFICITY = 2
# Words such as `patients` are in more of the documents than this.
COMMONEST_SHARE = 0.1


class Walk:
    def __init__(self, terms: Occurrences, query: Mask, total: int, barred: list[int]) -> None:
        """`query` marks the query's documents among `total`. `barred` terms are no bridges."""
        self.shared, holding = terms.sums(query), np.maximum(terms.counts, 1)
        lift = self.shared * total / (holding * max(1, query.sum()))
        weights = self.shared * np.log(np.maximum(lift, 1)) ** SPECIFICITY
        weights[barred] = 0
        # A term that never leaves the query's documents leads nowhere.
        weights[self.shared == holding] = 0
        for is_doubtful in (holding > COMMONEST_SHARE * total, self.shared < 2):
            if weights[~is_doubtful].any():
                weights[is_doubtful] = 0
        usable = np.flatnonzero(weights)
        self.rows = usable[np.argsort(-weights[usable], kind="stable")[:MOST_BRIDGES]]
        self._bridges = terms.grouped(self.rows[:, None].tolist())
        self._steps = weights[self.rows] / (weights[self.rows].sum() or 1) / holding[self.rows]
        self._reached = self._bridges.spread(self._steps)

    def scores(self, candidates: Occurrences) -> NDArray[np.float64]:
        return candidates.sums(self._reached)

    def contributions(self, candidate: Mask) -> NDArray[np.float64]:
        """What each of `rows` adds to the score of the candidate with these documents."""
        parts: NDArray[np.float64] = self._steps * self._bridges.sums(candidate)
        return parts

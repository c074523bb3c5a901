"""Scoring candidates by a walk from a query, over its bridges, to their other documents.

This is Swanson's A-B-C model with weights. It needs no vectors, so it can be limited to any years.
"""

import numpy as np

from litmine.mining.occurrences import Mask, Occurrences
from litmine.stats.correlation import Floats

MOST_BRIDGES = 300
# The higher this power of mutual information, the less a merely common word can be a bridge.
SPECIFICITY = 2
# Words such as `patients` are in more of the documents than this.
COMMONEST_SHARE = 0.1


class Walk:
    def __init__(
        self, terms: Occurrences, shared: Floats, documents: int, total: int, barred: list[int]
    ) -> None:
        """Of `total` documents, the query is in `documents`, and with each term in `shared`."""
        holding = np.maximum(terms.counts, 1)
        lift = shared * total / (holding * max(1, documents))
        weights = shared * np.log(np.maximum(lift, 1)) ** SPECIFICITY
        weights[barred] = 0
        # A term that never leaves the query's documents leads nowhere.
        weights[shared == holding] = 0
        for is_doubtful in (holding > COMMONEST_SHARE * total, shared < 2):
            if weights[~is_doubtful].any():
                weights[is_doubtful] = 0
        usable = np.flatnonzero(weights)
        self.rows = usable[np.argsort(-weights[usable], kind="stable")[:MOST_BRIDGES]]
        self._bridges = terms.grouped(self.rows[:, None].tolist())
        self._steps = weights[self.rows] / (weights[self.rows].sum() or 1) / holding[self.rows]
        self._reached = self._bridges.spread(self._steps)

    def scores(self, candidates: Occurrences) -> Floats:
        return candidates.sums(self._reached)

    def contributions(self, candidates: list[Mask]) -> list[Floats]:
        """What each of `rows` adds to the score of each candidate, given by its documents."""
        near = self._bridges.within(np.any(candidates, axis=0)) if candidates else self._bridges
        return [self._steps * near.sums(candidate) for candidate in candidates]

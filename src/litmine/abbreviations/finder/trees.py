"""Boosted trees as plain arrays, and their compiled evaluation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.compiling import compiled

DEPTH = 5
INNER_NODES = 2**DEPTH - 1


class Forest(NamedTuple):
    """Complete binary trees, a row each: node k's children are 2k + 1 and 2k + 2."""

    features: NDArray[np.uint8]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]


@compiled
def forest_scores(matrix: NDArray[np.float32], forest: Forest) -> NDArray[np.float64]:
    scores = np.zeros(len(matrix))
    features, thresholds, leaves = forest
    one, two = np.uint64(1), np.uint64(2)
    for tree in range(len(leaves)):
        for row in range(len(matrix)):
            # An unsigned index spares the check for counting from the end.
            node = np.uint64(0)
            for _ in range(DEPTH):
                is_right = matrix[row, features[tree, node]] > thresholds[tree, node]
                node = two * node + one + np.uint64(is_right)
            scores[row] += leaves[tree, node - np.uint64(INNER_NODES)]
    return scores

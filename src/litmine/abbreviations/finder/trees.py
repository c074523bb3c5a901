"""Boosted trees as plain arrays, and their compiled evaluation."""

from typing import Any, NamedTuple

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

"""Rank correlation in plain NumPy. Importing SciPy would take longer than a scoring job does."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

FEWEST_PAIRS = 3


def spearman(first: ArrayLike, second: ArrayLike) -> float | None:
    """Spearman's rho over the pairs with no NaN, or None where it is not defined."""
    values = np.array([first, second], dtype=float)
    values = values[:, ~np.isnan(values).any(axis=0)]
    if values.shape[1] < FEWEST_PAIRS or not np.ptp(values, axis=1).all():
        return None
    return float(np.corrcoef(_mean_ranks(values[0]), _mean_ranks(values[1]))[0, 1])


def _mean_ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[groups]

"""Percentile bootstrap intervals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
PERCENTILES = (2.5, 97.5)


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def paired_interval(
    first: NDArray[np.int64],
    second: NDArray[np.int64],
    statistic: Callable[[NDArray[np.int64]], NDArray[np.float64]],
    seed: int,
) -> Interval:
    """The 95% interval of a difference in a statistic of column totals, resampling rows jointly."""
    random = np.random.default_rng(seed)
    both, size = np.stack([first, second], axis=1), len(first)
    totals = [both.sum(axis=0)]
    flat = both.reshape(size, 2 * first.shape[1])
    for _ in range(RESAMPLES):
        weights = np.bincount(random.integers(max(1, size), size=size), minlength=size)
        totals.append((weights @ flat).reshape(2, -1))
    values = statistic(np.array(totals))
    differences = values[:, 0] - values[:, 1]
    return Interval(float(differences[0]), *np.percentile(differences[1:], PERCENTILES).tolist())

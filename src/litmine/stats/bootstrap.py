"""Percentile bootstrap intervals.

A statistic is computed for each row of `resample_weights`: the data as they are, then each
resample. Statistics that share their weights can be subtracted, which gives a paired comparison.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Draws = NDArray[np.float64]

RESAMPLES = 2000
PERCENTILES = (2.5, 97.5)
# The standard normal deviate that leaves 2.5% in each tail.
Z = 1.96


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def resample_weights(size: int, seed: int = 0) -> NDArray[np.float64]:
    """How often each of `size` items is drawn, for the data themselves and for each resample."""
    random = np.random.default_rng(seed)
    weights = np.ones((RESAMPLES + 1, size))
    for row in weights[1:]:
        row[:] = np.bincount(random.integers(max(1, size), size=size), minlength=size)
    return weights


def interval_of(draws: Draws) -> Interval | None:
    """The value and its 95% interval, or None where the statistic is not defined."""
    resampled = draws[1:][np.isfinite(draws[1:])]
    if not np.isfinite(draws[0]) or not len(resampled):
        return None
    return Interval(float(draws[0]), *np.percentile(resampled, PERCENTILES).tolist())

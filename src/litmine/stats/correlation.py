"""Rank statistics in plain NumPy. Importing SciPy would take longer than a scoring job does."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
FEWEST_PAIRS = 3


def spearman(first: ArrayLike, second: ArrayLike) -> float | None:
    """Spearman's rho over the pairs with no NaN, or None where it is not defined."""
    [rho] = weighted_spearman(first, second, np.ones((1, np.size(first))))
    return float(rho) if np.isfinite(rho) else None


def weighted_spearman(first: ArrayLike, second: ArrayLike, weights: Floats) -> Floats:
    """rho for each row of `weights`, which says how often each pair counts; NaN if undefined."""
    values = np.array([first, second], dtype=float)
    known = ~np.isnan(values).any(axis=0)
    if known.sum() < FEWEST_PAIRS:
        return np.full(len(weights), np.nan)
    counts = np.ascontiguousarray(weights.T[known])
    x, y = (centred_ranks(series, counts) for series in values[:, known])
    products = [np.einsum("pr,pr,pr->r", counts, a, b) for a, b in ((x, y), (x, x), (y, y))]
    with np.errstate(invalid="ignore"):
        rho: Floats = products[0] / np.sqrt(products[1] * products[2])
    return rho


def weighted_auc(scores: Floats, hits: NDArray[np.bool_], weights: Floats) -> Floats:
    """The chance that a hit scores above another item, for each row of `weights`."""
    if hits.all() or not hits.any():
        return np.full(len(weights), np.nan)
    counts = np.ascontiguousarray(weights.T)
    lead = (counts * centred_ranks(scores, counts))[hits].sum(axis=0)
    pairs = counts[hits].sum(axis=0) * counts[~hits].sum(axis=0)
    auc: Floats = 0.5 + lead / np.where(pairs, pairs, np.nan)
    return auc


def centred_ranks(values: Floats, counts: Floats) -> Floats:
    """Ranks less their mean, by item and resample. Ties share the mean of their ranks."""
    order = np.argsort(values, kind="stable")
    below = np.zeros((len(values) + 1, counts.shape[1]))
    np.cumsum(counts[order], axis=0, out=below[1:])
    first, end = (np.searchsorted(values[order], values, side) for side in ("left", "right"))
    ranks: Floats = (below[first] + below[end] - below[-1]) / 2
    return ranks

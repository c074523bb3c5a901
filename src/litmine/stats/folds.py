"""Choosing among systems on some pairs, and scoring the choice on others."""

import numpy as np
from numpy.typing import NDArray

from litmine.stats.correlation import Floats, centred_ranks, spearman, weighted_spearman

FOLDS = 10


def training_scores(cosines: Floats, ratings: Floats, training: NDArray[np.bool_]) -> Floats:
    """rho by system and by row of `training`, which marks the pairs to use; -1 if undefined."""
    scores = [weighted_spearman(each, ratings, training.astype(float)) for each in cosines]
    return np.nan_to_num(scores, nan=-1)


def out_of_fold(cosines: Floats, folds: NDArray[np.int64], choices: NDArray[np.int64]) -> Floats:
    """Each pair's rank under its fold's choice. Ranks put the systems' cosines on one scale."""
    pooled = np.full(len(folds), np.nan)
    for system in np.unique(choices):
        known = ~np.isnan(cosines[system])
        ranks = np.full(len(folds), np.nan)
        ranks[known] = centred_ranks(cosines[system, known], np.ones((known.sum(), 1)))[:, 0]
        pooled = np.where(choices[folds] == system, ranks, pooled)
    return pooled


def cross_validated(cosines: Floats, ratings: Floats, folds: NDArray[np.int64]) -> float | None:
    choices = training_scores(cosines, ratings, folds != np.arange(FOLDS)[:, None]).argmax(axis=0)
    return spearman(out_of_fold(cosines, folds, choices), ratings)

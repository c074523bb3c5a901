import numpy as np
import pytest
from scipy.stats import mannwhitneyu, spearmanr

from litmine.experiments.abbreviations.gold import f_of_totals
from litmine.stats.bootstrap import interval_of, resample_weights
from litmine.stats.correlation import spearman, weighted_auc, weighted_spearman
from litmine.stats.folds import FOLDS, cross_validated

RANDOM = np.random.default_rng(0)
FIRST, SECOND = RANDOM.integers(6, size=(2, 50)).astype(float)
WEIGHTS = resample_weights(50)[:20]


def repeated(*series):
    return [[np.repeat(values, row.astype(int)) for values in series] for row in WEIGHTS]


def test_weighted_spearman_equals_scipys_on_the_resample():
    expected = [spearmanr(*resample).statistic for resample in repeated(FIRST, SECOND)]
    assert weighted_spearman(FIRST, SECOND, WEIGHTS) == pytest.approx(expected)


def test_weighted_auc_equals_scipys_on_the_resample():
    expected = [
        mannwhitneyu(scores[hits], scores[~hits]).statistic / hits.sum() / (~hits).sum()
        for scores, hits in repeated(FIRST, SECOND > 3)
    ]
    assert weighted_auc(FIRST, SECOND > 3, WEIGHTS) == pytest.approx(expected)


def test_the_bootstrap_is_paired():
    correct, weights = np.random.default_rng(0).integers(2, size=400), resample_weights(400)
    first = np.column_stack([correct, np.ones((400, 2), int)])
    second = first.copy()
    second[np.flatnonzero(correct)[:40], 0] = 0
    # One document in ten is lost, so the lead is 0.1 with a standard error of 0.015.
    lead = interval_of(f_of_totals(weights @ first) - f_of_totals(weights @ second))
    assert lead == pytest.approx((0.1, 0.1 - 1.96 * 0.015, 0.1 + 1.96 * 0.015), abs=0.004)


def test_cross_validation_removes_the_gain_from_choosing_among_noise():
    random, folds = np.random.default_rng(1), np.arange(100) % FOLDS
    trials = [(random.normal(size=(30, 100)), random.normal(size=100)) for _ in range(20)]
    assert np.mean([max(spearman(c, r) for c in cosines) for cosines, r in trials]) > 0.15
    assert np.mean([cross_validated(*trial, folds) for trial in trials]) < 0.06
    cosines, ratings = trials[0]
    cosines[7] = ratings
    assert cross_validated(cosines, ratings, folds) == pytest.approx(1)

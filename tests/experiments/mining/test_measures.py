import numpy as np
import pytest

from litmine.experiments.mining.discovery import measures
from litmine.experiments.mining.recipe import Rated, word_disjoint_folds


def test_no_training_pair_shares_a_word_with_its_fold():
    random = np.random.default_rng(0)
    sets = [Rated(*random.integers(300, size=(2, 100)), np.zeros(100)) for _ in range(2)]
    folds, training = word_disjoint_folds(sets)

    def words(masks):
        return {w for r, mask in zip(sets, masks, strict=True) for w in (*r[0][mask], *r[1][mask])}

    for fold in range(10):
        trained = words([masks[fold] for masks in training])
        assert trained
        assert not trained & words([own == fold for own in folds])


def test_discovery_measures_on_a_case_worked_by_hand():
    # 40 common candidates, of which 20 are hits, then 60 rare ones, of which 6 are.
    bands = np.array([2] * 40 + [0] * 60)
    hits = np.array([True, False] * 20 + [True] * 6 + [False] * 54)
    found = measures(bands.astype(float), hits, bands, np.ones((1, 100)))
    assert found["AUC"] == pytest.approx((20 * 54 + (20 * 20 + 6 * 54) / 2) / (26 * 74))
    assert found["AUC within bands"] == pytest.approx(0.5)
    assert found["Precision at 50"] == pytest.approx((20 + 10 * 0.1) / 50)

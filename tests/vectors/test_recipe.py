from dataclasses import replace

import numpy as np

from litmine.vectors.recipe import RECIPE


def test_the_recipe_ignores_each_layers_scale_and_offset():
    random = np.random.default_rng(0)
    means, rows = random.normal(size=(13, 400, 64)).astype(np.float32), np.arange(300)
    moved = (means * random.uniform(1, 9, (13, 1, 64)) + 5).astype(np.float32)
    bert = RECIPE.bert_part(means, 12, rows)
    np.testing.assert_allclose(RECIPE.bert_part(moved, 12, rows), bert, atol=1e-3)
    fused = RECIPE.fuse(bert, RECIPE.static_part(means[0], rows))
    np.testing.assert_allclose(np.linalg.norm(fused, axis=1), 1, atol=1e-5)


def test_the_last_layer_counts_as_often_as_its_weight_says():
    means = np.random.default_rng(0).normal(size=(3, 40, 4)).astype(np.float32)
    repeated = means[[0, 1, 2, 2, 2]]
    whole = replace(RECIPE, first_layer=0, last_layer=12)
    weighted = replace(whole, last_weight=3).mix(means, means, 2)
    np.testing.assert_allclose(weighted, whole.mix(repeated, repeated, 4), atol=1e-5)

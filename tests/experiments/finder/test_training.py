import lightgbm
import numpy as np

import tiny
from litmine.abbreviations.finder import SHIPPED_MODEL, kernel
from litmine.abbreviations.finder.inference import Finder, load_lexicon
from litmine.experiments.abbreviations.gold import GoldPassage, is_held_out, read_gold, score, tally
from litmine.experiments.finder import evaluation
from litmine.experiments.finder.training import (
    PARAMETERS,
    distinct_documents,
    forest_from_lightgbm,
    train,
)
from litmine.experiments.setup.demo_data import write_gold_set


def test_the_compiled_forest_equals_lightgbm():
    matrix = np.random.default_rng(0).normal(size=(500, 6)).round(1).astype(np.float32)
    target = matrix[:, 0] * matrix[:, 1] + (matrix[:, 2] > 0)
    booster = lightgbm.train(PARAMETERS | {"verbose": -1}, lightgbm.Dataset(matrix, target), 30)
    scores = kernel.score(matrix, *forest_from_lightgbm(booster.dump_model()))
    np.testing.assert_allclose(scores, booster.predict(matrix), atol=1e-5)


def test_training_leaves_out_the_tested_sets_documents_and_repeats():
    a, b, c = (GoldPassage(name, "", ()) for name in "abc")
    assert distinct_documents([[a, b], [b, c, c], [c]], left_out={"a", "b"}) == [c, c]


def test_no_scored_document_is_trained_on(monkeypatch):
    a, b, c, d = (GoldPassage(name, "", ()) for name in "abcd")
    sets = [[a, b], [b, c], [d, a]]
    monkeypatch.setattr(evaluation, "train", lambda passages, *_: passages)
    trained_on = [evaluation.train_without(own, sets, SHIPPED_MODEL, 0) for own in sets]
    assert trained_on == [[c, d], [a, d], [b, c]]


def test_the_held_out_half_never_moves():
    assert [is_held_out(name) for name in "abcdef"] == [False, False, False, False, True, True]


def test_a_saved_model_finds_definitions_in_an_unseen_set(tmp_path):
    sets = []
    for marked in sorted(tiny.ROOT.glob("resources/demo/*.txt")):
        write_gold_set(marked, tmp_path / "gold.xml")
        sets.append(read_gold(tmp_path / "gold.xml"))
    trained = train(distinct_documents(sets[1:], set()), load_lexicon(SHIPPED_MODEL), seed=0)
    trained.finder.save(tmp_path / "model.npz")
    finder = Finder.load(tmp_path / "model.npz")
    found = [
        (number, (each.short, each.long))
        for number, passage in enumerate(sets[0])
        for each in finder.find(passage.text)
    ]
    assert score(tally(sets[0], found)).f > 0.8

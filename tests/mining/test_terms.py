from collections import Counter

import numpy as np
import pytest

from litmine.errors import LitmineError
from litmine.mining.discovery import measures
from litmine.mining.lexicon import phrases, unambiguous
from litmine.mining.recipe import RECIPE
from litmine.mining.recipe_choice import word_disjoint_folds
from litmine.mining.recipe_words import Rated
from litmine.mining.spellings import Matcher, tokens_of
from litmine.mining.term_lists import read_term_list

LISTED = [["2,4-D", "weed killer", "DCPA"], ["gène"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# mine\n2,4-D | weed killer | DCPA\n\ngène\n".encode()),
        ("a.txt", "2,4-D\tweed killer\tDCPA\r\ngène\r\n".encode("utf-16")),
        ("a.csv", '"2,4-D",weed killer,DCPA\ngène,,\n'.encode("cp1252")),
        ("a", 'ID,Common name,Synonyms\n1,"2,4-D",weed killer | DCPA\n2,gène,\n'.encode()),
        ("a.csv", "My list;\n\nTERM;Alias\n2,4-D;weed killer\n2,4-D;DCPA\ngène;\n".encode()),
    ],
    ids=range(5),
)
def test_term_lists_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_term_list(tmp_path / name) == LISTED


def test_a_term_that_looks_like_a_header_loses_nothing(tmp_path):
    (tmp_path / "a").write_text("insulin\ngene\nprotein\n")
    assert read_term_list(tmp_path / "a") == [["insulin"], ["gene"], ["protein"]]


@pytest.mark.parametrize(
    ("content", "message"), [("\n", "holds no terms"), ("insulin\t12\n", "line 1 .* Add a header")]
)
def test_bad_term_lists_are_named(tmp_path, content, message):
    (tmp_path / "a").write_text(content)
    with pytest.raises(LitmineError, match=message):
        read_term_list(tmp_path / "a")


def test_nested_and_hyphenated_mentions_are_found():
    matcher = Matcher([("type 2 diabetes", 0), ("diabetes", 1), ("insulin", 2), ("type 1", 3)])
    assert matcher.matches(tokens_of("In Type 2 diabetes")) == [(1, 4, 0), (3, 4, 1)]
    assert matcher.numbers_in("Insulin‐treated type 2") == {2}


def test_only_a_usual_and_single_sense_joins_its_short_form():
    definitions = {
        "HR\theart rate": 6,
        "HR\thazard ratio": 4,
        "BP\tblood pressure": 5,
        "BP\tblood pressures": 1,
        "II\timage intensifier": 1,
    }
    joined = unambiguous(Counter(definitions), Counter(HR=20, BP=20, II=500))
    assert list(joined) == [("BP", ["blood pressure", "blood pressures"])]


def test_a_phrase_holds_together_more_than_chance():
    words = Counter(amino=20, acid=30, many=5000, cells=5000, other=90_000)
    runs = Counter({"amino acid": 20, "many cells": 250, "acid amino": 3})
    assert list(phrases(words, runs, 10)) == ["amino acid"]


def test_the_recipe_ignores_each_layers_scale_and_offset():
    random = np.random.default_rng(0)
    means, rows = random.normal(size=(13, 400, 64)).astype(np.float32), np.arange(300)
    moved = (means * random.uniform(1, 9, (13, 1, 64)) + 5).astype(np.float32)
    bert = RECIPE.bert_part(means, 12, rows)
    np.testing.assert_allclose(RECIPE.bert_part(moved, 12, rows), bert, atol=1e-3)
    fused = RECIPE.fuse(bert, RECIPE.static_part(means[0], rows))
    np.testing.assert_allclose(np.linalg.norm(fused, axis=1), 1, atol=1e-5)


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

from collections import Counter

import pytest

import tiny
from litmine.corpus.spellings import Matcher, tokens_of
from litmine.errors import LitmineError
from litmine.mining.build.vocabulary import phrases, unambiguous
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


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Drug Name,Class\naspirin,NSAID\n", [["aspirin"]]),
        ("Medication;Drug class;Brand names\naspirin;NSAID;Bayer\n", [["aspirin", "Bayer"]]),
        ("symbol,name,alias_symbol\nINS,insulin,IDDM2\n", [["insulin", "INS", "IDDM2"]]),
        ("name\tsynonyms\ngout\tpodagra\t | gouty\n", [["gout", "podagra", "gouty"]]),
        ("Gene Symbol\nINS\n", [["INS"]]),
        ("drug_name,disease_name\naspirin,gout\n", [["aspirin"]]),
        ("disease,illness\ngout,podagra\n", [["disease", "illness"], ["gout", "podagra"]]),
    ],
)
def test_a_header_decides_which_columns_spell_a_term(tmp_path, content, expected):
    (tmp_path / "a.csv").write_text(content)
    assert read_term_list(tmp_path / "a.csv") == expected


def test_a_term_list_may_be_a_workbook(tmp_path):
    rows = [["Term", "Synonyms"], ["2,4-D", "weed killer | DCPA"], ["gène"]]
    (tmp_path / "a.xlsx").write_bytes(tiny.workbook({"list": rows}))
    assert read_term_list(tmp_path / "a.xlsx") == LISTED


def test_a_term_that_looks_like_a_header_loses_nothing(tmp_path):
    (tmp_path / "a").write_text("insulin\ngene\nprotein\n")
    assert read_term_list(tmp_path / "a") == [["insulin"], ["gene"], ["protein"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "holds no terms"),
        ("insulin\t12\n", "line 1 .* Add a header"),
        ("Remedy\tCategory\naspirin\tNSAID\n", "which column holds the terms"),
        ("aspirin\tNSAID\nnaproxen\tNSAID\nibuprofen\tNSAID\n", "`NSAID`, so that column may be"),
    ],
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

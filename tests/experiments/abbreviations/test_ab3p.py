import os

import pytest

from litmine.errors import LitmineError
from litmine.experiments.abbreviations import ab3p
from litmine.experiments.abbreviations.answers import LabelledAnswers
from litmine.experiments.abbreviations.gold import GoldPassage, read_gold, score

pytest.importorskip("pyab3p")


@pytest.mark.parametrize("before", ["", "At 37 °C and 5 µM it fell. ", "HR was  noted. It fell. "])
def test_offsets_are_characters_of_the_passage(before, capfd):
    text = f"{before}The heart rate (HR) rose."
    [found] = ab3p.run_ab3p([GoldPassage("a", text, ())])
    assert found == (0, *(len(before) + offset for offset in (16, 18, 4, 14)))
    assert not capfd.readouterr().err


def crash(text):
    os._exit(1)


def test_a_crash_names_the_document(monkeypatch):
    monkeypatch.setattr(ab3p, "_definitions", crash)
    with pytest.raises(LitmineError, match="crashed on document doc-7"):
        list(ab3p.run_ab3p([GoldPassage("doc-7", "text", ())]))


def test_a_gold_relation_must_have_both_forms(tmp_path):
    (tmp_path / "gold.xml").write_text(
        "<collection><document><id>9</id><passage><text>a</text><relation id='R0'>"
        "<node refid='x' role='ShortForm'/></relation></passage></document></collection>"
    )
    with pytest.raises(LitmineError, match=r"gold\.xml, line 1: relation R0"):
        read_gold(tmp_path / "gold.xml")


@pytest.mark.parametrize(
    ("file", "pairs", "f"),
    [("Ab3P", 1223, 0.898), ("bioadi", 1720, 0.851), ("medstract", 159, 0.947), ("SH", 979, 0.862)],
)
def test_ab3p_on_the_real_sets(shared, file, pairs, f):
    passages = read_gold(shared / f"data/abbreviations/{file}_bioc_gold.xml")
    counts = LabelledAnswers(passages, list(ab3p.run_ab3p(passages)), []).tally_ab3p()
    assert counts[:, 2].sum() == pairs
    assert score(counts).f == pytest.approx(f, abs=0.003)

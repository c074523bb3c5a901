import pytest

from litmine.corpus.documents import Document
from litmine.corpus.normalise import normalise
from litmine.corpus.sentences import clauses, sentences
from litmine.corpus.shards import write_shards
from litmine.experiments.embeddings.static import write_static_shard
from litmine.files.atomic import read_json, write_json


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("The  ACE2 and mRNA of Asia", "the ACE2 and mRNA of asia"),
        ("In 2019, 1,204 (3.5%) had IL-6", "in 0, 0 (0%) had IL-6"),
        ("5-Fluorouracil, P53 and T-Cell", "5-fluorouracil, p53 and T-Cell"),
        ("Über 10-20 β-Actin", "über 0 β-Actin"),
    ],
)
def test_normal_form(text, normal):
    assert normalise(text) == normal


@pytest.mark.parametrize(
    "expected",
    [
        ["It rose by 2.5 mg.", "Then it fell."],
        ["E. coli grew (Fig. 2), as Li et al. (2019) saw.", "p53 did not."],
        ['They said "stop."', "(A) shows it.", "12 mice died"],
        ["The U.S. Army tried it vs. Placebo."],
    ],
)
def test_sentences_end_only_at_sentence_ending_periods(expected):
    assert sentences(f" {'  '.join(expected)}\n") == expected


def test_clauses_keep_commas_inside_tokens():
    assert clauses("we used 2,4-D, salt, , and water.") == ["we used 2,4-D", "salt", "and water."]


def test_static_text_drops_stop_words_unless_a_benchmark_has_them(tmp_path):
    write_shards([Document("a", ("we show, and find, the cell.", "the of"))], [tmp_path / "shard"])
    write_json(tmp_path / "words", ["show"])
    write_static_shard(*(tmp_path / name for name in ("shard", "words", "text", "counts")))
    assert (tmp_path / "text").read_text() == "show cell\n"
    assert read_json(tmp_path / "counts") == {"show": 1, "cell": 1}

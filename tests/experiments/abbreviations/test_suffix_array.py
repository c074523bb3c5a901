import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tiny
from litmine.corpus.documents import Document
from litmine.corpus.shards import shard_passages, write_shards
from litmine.experiments.abbreviations import frequency
from litmine.experiments.abbreviations.offsets import (
    Answer,
    Candidate,
    Question,
    load_records,
    save_records,
)
from litmine.experiments.abbreviations.suffix_array import build_index, count_patterns
from litmine.experiments.setup.demo_data import write_gold_set
from litmine.files.atomic import read_json, write_json

ALPHABET = "ab (βÿ😀\0"


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    passages=st.lists(st.text(ALPHABET, max_size=30), max_size=12),
    extra=st.lists(st.text(ALPHABET, min_size=1, max_size=3), max_size=10),
    shards=st.integers(1, 4),
    segment_bytes=st.integers(1, 80),
)
def test_counts_equal_brute_force(passages, extra, shards, segment_bytes):
    # Windows over the joined text include every string that straddles a border.
    joined = "".join(passages)
    patterns = extra + [joined[at : at + size] for at in range(len(joined)) for size in (1, 2, 5)]
    expected = [
        sum(text.startswith(pattern, at) for text in passages for at in range(len(text)))
        for pattern in patterns
    ]
    with tempfile.TemporaryDirectory() as folder:
        parts = [Path(folder) / f"{shard}.parquet" for shard in range(shards)]
        write_shards((Document("d", (text,)) for text in passages), parts)
        for part in parts:
            build_index(shard_passages(part), part.with_suffix(""), segment_bytes)
        counts = sum(count_patterns(part.with_suffix(""), patterns) for part in parts)
    assert counts.tolist() == expected


@pytest.mark.parametrize(("holds_gold", "expected"), [(False, (8, 7)), (True, (7, 6))])
def test_freq_counts_a_document_of_two_sets_once(tmp_path, holds_gold, expected):
    (tmp_path / "set.txt").write_text("{heart rate} (^HR^)")
    write_gold_set(tmp_path / "set.txt", tmp_path / "set.xml")
    gold = tiny.dataset(tmp_path / "set.xml")
    questions, answers, patterns, own, corpus, out = (tmp_path / name for name in "abcdef")
    save_records(questions, Question, [Question(0, 12, 14, 0, 10)])
    save_records(answers, Answer, [Answer(0, 0, 6, 10, 1.0)])
    frequency.write_patterns(gold, questions, answers, patterns)
    assert read_json(patterns) == ["rate (HR"]
    frequency.count_in_gold([gold, gold], patterns, own)
    write_json(corpus, [7])
    frequency.write_candidates(gold, questions, answers, patterns, [corpus], own, out, holds_gold)
    assert load_records(out, Candidate) == [Candidate(0, 0, 6, 10, 1.0, *expected)]

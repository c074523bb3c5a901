"""The `freq` feature: how often a corpus holds `LF (SF` for each of BERT's answers."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from litmine.experiments.abbreviations.gold import GoldPassage, load_gold
from litmine.experiments.abbreviations.offsets import (
    Answer,
    Candidate,
    Question,
    load_records,
    save_records,
)
from litmine.experiments.abbreviations.suffix_array import build_index, count_patterns
from litmine.files.atomic import read_json, write_json


def write_patterns(gold: Path, questions: Path, answers: Path, patterns: Path) -> None:
    write_json(patterns, sorted(set(_patterns(gold, questions, answers))), indent=0)


def count_in_index(folder: Path, patterns: Path, counts: Path) -> None:
    write_json(counts, count_patterns(folder, read_json(patterns)).tolist(), indent=None)


def count_in_gold(gold: list[Path], patterns: Path, counts: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index"
        build_index(_each_document_once(load_gold(record) for record in gold), index)
        count_in_index(index, patterns, counts)


def write_candidates(
    gold: Path,
    questions: Path,
    answers: Path,
    patterns: Path,
    corpus_counts: list[Path],
    gold_counts: Path,
    candidates: Path,
    corpora_hold_gold: bool,
) -> None:
    by_pattern = read_counts(patterns, corpus_counts, gold_counts, corpora_hold_gold)
    found = zip(load_records(answers, Answer), _patterns(gold, questions, answers), strict=True)
    save_records(
        candidates, Candidate, (Candidate._make([*answer, *by_pattern[p]]) for answer, p in found)
    )


def read_counts(
    patterns: Path, corpus_counts: list[Path], gold_counts: Path, corpora_hold_gold: bool
) -> dict[str, list[int]]:
    """Each pattern's count with the gold sets' own text, and without it."""
    in_corpora = sum(np.array(read_json(path), np.int64) for path in corpus_counts)
    in_gold = np.array(read_json(gold_counts), np.int64)
    if corpora_hold_gold:
        counts = [in_corpora, np.maximum(in_corpora - in_gold, 0)]
    else:
        counts = [in_corpora + in_gold, in_corpora]
    return dict(zip(read_json(patterns), np.array(counts).T.tolist(), strict=True))


def pattern_of(short: str, long: str) -> str:
    return f"{long} ({short}"


def _patterns(gold: Path, questions: Path, answers: Path) -> Iterator[str]:
    passages, asked = load_gold(gold), load_records(questions, Question)
    for answer in load_records(answers, Answer):
        question = asked[answer.question]
        text = passages[question.passage].text
        short = text[question.short_start : question.short_end]
        yield pattern_of(short, text[answer.start : answer.end])


def _each_document_once(sets: Iterable[list[GoldPassage]]) -> Iterator[str]:
    """Some documents are in two sets; PubMed would hold them once."""
    seen: set[str] = set()
    for passages in sets:
        yield from (passage.text for passage in passages if passage.document not in seen)
        seen |= {passage.document for passage in passages}

"""What the study's steps hand to each other. All of it is offsets into a gold set's passages."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar, get_type_hints

import pyarrow as pa

from litmine.files.parquet import read_rows, write_rows


class Question(NamedTuple):
    """A possible definition. BERT is asked about its short form."""

    passage: int
    short_start: int
    short_end: int
    long_start: int
    long_end: int


class Answer(NamedTuple):
    """One of BERT's best spans for a question. `score` is its start logit plus its end logit."""

    question: int
    rank: int
    start: int
    end: int
    score: float


class Candidate(NamedTuple):
    """An answer with the count of `LF (SF`, with and without the gold sets' own text."""

    question: int
    rank: int
    start: int
    end: int
    score: float
    freq: int
    freq_elsewhere: int


class Found(NamedTuple):
    """A definition that a variant of litmine's finder gave."""

    system: str
    passage: int
    short_start: int
    short_end: int
    long_start: int
    long_end: int
    assembled: str = ""


Record = TypeVar("Record", Question, Answer, Candidate, Found)
_COLUMN_TYPES = {int: pa.int64(), float: pa.float32(), str: pa.string()}


def save_records(target: Path, kind: type[Record], records: Iterable[Record]) -> None:
    schema = pa.schema((field, _COLUMN_TYPES[hint]) for field, hint in get_type_hints(kind).items())
    write_rows(target, (record._asdict() for record in records), schema)


def load_records(source: Path, kind: type[Record]) -> list[Record]:
    return [kind(**{k: row[k] for k in kind._fields if k in row}) for row in read_rows(source)]


def join_answers(parts: list[Path], answers: Path) -> None:
    save_records(answers, Answer, sorted(a for part in parts for a in load_records(part, Answer)))

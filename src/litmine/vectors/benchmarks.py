"""Similarity benchmarks: rows of two terms and a rating."""

import csv
import math
import re
from pathlib import Path
from typing import NamedTuple

from litmine.corpus.normalise import normalise
from litmine.errors import LitmineError
from litmine.files.atomic import write_json
from litmine.files.datasets import dataset_paths
from litmine.files.decoding import text_lines
from litmine.files.unpacking import unpack

DELIMITERS = "\t;,| "
_RATING = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")


class RatedPair(NamedTuple):
    first: str
    second: str
    rating: float


def load_benchmark(record: Path) -> list[RatedPair]:
    return [pair for path in dataset_paths(record) for pair in read_benchmark(path)]


def write_benchmark_words(benchmarks: list[Path], words: Path) -> None:
    pairs = [pair for record in benchmarks for pair in load_benchmark(record)]
    write_json(words, sorted({word for pair in pairs for word in (pair.first, pair.second)}))


def read_benchmark(path: Path) -> list[RatedPair]:
    """Read pairs with their terms normalised, past title, header, comment and blank rows."""
    return [pair for entry in unpack(path) for pair in _pairs(entry.name, list(text_lines(entry)))]


def _pairs(name: str, lines: list[str]) -> list[RatedPair]:
    tables = [[_cells(line, delimiter) for line in lines] for delimiter in DELIMITERS]
    rows = max(tables, key=lambda table: sum(map(_is_pair, table)))
    numbered = [(number, row) for number, row in enumerate(rows, start=1) if row]
    start = next((at for at, (_, row) in enumerate(numbered) if _is_pair(row)), None)
    if start is None:
        raise LitmineError(f"{name} has no row of two terms and a rating, such as `cat,dog,7.5`.")
    # Title rows are narrower than pairs, and only the last row above the pairs can be a header.
    skipped = [item for item in numbered[: max(0, start - 1)] if len(item[1]) >= 3]
    for number, row in skipped + numbered[start:]:
        if not _is_pair(row):
            raise LitmineError(
                f"{name}, line {number} is not two terms and a rating: "
                f"{lines[number - 1].strip()[:200]!r}. Correct or remove it."
            )
    return _rated(name, [row for _, row in numbered[start:]])


def _rated(name: str, rows: list[list[str]]) -> list[RatedPair]:
    with_comma = [rating for _, _, rating in rows if "," in rating]
    if with_comma and (
        any("." in rating for _, _, rating in rows)
        or all(re.fullmatch(r"[1-9]\d{0,2},\d{3}", rating) for rating in with_comma)
    ):
        raise LitmineError(
            f"{name}: the comma in the rating {with_comma[0]} could mark decimals or thousands. "
            "Write ratings with a decimal point and no thousands separator."
        )
    return [
        RatedPair(normalise(first), normalise(second), float(rating.replace(",", ".")))
        for first, second, rating in rows
    ]


def _cells(line: str, delimiter: str) -> list[str]:
    if line.lstrip().startswith("#"):
        return []
    try:
        row = next(csv.reader([line.rstrip()], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return [line]
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    while cells and not cells[0]:
        cells.pop(0)
    return cells


def _is_pair(row: list[str]) -> bool:
    return (
        len(row) == 3
        and all(row)
        and bool(_RATING.fullmatch(row[2]))
        and math.isfinite(float(row[2].replace(",", ".")))
    )

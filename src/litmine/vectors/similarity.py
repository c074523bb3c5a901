"""Similarity benchmarks, with two terms and a rating in a row, and the cosine that they test."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.errors import LitmineError
from litmine.files.decoding import text_lines
from litmine.files.delimited import split_line
from litmine.files.unpacking import unpack

DELIMITERS = "\t;,| "
_RATING = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_TERM_HEADING = re.compile(r"(word|term|concept|noun|verb|w)[\s_.-]*[12ab]", re.I)
_RATING_HEADING = re.compile(r"score|rating|sim|related|mean|human", re.I)
Vector = NDArray[np.float32]


class RatedPair(NamedTuple):
    first: str
    second: str
    rating: float


def read_benchmark(path: Path) -> list[RatedPair]:
    """Read pairs, past title, header, comment and blank rows."""
    return [pair for entry in unpack(path) for pair in _pairs(entry.name, list(text_lines(entry)))]


def _pairs(name: str, lines: list[str]) -> list[RatedPair]:
    tables = [_table(lines, delimiter) for delimiter in DELIMITERS]
    rows = max(tables, key=lambda table: sum(map(_is_pair, table.values())))
    start = next((number for number, row in rows.items() if _is_pair(row)), None)
    if start is None:
        raise LitmineError(
            f"{name} has no row of two terms and a rating, such as `cat,dog,7.5`. If it has more "
            "columns, head the three with `word1`, `word2` and `score`."
        )
    for number, row in rows.items():
        is_title = number < start and len(row) == 1
        if not is_title and not _is_pair(row):
            raise LitmineError(
                f"{name}, line {number} is not two terms and a rating: "
                f"{lines[number - 1].strip()[:200]!r}. Correct or remove it."
            )
    return _rated(name, [row for number, row in rows.items() if number >= start])


def _table(lines: list[str], delimiter: str) -> dict[int, list[str]]:
    """Rows by line number. A header picks the columns, and all that is above it is dropped."""
    rows: dict[int, list[str]] = {}
    columns = None
    for number, line in enumerate(lines, start=1):
        cells = _cells(line, delimiter)
        if (
            columns is None
            and not any(map(_is_pair, rows.values()))
            and (columns := _header(cells))
        ):
            rows.clear()
        elif any(cells):
            named = [cells[at] if at < len(cells) else "" for at in columns or []]
            rows[number] = named or _without_margins(cells)
    return rows


def _header(cells: list[str]) -> list[int] | None:
    terms = [at for at, cell in enumerate(cells) if _TERM_HEADING.fullmatch(cell)]
    ratings = [
        at for at, cell in enumerate(cells) if _RATING_HEADING.search(cell) and at not in terms
    ]
    return terms + ratings[:1] if len(terms) == 2 and ratings else None


def _without_margins(cells: list[str]) -> list[str]:
    filled = [at for at, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1]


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
    return [RatedPair(row[0], row[1], float(row[2].replace(",", "."))) for row in rows]


def _cells(line: str, delimiter: str) -> list[str]:
    return [] if line.lstrip().startswith("#") else split_line(line, delimiter)


def _is_pair(row: list[str]) -> bool:
    return (
        len(row) == 3
        and all(row)
        and bool(_RATING.fullmatch(row[2]))
        and math.isfinite(float(row[2].replace(",", ".")))
    )


def cosine(first: Vector | None, second: Vector | None) -> float | None:
    """Rounded to what float32 vectors can tell apart; None if a word has no vector."""
    if first is None or second is None:
        return None
    a, b = first.astype(float), second.astype(float)
    lengths = np.linalg.norm(a) * np.linalg.norm(b)
    return round(float(a @ b / lengths), 6) if lengths > 0 else None

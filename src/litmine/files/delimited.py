"""Reading tables whose cells are separated by tabs, commas, semicolons or bars."""

import csv
import logging
import operator
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from litmine.errors import DamagedRecordError
from litmine.files import limits
from litmine.files.tsv import unguarded

log = logging.getLogger(__name__)

DELIMITERS = "\t,;|"
TITLE_ROWS = 30
SUBHEADED_WIDTH = 5


class Header(NamedTuple):
    """`line` counts from 1, and `names` are in the form of `column_key`."""

    line: int
    delimiter: str
    names: list[str]


Row = tuple[int, list[str]]


def column_key(name: str) -> str:
    """`Doc ID`, `doc_id` and `DocID` name the same column."""
    return re.sub(r"[\W_]", "", name.casefold())


def split_line(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells]


def find_header(lines: Iterable[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    """The first line whose names are a header's, at its widest; lines above it are titles."""
    for number, line in enumerate(islice(lines, TITLE_ROWS), start=1):
        splits = [Header(number, d, list(map(column_key, split_line(line, d)))) for d in DELIMITERS]
        if fitting := [header for header in splits if is_header(header.names)]:
            return max(fitting, key=lambda header: len(header.names))
    return None


def table_rows(
    lines: Iterable[str],
    header: Header,
    name: str,
    fewest_cells: int = 1,
    last_runs_on: bool = False,
) -> Iterator[Row | DamagedRecordError]:
    """Yield each filled row below the header with its line, padded to the header's width.

    A table with no `name` is only being sampled, and gives no notices.
    """
    csv.field_size_limit(limits.LONGEST_RECORD)
    rest = _Lines(islice(lines, header.line, None), header.line)
    width, is_after_whole = len(header.names), False
    while (line := rest.take()) is not None:
        number = rest.number
        try:
            cells = [unguarded(cell.strip()) for cell in _cells(line, rest, header)]
        except csv.Error as error:
            yield DamagedRecordError(f"{name}, line {number} has a stray quote ({error}).")
            continue
        if not any(cells) or _repeats(cells, header):
            continue
        if last_runs_on and len(cells) > width:
            cells[width - 1 :] = [header.delimiter.join(cells[width - 1 :])]
        is_lone = len(cells) == 1 < fewest_cells < width >= SUBHEADED_WIDTH and " " in cells[0]
        is_subheading, is_after_whole = is_lone and is_after_whole, len(cells) >= width
        if is_subheading:
            if name:
                log.warning("%s, line %d was taken for a subheading: %.80s", name, number, cells[0])
        elif len(cells) < fewest_cells or any(cells[width:]):
            yield DamagedRecordError(
                f"{name}, line {number} has {len(cells)} cells where the header has {width}: a "
                "cell that holds the separator or a line break needs quotes."
            )
        else:
            yield number, (cells + [""] * width)[:width]


class _Lines:
    """Lines that can be given back, so that an unclosed quote does not swallow the next rows."""

    def __init__(self, lines: Iterator[str], number: int) -> None:
        self._lines, self.number = lines, number
        self._returned: deque[str] = deque()

    def take(self) -> str | None:
        line = self._returned.popleft() if self._returned else next(self._lines, None)
        self.number += line is not None
        return line

    def give_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))
        self.number -= len(lines)


def _cells(line: str, rest: _Lines, header: Header) -> list[str]:
    plain = line.rstrip("\r\n").split(header.delimiter)
    if '"' not in line:
        return plain
    taken: list[str] = []

    def row_lines() -> Iterator[str]:
        following: str | None = line
        while following is not None:
            yield following.rstrip("\r\n").rstrip(" ") + "\n"
            if (following := rest.take()) is not None:
                taken.append(following)

    def is_whole_row(text: str) -> bool:
        # Many programs write tab-separated text with no quoting at all.
        extra = text.count("\t") + 1 - len(header.names)
        return header.delimiter == "\t" and 0 <= extra <= text.rstrip("\r\n").endswith("\t")

    reader = csv.reader(row_lines(), delimiter=header.delimiter, strict=True, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:
        rest.give_back(taken)
        if is_whole_row(line):
            return plain
        raise
    if taken and "\t" in line and is_whole_row(line) and is_whole_row(taken[-1]):
        rest.give_back(taken)
        return plain
    return cells


def _repeats(cells: list[str], header: Header) -> bool:
    """Files joined end to end repeat their header."""
    names = (column_key(cell[:100]) for cell in cells)
    return 1 < len(cells) == len(header.names) and all(map(operator.eq, names, header.names))

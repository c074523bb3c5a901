"""Writing tab-separated lines in which text stays text, in a spreadsheet too."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

LIST_SEPARATOR = " | "
_LINE_BREAK = re.compile(r"\s*[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]\s*")
_FORMULA_STARTS = ("=", "+", "-", "@")
_NUMBER = re.compile(r"[-+]?\d*\.?\d+")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def tsv_lines(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def one_line(text: str) -> str:
    """Line breaks and control characters, which a terminal would obey, become spaces."""
    return text if text.isprintable() else _CONTROL.sub(" ", _LINE_BREAK.sub(" ", text))


def unguarded(cell: str) -> str:
    """Undo the guard that `tsv_lines` puts before what a spreadsheet would run as a formula."""
    return cell[1:] if cell[:1] == "'" and cell[1:2] in _FORMULA_STARTS else cell


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        value = LIST_SEPARATOR.join(value)
    if not isinstance(value, str):
        return value
    text = one_line(value)
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text

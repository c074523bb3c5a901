"""Reading a dictionary that litmine wrote, or that a user made or edited in a spreadsheet."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from litmine.abbreviations.dictionary import Sense
from litmine.errors import DamagedRecordError, LitmineError
from litmine.files.decoding import text_lines
from litmine.files.delimited import find_header, table_rows
from litmine.files.tsv import LIST_SEPARATOR
from litmine.files.unpacking import unpack

REMEDY = "`litmine abbreviations --dictionary` writes such a file."


def read_dictionary(path: Path) -> list[Sense]:
    """Only `short` and `long` must be there. Examples and definition counts are not read."""
    senses = []
    for entry in unpack(path):
        lines = list(text_lines(entry))
        is_json = next((line.lstrip() for line in lines if line.strip()), "").startswith("{")
        rows = _json_rows if is_json else _table_rows
        senses += [_sense(row, f"{entry.name}, line {at}") for at, row in rows(entry.name, lines)]
    if not senses:
        raise LitmineError(f"{path} holds no short forms. {REMEDY}")
    return senses


def _json_rows(name: str, lines: list[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except ValueError as error:
            raise LitmineError(f"{name}, line {number} is not JSON. {REMEDY}") from error


def _table_rows(name: str, lines: list[str]) -> Iterator[tuple[int, Any]]:
    header = find_header(lines, lambda names: {"short", "long"} <= set(names))
    if header is None:
        raise LitmineError(
            f"{name} is not a dictionary: no header names `short` and `long`. {REMEDY}"
        )
    for row in table_rows(lines, header, name):
        if isinstance(row, DamagedRecordError):
            raise row
        yield row[0], dict(zip(header.names, row[1], strict=True))


def _sense(row: Any, where: str) -> Sense:
    forms = [row.get(key) for key in ("short", "long")] if isinstance(row, dict) else [None]
    if not all(isinstance(form, str) and form.strip() for form in forms):
        raise LitmineError(f"{where} lacks a short or a long form. Correct or remove it.")
    documents = str(row.get("documents") or 1).removesuffix(".0")
    if not documents.isdecimal() or not int(documents):
        raise LitmineError(f"{where}: `documents` must be a count such as 1200, not {documents}.")
    variants = row.get("variants") or []
    if not isinstance(variants, list):
        variants = str(variants).split(LIST_SEPARATOR)
    return Sense(row["short"], row["long"], 0, int(documents), list(map(str, variants)), "", "")

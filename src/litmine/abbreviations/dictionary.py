"""A corpus's short forms with their senses, as one file that a person can read and correct."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from litmine.abbreviations.expansion import Expander
from litmine.abbreviations.finder.inference import Finder
from litmine.abbreviations.senses import Sense, gather_senses, survey
from litmine.errors import DamagedRecordError, LitmineError
from litmine.files.atomic import write_text
from litmine.files.decoding import text_lines
from litmine.files.delimited import find_header, table_rows
from litmine.files.tsv import LIST_SEPARATOR, tsv_lines
from litmine.files.unpacking import unpack

REMEDY = "`litmine abbreviations --dictionary` writes such a file."
_CONTEXT = re.compile(r"(?:\S+(?: \d+)?\n)*+")


class HasText(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def text(self) -> str: ...


class Dictionary:
    """The senses of short forms. Iterating gives a row for each, with the file's columns."""

    def __init__(self, senses: Iterable[Sense]) -> None:
        self._senses = list(senses)

    @classmethod
    def build(cls, documents: Iterable[HasText | str]) -> "Dictionary":
        """Gather the definitions of documents, such as `read_documents` yields, or of texts."""
        if isinstance(documents, str):
            raise TypeError("documents must be several documents or texts, not one str")
        named = (
            (str(number), each) if isinstance(each, str) else (each.id, each.text)
            for number, each in enumerate(documents, start=1)
        )
        find = Finder.shipped().find
        return cls(gather_senses(survey(name, text, find(text)) for name, text in named))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Dictionary":
        """Read a saved dictionary, or any table with the columns `short` and `long`."""
        senses = []
        for entry in unpack(Path(path)):
            lines = list(text_lines(entry))
            is_json = next((line.lstrip() for line in lines if line.strip()), "").startswith("{")
            rows = (_json_rows if is_json else _table_rows)(entry.name, lines)
            senses += [_sense(row, f"{entry.name}, line {at}") for at, row in rows]
        if not senses:
            raise LitmineError(f"{path} holds no short forms. {REMEDY}")
        return cls(senses)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write JSON Lines if the name ends in `.jsonl`, and otherwise tab-separated text."""
        write_text(Path(path), "".join(dictionary_lines(self, Path(path).suffix == ".jsonl")))

    def __iter__(self) -> Iterator[Sense]:
        return iter(self._senses)

    def __len__(self) -> int:
        return len(self._senses)

    @cached_property
    def _expander(self) -> Expander:
        return Expander(self._senses)


def expander_of(dictionary: Dictionary | None) -> Expander | None:
    if dictionary is not None and not isinstance(dictionary, Dictionary):
        raise TypeError("dictionary must be a litmine.Dictionary; open a file with Dictionary.load")
    return None if dictionary is None else dictionary._expander


def dictionary_lines(senses: Iterable[Sense], as_json: bool) -> Iterator[str]:
    if not as_json:
        yield tsv_lines([Sense._fields])
    for sense in senses:
        yield (
            json.dumps(sense._asdict(), ensure_ascii=False) + "\n"
            if as_json
            else tsv_lines([sense])
        )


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

    def count(column: str) -> int | None:
        text = str(row.get(column) or "").removesuffix(".0")
        if text and not (text.isdecimal() and int(text)):
            raise LitmineError(f"{where}: `{column}` must be a count such as 1200, not {text}.")
        return int(text) if text else None

    def listed(column: str) -> list[str]:
        value = row.get(column) or []
        return (
            list(map(str, value)) if isinstance(value, list) else str(value).split(LIST_SEPARATOR)
        )

    # A user's own table may have columns of these names that mean something else.
    definitions = str(row.get("definitions", "")).removesuffix(".0")
    context = listed("context") if {"definitions", "uses", "context"} <= row.keys() else None
    if context and not _CONTEXT.fullmatch("\n".join(context) + "\n"):
        raise LitmineError(f"{where}: `context` must be words and weights, as `cell 31 | rat 12`.")
    return Sense(
        *(row["short"], row["long"], int(definitions) if definitions.isdecimal() else 0),
        *(count("documents") or 1, listed("variants")),
        str(row.get("example_doc_id") or row.get("exampledocid") or ""),
        str(row.get("example") or ""),
        *((None, []) if context is None else (count("uses"), context)),
    )

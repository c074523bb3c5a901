"""A corpus's short forms, each with its long forms: gathered from text, or read from a file."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.finder.folding import FoldedText
from litmine.corpus.sentences import sentence_spans
from litmine.errors import DamagedRecordError, LitmineError
from litmine.files.decoding import text_lines
from litmine.files.delimited import find_header, table_rows
from litmine.files.tsv import LIST_SEPARATOR
from litmine.files.unpacking import unpack

EXAMPLE_REACH = 150
_WRAPPED_HYPHEN = re.compile(r"(?<=\w[-‐‑])[ \t]*[\r\n]\s*+(?!(?:and|or|to)\b)")
_WORD = re.compile(r"[a-z]+|\d+")
# Endings and British spellings that do not make another term.
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=...)ies$", "y"),
        (r"(?<=..)(sis|ses)$", "s"),
        (r"(?<=..[sxh])es$|(?<=..[^s])s$", ""),
        (r"(?<=...)our", "or"),
        (r"[ao]e(?=..)", "e"),
        (r"(?<=...[iy])z", "s"),
        (r"(?<=..)re$", "er"),
        (r"(?<=..)s+e?$|(?<=...)e$", ""),
    )
]
REMEDY = "`litmine abbreviations --dictionary` writes such a file."


class Sighting(NamedTuple):
    short: str
    long: str
    example: str


class Sense(NamedTuple):
    """One meaning of a short form. `long` is its commonest spelling, and `variants` the others."""

    short: str
    long: str
    definitions: int
    documents: int
    variants: list[str]
    example_doc_id: str
    example: str


@dataclass
class _Tally:
    example_doc_id: str
    example: str
    documents: int = 0
    spellings: Counter[str] = field(default_factory=Counter)


class Dictionary:
    def __init__(self) -> None:
        self._tallies: dict[str, dict[str, _Tally]] = defaultdict(dict)

    def add(self, doc_id: str, sightings: Iterable[Sighting]) -> None:
        seen = set()
        for short, long, example in sightings:
            place = singular(short, long), variant_key(long)
            tally = self._tallies[place[0]].setdefault(place[1], _Tally(doc_id, example))
            tally.spellings[long] += 1
            tally.documents += place not in seen
            seen.add(place)

    def senses(self) -> Iterator[Sense]:
        """By short form, and within it the sense of most documents first."""
        for short, tallies in sorted(self._tallies.items()):
            for tally in sorted(tallies.values(), key=lambda tally: -tally.documents):
                long, *variants = [spelling for spelling, _ in tally.spellings.most_common()]
                counts = tally.spellings.total(), tally.documents
                yield Sense(short, long, *counts, variants, tally.example_doc_id, tally.example)


def sighting(text: str, found: Abbreviation) -> Sighting:
    """A definition with its sentence, or as much of the sentence as is near."""
    first, last = min(found.short_span + found.long_span), max(found.short_span + found.long_span)
    offset = max(0, first - EXAMPLE_REACH, text.rfind("\n\n", max(0, first - EXAMPLE_REACH), first))
    window = text[offset : last + EXAMPLE_REACH]
    touched = [
        (a, b) for a, b in sentence_spans(window) if a < last - offset and first - offset < b
    ]
    example = window[touched[0][0] : touched[-1][1]]
    return Sighting(*map(unwrapped, (found.short, found.long, example)))


def unwrapped(text: str) -> str:
    """On one line. `IL-` and `10` are joined, but `pre-` stays apart from `and post-`."""
    return " ".join(_WRAPPED_HYPHEN.sub("", text).split())


def singular(short: str, long: str) -> str:
    """`SNPs` is filed under `SNP`, but `Cas`, and `TPs` for a singular, stay as they are."""
    is_plural = short.endswith("s") and short[-2:-1].isupper() and re.search(r"[^s]s\b|[ai]$", long)
    return short[:-1] if is_plural else short


def variant_key(long: str) -> str:
    """What is left of a long form without case, accents, punctuation, plurals and spelling."""
    return "".join(map(_stem, _WORD.findall(FoldedText(long).text.lower().replace("'s", ""))))


def _stem(word: str) -> str:
    for pattern, replacement in _SPELLINGS:
        word = pattern.sub(replacement, word)
    return word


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

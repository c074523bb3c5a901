"""Writing definitions and dictionaries as TSV, JSON Lines or BioC."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from lxml import etree

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.dictionary import Sense
from litmine.abbreviations.expansion import Inferred
from litmine.corpus.documents import Document
from litmine.files.tsv import tsv_lines

Format = Literal["tsv", "jsonl", "bioc"]
COLUMNS = ("doc_id", "short", "long", "short_start", "short_end", "long_start", "long_end", "score")
BIOC_HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<collection><source>litmine</source><date/><key/>\n'
)
BIOC_TAIL = "</collection>\n"
_NOT_XML = re.compile("[\x00-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def head(form: Format, with_inferred: bool) -> str:
    columns = (*COLUMNS, "inferred") if with_inferred else COLUMNS
    return {"tsv": tsv_lines([columns]), "jsonl": "", "bioc": BIOC_HEAD}[form]


def tail(form: Format) -> str:
    return BIOC_TAIL if form == "bioc" else ""


def definitions_text(
    form: Format, document: Document, found: list[Abbreviation], inferred: list[Inferred] | None
) -> str:
    """`inferred` is None unless it was asked for, in which case every row says whether it is."""
    if form == "bioc":
        return _bioc(document, found, inferred or [])
    rows: list[list[Any]] = [
        [document.id, a.short, a.long, *a.short_span, *a.long_span, round(a.score, 4)]
        for a in found
    ]
    if inferred is not None:
        rows = [[*row, False] for row in rows]
        rows += [
            [document.id, a.short, a.long, *a.short_span, None, None, round(a.score, 4), True]
            for a in inferred
        ]
        rows.sort(key=lambda row: row[3])
    return tsv_lines(rows) if form == "tsv" else _json_lines((*COLUMNS, "inferred"), rows)


def dictionary_lines(form: Format, senses: Iterable[Sense]) -> Iterator[str]:
    if form == "tsv":
        yield tsv_lines([Sense._fields])
    for sense in senses:
        yield tsv_lines([sense]) if form == "tsv" else _json_lines(Sense._fields, [sense])


def _json_lines(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    records = (dict(zip(columns, row, strict=False)) for row in rows)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _bioc(document: Document, found: list[Abbreviation], inferred: list[Inferred]) -> str:
    """One passage with the whole text, annotated as the gold sets are."""
    root = etree.Element("document")
    _child(root, "id", document.id)
    passage = _child(root, "passage")
    _child(passage, "offset", "0")
    _child(passage, "text", document.text)
    for number, each in enumerate(found):
        _annotation(passage, f"SF{number}", "ShortForm", each.short, each.short_span)
        _annotation(passage, f"LF{number}", "LongForm", each.long, each.long_span)
    for number, guess in enumerate(inferred, start=len(found)):
        infons = {"inferred": guess.long, "score": f"{guess.score:.4f}"}
        _annotation(passage, f"SF{number}", "ShortForm", guess.short, guess.short_span, **infons)
    for number, each in enumerate(found):
        relation = _child(passage, "relation", id=f"R{number}")
        _child(relation, "infon", "ABBR", key="type")
        _child(relation, "infon", f"{each.score:.4f}", key="score")
        _child(relation, "node", refid=f"LF{number}", role="LongForm")
        _child(relation, "node", refid=f"SF{number}", role="ShortForm")
    return f"{etree.tostring(root, encoding='unicode')}\n"


def _annotation(
    passage: Any, name: str, role: str, text: str, span: tuple[int, int], **infons: str
) -> None:
    annotation = _child(passage, "annotation", id=name)
    for key, value in {"type": "ABBR", "ABBR": role, **infons}.items():
        _child(annotation, "infon", value, key=key)
    _child(annotation, "location", offset=str(span[0]), length=str(span[1] - span[0]))
    _child(annotation, "text", text)


def _child(parent: Any, tag: str, text: str | None = None, **attributes: str) -> Any:
    element = etree.SubElement(parent, tag, attributes)
    # XML cannot hold these characters; a space keeps every offset true.
    element.text = None if text is None else _NOT_XML.sub(" ", text)
    return element

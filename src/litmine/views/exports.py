"""What `litmine abbreviations` makes of each document, as TSV, JSON Lines or BioC."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from lxml import etree

from litmine import find_abbreviations
from litmine.abbreviations.definition import Abbreviation, Mention
from litmine.abbreviations.expansion import Expander
from litmine.abbreviations.forms import short_key
from litmine.abbreviations.mentions import link, replaced
from litmine.abbreviations.senses import Survey, survey
from litmine.corpus.documents import Document
from litmine.files.tsv import tsv_lines

Format = Literal["tsv", "jsonl", "bioc"]
COLUMNS = ("doc_id", "short", "long", "short_start", "short_end", "long_start", "long_end", "score")
MENTION_COLUMNS = ("doc_id", "short", "long", "start", "end", "source", "score")
TEXT_COLUMNS = ("doc_id", "text")
BIOC_HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<collection><source>litmine</source><date/><key/>\n'
)
BIOC_TAIL = "</collection>\n"
_NOT_XML = re.compile("[\x00-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Export:
    """A method for each mode of the command, which takes a document."""

    form: Format
    expander: Expander | None
    min_score: float | None
    is_one_document: bool

    def head(self, mode: str) -> str:
        if self.form != "tsv" or (mode == "replace" and self.is_one_document):
            return BIOC_HEAD if self.form == "bioc" else ""
        columns = {"mentions": MENTION_COLUMNS, "replace": TEXT_COLUMNS}
        return tsv_lines([columns.get(mode, self._definition_columns())])

    def tail(self) -> str:
        return BIOC_TAIL if self.form == "bioc" else ""

    def definitions(self, document: Document) -> str:
        found = self._found(text := document.text)
        inferred: dict[str, Mention] = {}
        for mention in self._mentions(text, found) if self.expander else ():
            if mention.source == "dictionary":
                inferred.setdefault(short_key(mention.short).removesuffix("s"), mention)
        if self.form == "bioc":
            return _bioc(document, found, list(inferred.values()))
        rows: list[list[Any]] = [
            [document.id, a.short, a.long, *a.short_span, *a.long_span, round(a.score, 4)]
            + [False] * bool(self.expander)
            + [a.assembled]
            for a in found
        ]
        rows += [
            [document.id, m.short, m.long, *m.span, None, None, round(m.score, 4), True, None]
            for m in inferred.values()
        ]
        return self._lines(self._definition_columns(), sorted(rows, key=lambda row: row[3]))

    def mentions(self, document: Document) -> str:
        mentions = self._mentions(text := document.text, self._found(text))
        rows = [
            (document.id, m.short, m.long, *m.span, m.source, round(m.score, 4)) for m in mentions
        ]
        return self._lines(MENTION_COLUMNS, rows)

    def replace(self, document: Document) -> str:
        found = self._found(text := document.text)
        text = replaced(text, found, self._mentions(text, found))
        if self.is_one_document and self.form == "tsv":
            return text if text.endswith("\n") else f"{text}\n"
        return self._lines(TEXT_COLUMNS, [(document.id, text)])

    def dictionary(self, document: Document) -> Survey:
        return survey(document.id, text := document.text, self._found(text))

    def _found(self, text: str) -> list[Abbreviation]:
        return [each for each in find_abbreviations(text) if each.score >= (self.min_score or 0)]

    def _mentions(self, text: str, found: list[Abbreviation]) -> list[Mention]:
        return link(text, found, self.expander, self.min_score)

    def _definition_columns(self) -> tuple[str, ...]:
        """Programs read TSV by position, so only JSON Lines gets the field `assembled`."""
        return (
            *COLUMNS,
            *["inferred"] * bool(self.expander),
            *["assembled"] * (self.form != "tsv"),
        )

    def _lines(self, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
        if self.form == "tsv":
            return tsv_lines(row[: len(columns)] for row in rows)
        records = (dict(zip(columns, row, strict=True)) for row in rows)
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _bioc(document: Document, found: list[Abbreviation], inferred: list[Mention]) -> str:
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
        infons = {"inferred": guess.long or "", "score": f"{guess.score:.4f}"}
        _annotation(passage, f"SF{number}", "ShortForm", guess.short, guess.span, **infons)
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

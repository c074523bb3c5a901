"""Streaming records out of XML, without loading DTDs, external entities or the network.

Each record is parsed alone. So damage to one costs only that one, and what lies between records,
such as an envelope or the seam of two joined files, does not matter.
"""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from litmine.errors import DamagedRecordError
from litmine.files import limits
from litmine.files.decoding import text_blocks, text_fault
from litmine.files.unpacking import Entry

_ROOT = re.compile(
    r"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)\s*)*+<([\w:.-]+)", re.S
)
_PREFIX = re.compile(r"[<\s](?!xml)([A-Za-z][\w.-]{0,40}):[A-Za-z]")
_QUOTING = {"<!--": "-->", "<![CDATA[": "]]>"}
_LONGEST_TOKEN = 40
_PARSER = etree.XMLParser(
    resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
)


def xml_root(head: str) -> str | None:
    return match[1] if (match := _ROOT.match(head)) else None


def xml_records(entry: Entry, *tags: str) -> Iterator[tuple[str, Any] | DamagedRecordError]:
    """Yield the place and element of each record with one of `tags`, free of namespaces."""
    pieces = _split_before(entry, tags)
    line, piece = next(pieces)
    root = xml_root(piece)
    last_line = 0
    for number, (line, piece) in enumerate(pieces, start=1):
        where = f"{entry.name}, line {line}" + f", record {number}" * (line == last_line)
        parsed, last_line = _parsed(piece[: _record_end(piece)], where), line
        yield parsed if isinstance(parsed, DamagedRecordError) else (where, parsed)
    if (
        root
        and root not in tags
        and not re.search(rf"</{re.escape(root)}\s*>|<{re.escape(root)}[^<>]*/>", piece)
    ):
        yield DamagedRecordError(
            f"{entry.name}, line {line} is not well-formed XML (the file ends before </{root}>)."
        )


def element_text(element: Any) -> str:
    """An element's text, inline markup included, with white space collapsed."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _record_end(piece: str) -> int:
    """After the last closing tag, so that a record whose opening is damaged is not just lost."""
    tag = xml_root(piece)
    ends = [*re.finditer(rf"</{tag}\s*>", piece)] or [*re.finditer(r"\A<[^<>]*/>", piece)]
    return ends[-1].end() if ends else len(piece)


def _split_before(entry: Entry, tags: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """Yield each piece's first line and its text."""
    tokens = re.compile(rf"<(?:{'|'.join(tags)})[\s/>]|<!--|-->|<!\[CDATA\[|\]\]>")
    text, line, scanned, awaited = "", 1, 0, None
    for block in text_blocks(entry):
        text += block
        start = 0
        for token in tokens.finditer(text, scanned):
            scanned = token.end()
            if awaited:
                awaited = None if token[0] == awaited else awaited
            elif token[0] in _QUOTING:
                awaited = _QUOTING[token[0]]
            elif token[0][0] == "<":
                yield line, text[start : token.start()]
                line, start = line + text.count("\n", start, token.start()), token.start()
        text, scanned = text[start:], max(scanned, len(text) - _LONGEST_TOKEN) - start
        limits.check_record_size(len(text), f"{entry.name}, line {line}")
    yield line, text


def _parsed(text: str, where: str) -> Any:
    if fault := text_fault(text):
        return DamagedRecordError(f"{where}: the record {fault}.")
    try:
        root = _wrapped(text)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (line|column) \d+|, use XML_PARSE_HUGE.*", "", error.msg).strip()
        return DamagedRecordError(f"{where} is not well-formed XML ({cause}).")
    for entity in list(root.iter(etree.Entity)):
        if (character := html5.get(f"{entity.name};")) is None:
            return DamagedRecordError(
                f"{where} uses {entity.text}, and only entities that name a character are read."
            )
        entity.tail = character + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, with_tail=False)
    if root.nsmap or "xmlns" in text:
        for element in root.iter("{*}*"):
            element.tag = element.tag.rpartition("}")[2]
    return root[0]


def _wrapped(text: str, declared: str = "") -> Any:
    try:
        # Naming a DTD, which is never loaded, lets entities through undefined.
        return etree.fromstring(f'<!DOCTYPE r SYSTEM "r"><r{declared}>{text}</r>', _PARSER)
    except etree.XMLSyntaxError:
        # A prefix may be declared outside the record, or nowhere.
        if declared or not (prefixes := set(_PREFIX.findall(text))):
            raise
    return _wrapped(text, "".join(f' xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes))

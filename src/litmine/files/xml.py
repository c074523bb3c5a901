"""Streaming records out of XML, without loading DTDs, external entities or the network.

Each record is parsed alone, inside the file's own opening, so damage to one costs only that one.
"""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from litmine.errors import DamagedRecordError, LitmineError
from litmine.files import limits
from litmine.files.decoding import text_blocks, text_fault
from litmine.files.unpacking import Entry

_ROOT = re.compile(
    r"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)\s*)*+<([\w:.-]+)", re.S
)
_DECLARATION = re.compile(r"\A\s*<\?xml\s.*?\?>", re.S)
_QUOTING = {"<!--": "-->", "<![CDATA[": "]]>"}
_LONGEST_TOKEN = 40
_PARSER = etree.XMLParser(
    resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
)


def xml_root(head: str) -> str | None:
    return match[1] if (match := _ROOT.match(head)) else None


def xml_records(entry: Entry, *tags: str) -> Iterator[tuple[str, Any] | DamagedRecordError]:
    """Yield the place and element of each record: the root or its child, with one of `tags`."""
    pieces = _split_before(entry, tags)
    _, opening, is_only = next(pieces)
    opening = _DECLARATION.sub("", opening)
    if is_only and isinstance(empty := _parsed(opening, entry.name), DamagedRecordError):
        raise LitmineError(str(empty))
    closing = f"</{root}>" if (root := xml_root(opening)) else ""
    for line, piece, is_last in pieces:
        where = f"{entry.name}, line {line}"
        parsed = _parsed(opening + piece + ("" if is_last else closing), where)
        if isinstance(parsed, DamagedRecordError):
            yield parsed
        else:
            yield where, next(parsed.iter(*(f"{{*}}{tag}" for tag in tags)))


def element_text(element: Any) -> str:
    """An element's text, inline markup included, with white space collapsed."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _split_before(entry: Entry, tags: tuple[str, ...]) -> Iterator[tuple[int, str, bool]]:
    """Yield each piece's first line, its text and whether it is the last."""
    tokens = re.compile(rf"<(?:{'|'.join(tags)})[\s/>]|<!--|-->|<!\[CDATA\[|\]\]>")
    text, line, scanned, awaited = "", 1, 0, None
    for block in text_blocks(entry):
        text, start = text + block, 0
        for token in tokens.finditer(text, scanned):
            scanned = token.end()
            if awaited:
                awaited = None if token[0] == awaited else awaited
            elif token[0] in _QUOTING:
                awaited = _QUOTING[token[0]]
            elif token[0][0] == "<":
                yield line, text[start : token.start()], False
                line, start = line + text.count("\n", start, token.start()), token.start()
        text, scanned = text[start:], max(scanned, len(text) - _LONGEST_TOKEN) - start
        limits.check_record_size(len(text), f"{entry.name}, line {line}")
    yield line, text, True


def _parsed(text: str, where: str) -> Any:
    if fault := text_fault(text):
        return DamagedRecordError(f"{where}: the record {fault}.")
    try:
        root = etree.fromstring(text, _PARSER)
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
    return root

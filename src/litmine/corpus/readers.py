"""Reading documents from any supported files, each told by its content."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from litmine.corpus import cord19, pubmed
from litmine.corpus.documents import Document
from litmine.corpus.json_lines import read_json_lines
from litmine.corpus.xml import xml_records
from litmine.errors import LitmineError
from litmine.files.decoding import head_text, text_lines
from litmine.files.unpacking import Entry, unpack

_XML_ROOT = re.compile(
    r"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)\s*)*+<([\w:]+)", re.S
)
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_JSON_LINES_NAME = re.compile(r"\.(jsonl|ndjson)(\.(gz|xz|bz2))?$", re.I)
# Read as prose, these would give one document full of field names.
_NOT_PROSE = re.compile(r"\.(csv|tsv|json|xml|nxml|nbib|ris|pdf|pubtator)(\.(gz|xz|bz2))?$", re.I)
_FORMATS = "plain text, JSON Lines, CORD-19, PubMed XML or BioC XML"


def read_documents(paths: Iterable[Path]) -> Iterator[Document]:
    """Stream the documents under `paths`. CORD-19 and PubMed records come after all others."""
    # The empty name asks SQLite for a temporary file, which it removes however the process ends.
    with closing(sqlite3.connect("")) as database:
        papers, citations = cord19.Cord19(database), pubmed.PubMed(database)
        for path in paths:
            for entry in unpack(path, skip=cord19.is_release_extra):
                head = head_text(entry)
                root = match[1] if (match := _XML_ROOT.match(head)) else None
                named_lines = _JSON_LINES_NAME.search(entry.name)
                if cord19.is_parse(head) and not (named_lines or _has_several_objects(head)):
                    papers.add_parse(entry)
                elif cord19.is_metadata(head):
                    papers.add_metadata(entry)
                elif root in pubmed.ROOTS:
                    citations.add(entry)
                elif root == "collection":
                    yield from _read_bioc(entry)
                elif _JSON_OBJECT.match(head) or named_lines:
                    yield from read_json_lines(entry)
                elif _NOT_PROSE.search(entry.name) or head.startswith(("<?xml", "%PDF-")):
                    raise LitmineError(f"{entry.name} is not {_FORMATS}. Convert or remove it.")
                else:
                    yield Document(entry.name, ("".join(text_lines(entry)),))
        yield from papers.documents()
        yield from citations.documents()


def _has_several_objects(head: str) -> bool:
    return bool(re.search(r"\}\r?\n\{", head))


def _read_bioc(entry: Entry) -> Iterator[Document]:
    for document in xml_records(entry.stream, entry.name, "document"):
        texts = document.xpath("passage/text | passage/sentence/text")
        name = (document.findtext("id") or "").strip() or f"{entry.name}:{document.sourceline}"
        yield Document(name, tuple(text.text for text in texts if text.text))

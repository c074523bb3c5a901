"""Reading documents from any supported files, each told by its content."""

import logging
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from litmine.corpus.documents import Document, Placed, Reading
from litmine.corpus.formats import bioc, citations, cord19, jats, pubmed, pubtator
from litmine.corpus.formats import rows as tables
from litmine.corpus.formats.json_values import is_json, json_values
from litmine.corpus.formats.plain import read_plain
from litmine.corpus.formats.rows import choose_columns, missing_columns, record_document
from litmine.errors import DamagedRecordError, LitmineError
from litmine.files import limits
from litmine.files.decoding import head_text, text_fault
from litmine.files.delimited import column_key
from litmine.files.unpacking import STANDARD_INPUT, Entry, unpack
from litmine.files.xml import xml_root

log = logging.getLogger(__name__)

NAMED_FAULTS = 10
# Tagged exports may open with a few lines of banner.
BANNER_CHARACTERS = 2000
_SUFFIX = re.compile(r"\.(\w+)(?:\.(?:gz|xz|bz2))?$")
# Read as prose, these would give one document full of markup.
_NOT_PROSE = {"htm", "html", "json", "nbib", "nxml", "parquet", "pdf", "pubtator", "ris", "xml"}
_NOT_PROSE_STARTS = ("<?xml", "%pdf-", "<!doctype", "<html", "{\\rtf")


def read_documents(
    paths: Iterable[Path], reading: Reading | None = None, scratch: Path | None = None
) -> "DocumentStream":
    """CORD-19 and PubMed are gathered on disk: in `scratch`, or the system's temporary folder."""
    return DocumentStream(list(paths), reading or Reading(), scratch)


class DocumentStream:
    """The documents under some paths. CORD-19 and PubMed records come after all others."""

    def __init__(self, paths: list[Path], reading: Reading, scratch: Path | None) -> None:
        self._paths, self._reading, self._scratch = paths, reading, scratch
        self.skipped = 0

    def __iter__(self) -> Iterator[Document]:
        for path in self._paths:
            if path != STANDARD_INPUT and not path.exists():
                raise LitmineError(f"{path} does not exist. Check the path.")
        self.skipped, is_empty = 0, True
        for document in self._documents():
            is_empty = False
            yield document
        if self.skipped:
            log.warning("Damaged records skipped: %d.", self.skipped)
        if is_empty:
            names = ", ".join(map(str, self._paths[:3]))
            raise LitmineError(f"No documents were found in {names}.")

    def _documents(self) -> Iterator[Document]:
        # The empty name asks SQLite for a temporary file, which goes however the process ends.
        with closing(sqlite3.connect("")) as database:
            folder = str(self._scratch or "").replace("'", "''")
            database.execute(f"PRAGMA temp_store_directory = '{folder}'")
            formats = _Formats(database, self._reading)
            for path in self._paths:
                for entry in unpack(path, skip=cord19.is_release_extra):
                    for found in map(_checked, formats.read(entry)):
                        if isinstance(found, Document):
                            yield found
                        else:
                            self._stop_or_skip(found)
            yield from formats.papers.documents()
            yield from formats.citations.documents()

    def _stop_or_skip(self, damage: DamagedRecordError) -> None:
        if not self._reading.skip_bad:
            raise LitmineError(
                f"{damage} Repair it, or go on past damaged records with --skip-bad (in the "
                "workflow, the setting `reading.skip_bad`)."
            )
        self.skipped += 1
        log.log(logging.INFO if self.skipped > NAMED_FAULTS else logging.WARNING, "%s", damage)


def _checked(found: Placed) -> Document | DamagedRecordError:
    if isinstance(found, DamagedRecordError):
        return found
    where, document = found
    limits.check_record_size(sum(map(len, document.passages)), where)
    fault = next(filter(None, map(text_fault, document.passages)), None)
    if fault:
        return DamagedRecordError(f"{where} {fault}.")
    if text_fault(document.id):
        # A file's name may be in any encoding, and that is no reason to lose its text.
        return Document(ascii(document.id)[1:-1], document.passages)
    return document


class _Formats:
    """Hands each file to its format's reader."""

    def __init__(self, database: sqlite3.Connection, reading: Reading) -> None:
        self.papers, self.citations = cord19.Cord19(database), pubmed.PubMed(database)
        self._reading = reading

    def read(self, entry: Entry) -> Iterable[Placed]:
        if entry.head.startswith(tables.PARQUET_MAGIC) and b"\0" in entry.head:
            return tables.read_parquet(entry, self._reading)
        head = head_text(entry)
        suffix = match[1].lower() if (match := _SUFFIX.search(entry.name)) else ""
        root, is_named_lines = xml_root(head), suffix in ("jsonl", "ndjson")
        if not head.strip():
            return read_plain(entry, self._reading)
        if root in pubmed.RECORD_TAGS:
            return self.citations.add(entry, root)
        if root in jats.ROOTS:
            return jats.read_jats(entry)
        if root == bioc.ROOT:
            return bioc.read_xml(entry)
        if is_json(head) or is_named_lines or suffix == "json":
            return self._read_json(entry, head, is_named_lines)
        if pubtator.START.match(head):
            return pubtator.read_pubtator(entry)
        if citations.MEDLINE_START.search(head, 0, BANNER_CHARACTERS):
            return citations.read_medline(entry)
        if citations.RIS_START.search(head, 0, BANNER_CHARACTERS):
            return citations.read_ris(entry)
        if header := tables.table_header(head, entry.name, self._reading, suffix in ("csv", "tsv")):
            if cord19.is_metadata(header) and not self._reading.text_columns:
                return self.papers.add_metadata(entry, header)
            return tables.read_table(entry, header, self._reading)
        if "\0" in head:
            return [DamagedRecordError(f"{entry.name} is not text: it holds a zero byte.")]
        if suffix in _NOT_PROSE or head.lstrip()[:10].lower().startswith(_NOT_PROSE_STARTS):
            return [DamagedRecordError(f"{entry.name} is in no format that docs/formats.md lists.")]
        return read_plain(entry, self._reading)

    def _read_json(self, entry: Entry, head: str, is_named_lines: bool) -> Iterator[Placed]:
        for found in json_values(entry, head, is_named_lines):
            if isinstance(found, DamagedRecordError):
                yield found
                continue
            line, item, value = found
            where = f"{entry.name}, line {line}" + (f", item {item}" if item else "")
            collected = bioc.json_documents(value) if isinstance(value, dict) else None
            if collected is None:
                yield from self._json_record(value, where, f"{entry.name}:{item or line}")
            for number, each in enumerate(collected or [], start=1):
                yield from self._json_record(each, f"{where}, document {number}", where)

    def _json_record(self, value: Any, where: str, name: str) -> Iterator[Placed]:
        if not isinstance(value, dict):
            yield DamagedRecordError(f"{where} is not a JSON object.")
        elif cord19.is_parse(value):
            yield from self.papers.add_parse(value, where)
        elif bioc.is_document(value):
            yield bioc.json_document(value, where)
        elif missing := missing_columns(value, self._reading, "field"):
            yield DamagedRecordError(f"{where} {missing}")
        else:
            fields = {column_key(key): field for key, field in value.items()}
            yield record_document(fields, choose_columns(fields, self._reading), where, name)

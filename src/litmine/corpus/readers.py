"""Reading the documents under some paths, and deciding what to do about those that cannot be."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from litmine.corpus.detection import read_entry
from litmine.corpus.documents import Document, Reading
from litmine.corpus.formats.cord19 import Cord19, is_release_extra
from litmine.corpus.formats.library import Citation, Library, Withdrawal
from litmine.corpus.formats.rows import say_only_titles
from litmine.errors import DamagedRecordError, LitmineError, NotDocumentsError
from litmine.files import limits
from litmine.files.decoding import text_encoding, text_fault
from litmine.files.unpacking import STANDARD_INPUT, Entry, unpack

log = logging.getLogger(__name__)

NAMED_FAULTS = 10
SKIPPING = "--skip-bad (in the workflow, the setting `reading.skip_bad`)"


def read_documents(
    paths: Iterable[Path], reading: Reading | None = None, scratch: Path | None = None
) -> "DocumentStream":
    """CORD-19 and citations are gathered on disk: in `scratch`, or the temporary folder."""
    return DocumentStream(list(paths), reading or Reading(), scratch)


class _StopError(LitmineError):
    """A fault that has been judged already, and ends the reading."""


class DocumentStream:
    """The documents under some paths. CORD-19's papers and citations come after all others."""

    def __init__(self, paths: list[Path], reading: Reading, scratch: Path | None) -> None:
        self._paths, self._reading, self._scratch = paths, reading, scratch
        self.skipped = self._unreadable = self._others = 0
        self._first_fault = ""

    def __iter__(self) -> Iterator[Document]:
        for path in self._paths:
            if path != STANDARD_INPUT and not path.exists():
                raise LitmineError(f"{path} does not exist. Check the path.")
        if self._reading.encoding:
            text_encoding(self._reading.encoding)
        self.skipped = self._unreadable = self._others = 0
        is_empty = True
        for document in self._documents():
            is_empty = False
            yield document
        if self.skipped:
            log.warning("Damaged records skipped: %d.", self.skipped)
        if self._unreadable:
            log.warning("Unreadable files skipped: %d.", self._unreadable)
        if self._others:
            log.warning("Files passed over because they hold no documents: %d.", self._others)
        if is_empty:
            names = ", ".join(map(str, self._paths[:3]))
            raise LitmineError(f"No documents were found in {names}. {self._first_fault}".strip())

    def _documents(self) -> Iterator[Document]:
        # The empty name asks SQLite for a temporary file, which goes however the process ends.
        with closing(sqlite3.connect("")) as database:
            folder = str(self._scratch or "").replace("'", "''")
            database.execute(f"PRAGMA temp_store_directory = '{folder}'")
            release, library = Cord19(database), Library(database)
            for path in self._paths:
                for entry in unpack(
                    path, is_release_extra, on_fault=partial(self._judge_packing, path)
                ):
                    try:
                        yield from self._entry_documents(entry, release, library)
                    except LitmineError as error:
                        self._judge_file(error, is_named=entry.name in (str(path), "stdin"))
            yield from release.documents()
            yield from library.documents()

    def _entry_documents(
        self, entry: Entry, release: Cord19, library: Library
    ) -> Iterator[Document]:
        entry = replace(entry, encoding=entry.encoding or self._reading.encoding)
        fullest_citation = None
        for found in read_entry(entry, self._reading, release):
            if isinstance(found, Withdrawal):
                library.withdraw(found)
                continue
            checked = found if isinstance(found, DamagedRecordError) else _checked(*found[:2])
            if isinstance(checked, DamagedRecordError):
                self._judge_record(checked)
            elif isinstance(found, Citation):
                library.add(found._replace(document=checked))
                fullest_citation = max(fullest_citation or 0, len(checked.passages))
            else:
                yield checked
        if fullest_citation == 1:
            say_only_titles(entry.name)

    def _judge_record(self, damage: DamagedRecordError) -> None:
        if not self._reading.skip_bad:
            raise _StopError(f"{damage} Repair it, or go on past damaged records with {SKIPPING}.")
        self.skipped += 1
        self._name(damage)

    def _judge_packing(self, path: Path, fault: LitmineError) -> None:
        self._judge_file(fault, not path.is_dir() and not isinstance(fault, NotDocumentsError))

    def _judge_file(self, fault: LitmineError, is_named: bool) -> None:
        """A file that the user named is expected to hold documents; one in a folder need not."""
        is_only = len(self._paths) == 1 and not self._paths[0].is_dir()
        if isinstance(fault, _StopError):
            raise fault
        if isinstance(fault, NotDocumentsError) and not is_named:
            self._others += 1
        elif is_only and is_named:
            raise _StopError(fault) from fault
        elif self._reading.skip_bad:
            self._unreadable += 1
        else:
            raise _StopError(f"{fault} Or go on past such files with {SKIPPING}.") from fault
        self._name(fault)

    def _name(self, fault: LitmineError) -> None:
        self._first_fault = self._first_fault or str(fault)
        named = self.skipped + self._unreadable + self._others
        log.log(logging.INFO if named > NAMED_FAULTS else logging.WARNING, "Skipped: %s", fault)


def _checked(where: str, document: Document) -> Document | DamagedRecordError:
    limits.check_record_size(sum(map(len, document.passages)), where)
    fault = next(filter(None, map(text_fault, document.passages)), None)
    if fault:
        return DamagedRecordError(f"{where} {fault}.")
    if text_fault(document.id):
        # A file's name may be in any encoding, and that is no reason to lose its text.
        return replace(document, id=ascii(document.id)[1:-1])
    return document

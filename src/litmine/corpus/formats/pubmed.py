"""PubMed XML: baseline files, update files and E-utilities results."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any

from litmine.corpus.documents import Document
from litmine.errors import DamagedRecordError
from litmine.files.unpacking import Entry
from litmine.files.xml import element_text, xml_records

_SET = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation", "DeleteDocument")
RECORD_TAGS = {
    "PubmedArticleSet": _SET,
    "PubmedBookArticleSet": _SET,
    "PubmedArticle": _SET,
    "MedlineCitationSet": ("MedlineCitation", "DeleteCitation"),
}


class PubMed:
    """Holds records on disk until all files are read, since a later one may revise or delete."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute(
            "CREATE TABLE citation (pmid TEXT PRIMARY KEY, version INTEGER, text TEXT)"
        )

    def add(self, entry: Entry, root: str) -> Iterator[DamagedRecordError]:
        for found in xml_records(entry, *RECORD_TAGS[root]):
            if isinstance(found, DamagedRecordError):
                yield found
            elif not self._add_record(found[1]):
                yield DamagedRecordError(f"{found[0]}: a record has no valid PMID.")

    def documents(self) -> Iterator[Document]:
        for pmid, text in self._database.execute("SELECT pmid, text FROM citation ORDER BY rowid"):
            yield Document(pmid, tuple(json.loads(text)))

    def _add_record(self, element: Any) -> bool:
        record = next(element.iter("MedlineCitation", "BookDocument"), element)
        pmids = [(element_text(p), p.get("Version", "1")) for p in record.iterfind("PMID")]
        if not all(pmid and version.isdecimal() for pmid, version in pmids):
            return False
        if record.tag.startswith("Delete"):
            self._database.executemany("DELETE FROM citation WHERE pmid = ? AND version = ?", pmids)
            return True
        titles = (".//ArticleTitle", "Book/BookTitle", ".//VernacularTitle")
        title = next(filter(None, (element_text(record.find(path)) for path in titles)), "")
        parts = [element_text(part) for part in record.iterfind(".//Abstract/AbstractText")]
        self._database.executemany(
            """
            INSERT INTO citation VALUES (?, ?, ?) ON CONFLICT (pmid) DO UPDATE
            SET version = excluded.version, text = excluded.text
            WHERE excluded.version >= version
            """,
            [(*pmid, json.dumps(list(filter(None, (title, *parts))))) for pmid in pmids[:1]],
        )
        return bool(pmids)

"""PubMed XML: baseline files, update files and E-utilities results."""

import json
import sqlite3
from collections.abc import Iterator

from litmine.corpus.documents import Document
from litmine.corpus.xml import whole_text, xml_records
from litmine.errors import LitmineError
from litmine.files.unpacking import Entry

ROOTS = {"PubmedArticleSet", "MedlineCitationSet", "PubmedBookArticleSet"}


class PubMed:
    """Holds records on disk until all files are read, since a later one may revise or delete."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute(
            "CREATE TABLE citation (pmid TEXT PRIMARY KEY, version INTEGER, text TEXT)"
        )

    def add(self, entry: Entry) -> None:
        tags = ("MedlineCitation", "BookDocument", "DeleteCitation")
        for record in xml_records(entry.stream, entry.name, *tags):
            pmids = [(whole_text(p), int(p.get("Version", 1))) for p in record.iterfind("PMID")]
            if record.tag == "DeleteCitation":
                self._database.executemany(
                    "DELETE FROM citation WHERE pmid = ? AND version = ?", pmids
                )
                continue
            if not pmids:
                raise LitmineError(f"{entry.name}, line {record.sourceline}: a record has no PMID.")
            title = whole_text(record.find(".//ArticleTitle")) or whole_text(
                record.find("Book/BookTitle")
            )
            parts = [whole_text(part) for part in record.iterfind(".//Abstract/AbstractText")]
            self._database.execute(
                """
                INSERT INTO citation VALUES (?, ?, ?) ON CONFLICT (pmid) DO UPDATE
                SET version = excluded.version, text = excluded.text
                WHERE excluded.version >= version
                """,
                (*pmids[0], json.dumps([text for text in (title, *parts) if text])),
            )

    def documents(self) -> Iterator[Document]:
        for pmid, text in self._database.execute("SELECT pmid, text FROM citation ORDER BY rowid"):
            yield Document(pmid, tuple(json.loads(text)))

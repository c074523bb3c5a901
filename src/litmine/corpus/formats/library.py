"""Citations from all files, each once. They wait on disk, since a later file may revise one."""

import json
import logging
import re
import sqlite3
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from litmine.corpus.documents import Document

log = logging.getLogger(__name__)


class Citation(NamedTuple):
    """`version` is PubMed's own. A citation without one never replaces a fuller one."""

    where: str
    document: Document
    pmid: str = ""
    version: int | None = None


class Withdrawal(NamedTuple):
    pmid: str
    version: int


class Library:
    """Two citations are one if they share a PMID, or share both a numeric name and a title."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._added = database, 0
        database.execute(
            """
            CREATE TABLE citation (
                pmid TEXT UNIQUE, name TEXT, title INTEGER, version INTEGER, year INTEGER,
                passages TEXT, UNIQUE (name, title)
            )
            """
        )

    def add(self, citation: Citation) -> None:
        document = citation.document
        title = re.sub(r"\W", "", "".join(document.passages[:1]).casefold())
        digest = zlib.crc32(title.encode()) if document.id.isdecimal() else None
        self._added += 1
        self._database.execute(
            """
            INSERT INTO citation VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET version = excluded.version, passages = excluded.passages,
                year = coalesce(excluded.year, year)
            WHERE iif(
                excluded.version IS NULL,
                json_array_length(excluded.passages) >= min(2, json_array_length(passages)),
                excluded.version >= coalesce(version, 0)
            )
            """,
            (
                *(citation.pmid or None, document.id, digest),
                *(citation.version, document.year, json.dumps(document.passages)),
            ),
        )

    def withdraw(self, withdrawal: Withdrawal) -> None:
        query = "DELETE FROM citation WHERE pmid = ? AND coalesce(version, 1) = ?"
        self._added -= self._database.execute(query, withdrawal).rowcount

    def documents(self) -> Iterator[Document]:
        repeats = self._added
        for name, passages, year in self._database.execute(
            "SELECT name, passages, year FROM citation ORDER BY rowid"
        ):
            repeats -= 1
            yield Document(name, tuple(json.loads(passages)), year)
        if repeats:
            log.warning("Citations that repeat or revise another, and count once: %d.", repeats)

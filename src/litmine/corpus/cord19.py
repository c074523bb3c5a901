"""CORD-19 (Wang et al. 2020), in the layout of any release."""

import csv
import json
import logging
import re
import sqlite3
from collections.abc import Iterator
from typing import Any

from litmine.corpus.documents import Document
from litmine.errors import LitmineError
from litmine.files.decoding import text_lines
from litmine.files.unpacking import Entry

log = logging.getLogger(__name__)

_RELEASE_EXTRAS = re.compile(
    r"changelog|json_schema\.txt|.*metadata.*\.readme|COVID\.DATA\.LIC\.AGMT\.pdf"
    r"|cord_?19_(specter_)?embeddings.*"
)


def is_release_extra(base_name: str) -> bool:
    """Whether a file is one that releases carry beside the papers."""
    return bool(_RELEASE_EXTRAS.fullmatch(base_name))


def is_metadata(head: str) -> bool:
    return {"sha", "title", "abstract"} <= set(head.partition("\n")[0].strip().split(","))


def is_parse(head: str) -> bool:
    return bool(re.match(r'\s*\{\s*"paper_id"\s*:', head))


class Cord19:
    """Joins metadata rows to parses on disk, since an archive may hold them in any order."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(
            """
            CREATE TABLE paper (id TEXT PRIMARY KEY, title TEXT, abstract TEXT);
            CREATE TABLE link (parse TEXT PRIMARY KEY, paper TEXT, preference INTEGER);
            CREATE INDEX link_by_paper ON link (paper);
            CREATE TABLE parse (id TEXT PRIMARY KEY, content TEXT);
            """
        )

    def add_metadata(self, entry: Entry) -> None:
        csv.field_size_limit(1 << 24)
        rows = csv.DictReader(text_lines(entry), restval="", strict=True)
        try:
            for row in rows:
                self._add_row(row, f"{entry.name}:{rows.line_num}")
        except csv.Error as error:
            raise LitmineError(
                f"{entry.name}, line {rows.line_num} is damaged ({error}). Fetch it again."
            ) from error

    def add_parse(self, entry: Entry) -> None:
        try:
            parse = json.loads("".join(text_lines(entry)))
            content = [
                parse.get("metadata", {}).get("title") or "",
                _paragraphs(parse.get("abstract")),
                _paragraphs(parse["body_text"]),
            ]
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise LitmineError(
                f"{entry.name} is not a whole CORD-19 parse ({error}). Fetch it again or remove it."
            ) from error
        self._database.execute(
            "INSERT OR IGNORE INTO parse VALUES (?, ?)", (parse["paper_id"], json.dumps(content))
        )

    def documents(self) -> Iterator[Document]:
        """Each paper once: those in the metadata, then parses that no row claims."""
        without_text = 0
        for name, title, abstract, content in self._database.execute(
            """
            SELECT id, title, abstract, (
                SELECT content FROM link JOIN parse ON parse.id = link.parse
                WHERE link.paper = paper.id ORDER BY preference, link.rowid LIMIT 1
            ) FROM paper ORDER BY rowid
            """
        ):
            without_text += content is None
            yield _document(name, content, title, abstract)
        for name, content in self._database.execute(
            "SELECT id, content FROM parse WHERE id NOT IN (SELECT parse FROM link) ORDER BY rowid"
        ):
            yield _document(name, content)
        if without_text:
            log.warning(
                "%d CORD-19 papers have no full text: title and abstract kept.", without_text
            )

    def _add_row(self, row: dict[str, str], place: str) -> None:
        pdf_parses = re.findall(r"\w+", row["sha"])
        pmc_parses = re.findall(r"\w+", row.get("pmcid", ""))
        name = row.get("cord_uid") or next(
            iter([*pdf_parses, *pmc_parses]), row.get("doi") or place
        )
        self._database.execute(
            """
            INSERT INTO paper VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                title = iif(title = '', excluded.title, title),
                abstract = iif(abstract = '', excluded.abstract, abstract)
            """,
            (name, row["title"], row["abstract"]),
        )
        # Parses of PMC's XML are cleaner than parses of PDFs.
        links = [(parse, name, 0) for parse in pmc_parses] + [(p, name, 1) for p in pdf_parses]
        self._database.executemany("INSERT OR IGNORE INTO link VALUES (?, ?, ?)", links)


def _paragraphs(section: Any) -> list[str]:
    return [paragraph["text"] for paragraph in section or []]


def _document(name: str, content: str | None, title: str = "", abstract: str = "") -> Document:
    parsed_title, parsed_abstract, body = json.loads(content) if content else ("", [], [])
    passages = [title or parsed_title, *([abstract] if abstract else parsed_abstract), *body]
    return Document(name, tuple(filter(None, passages)))

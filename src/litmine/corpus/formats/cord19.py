"""CORD-19 (Wang et al. 2020), in the layout of any release."""

import json
import logging
import re
import sqlite3
from collections.abc import Iterator
from typing import Any

from litmine.corpus.documents import Document, year_in
from litmine.corpus.markup import field_passages
from litmine.errors import DamagedRecordError
from litmine.files.decoding import text_fault, unchecked_lines
from litmine.files.delimited import Header, table_rows
from litmine.files.unpacking import Entry

log = logging.getLogger(__name__)

_RELEASE_EXTRAS = re.compile(
    r"changelog|json_schema\.txt|.*metadata.*\.readme|COVID\.DATA\.LIC\.AGMT\.pdf"
    r"|cord_?19_(specter_)?embeddings.*"
)


def is_release_extra(base_name: str) -> bool:
    """Whether a file is one that releases carry beside the papers."""
    return bool(_RELEASE_EXTRAS.fullmatch(base_name))


def is_metadata(header: Header) -> bool:
    return {"sha", "title", "abstract"} <= set(header.names)


def is_parse(value: dict[str, Any]) -> bool:
    """Tables exported from CORD-19 use the same keys, but hold plain text under them."""
    body = value.get("body_text")
    return (
        "paper_id" in value and isinstance(body, list) and not any(isinstance(p, str) for p in body)
    )


class Cord19:
    """Joins metadata rows to parses on disk, since an archive may hold them in any order."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(
            """
            CREATE TABLE paper (id TEXT PRIMARY KEY, title TEXT, abstract TEXT, year INTEGER);
            CREATE TABLE link (parse TEXT PRIMARY KEY, paper TEXT, preference INTEGER);
            CREATE INDEX link_by_paper ON link (paper);
            CREATE TABLE parse (id TEXT PRIMARY KEY, content TEXT);
            """
        )

    def add_metadata(self, entry: Entry, header: Header) -> Iterator[DamagedRecordError]:
        for row in table_rows(unchecked_lines(entry), header, entry.name):
            if isinstance(row, DamagedRecordError):
                yield row
            elif fault := text_fault("".join(row[1])):
                yield DamagedRecordError(f"{entry.name}, line {row[0]} {fault}.")
            else:
                fields = dict(zip(header.names, row[1], strict=True))
                self._add_row(fields, f"{entry.name}:{row[0]}")

    def add_parse(self, parse: dict[str, Any], where: str) -> Iterator[DamagedRecordError]:
        try:
            title = parse.get("metadata", {}).get("title") or ""
            abstract, body = _paragraphs(parse.get("abstract")), _paragraphs(parse["body_text"])
            fault = text_fault("".join([parse["paper_id"], title, *abstract, *body]))
        except (KeyError, TypeError, AttributeError) as error:
            fault = f"is not a whole CORD-19 parse ({error})"
        if fault:
            yield DamagedRecordError(f"{where} {fault}.")
        else:
            content = json.dumps([title, abstract, body])
            self._database.execute(
                "INSERT OR IGNORE INTO parse VALUES (?, ?)", (parse["paper_id"], content)
            )

    def documents(self) -> Iterator[Document]:
        """Each paper once: those in the metadata, then parses that no row claims."""
        without_text = 0
        for name, title, abstract, year, content in self._database.execute(
            """
            SELECT id, title, abstract, year, (
                SELECT content FROM link JOIN parse ON parse.id = link.parse
                WHERE link.paper = paper.id ORDER BY preference, link.rowid LIMIT 1
            ) FROM paper ORDER BY rowid
            """
        ):
            without_text += content is None
            yield _document(name, content, title, abstract, year)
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
        name = row.get("corduid") or next(iter([*pdf_parses, *pmc_parses]), row.get("doi") or place)
        self._database.execute(
            """
            INSERT INTO paper VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                title = iif(title = '', excluded.title, title),
                abstract = iif(abstract = '', excluded.abstract, abstract),
                year = coalesce(year, excluded.year)
            """,
            (name, row["title"], row["abstract"], year_in(row.get("publishtime"))),
        )
        # Parses of PMC's XML are cleaner than parses of PDFs.
        links = [(parse, name, 0) for parse in pmc_parses] + [(p, name, 1) for p in pdf_parses]
        self._database.executemany("INSERT OR IGNORE INTO link VALUES (?, ?, ?)", links)


def _paragraphs(section: Any) -> list[str]:
    return [paragraph["text"] for paragraph in section or []]


def _document(
    name: str, content: str | None, title: str = "", abstract: str = "", year: int | None = None
) -> Document:
    parsed_title, parsed_abstract, body = json.loads(content) if content else ("", [], [])
    titles, abstracts = field_passages([title]), field_passages([abstract])
    passages = [*(titles or [parsed_title]), *(abstracts or parsed_abstract), *body]
    return Document(name, tuple(filter(None, passages)), year)

"""Rows as documents: those of tables and Parquet, and records of JSON and XML with their fields."""

import io
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from litmine.corpus.documents import Document, Placed, Reading, year_in
from litmine.corpus.markup import field_passages
from litmine.errors import DamagedRecordError, LitmineError, NotDocumentsError, require_extra
from litmine.files import limits
from litmine.files.decoding import unchecked_lines
from litmine.files.delimited import (
    DELIMITERS,
    Header,
    column_key,
    find_header,
    split_line,
    table_rows,
)
from litmine.files.unpacking import Entry, seekable_copy

log = logging.getLogger(__name__)

ID_COLUMNS = ("id", "docid", "documentid", "corduid", "paperid", "pmid", "pubmedid", "pmcid", "doi")
TITLE_COLUMNS = ("title", "articletitle", "documenttitle", "titleprimary", "primarytitle")
INVERTED_ABSTRACT = "abstractinvertedindex"
# The first name of each group that is there gives a passage.
TEXT_COLUMNS = (
    TITLE_COLUMNS,
    ("abstract", "abstracttext", "abstractnote", "abstracts", INVERTED_ABSTRACT, "summary"),
    ("text", "content", "contents", "passages"),
    ("body", "bodytext", "fulltext"),
)
YEAR_COLUMNS = (
    *("year", "publicationyear", "pubyear", "publishedyear", "yearpublished", "publishtime"),
    *("publicationdate", "pubdate", "datepublished", "dateofpublication", "published", "date"),
)
PARQUET_MAGIC = b"PAR1"
PARQUET_BATCH_ROWS = 256
SAMPLED_ROWS = 20
WATCHED_ROWS = 200
# Long fields of exports that are not the paper's text.
_ABOUT_THE_PAPER = re.compile(
    r"affil|author|address|funding|grant|keyword|licen|copyright|reference|^(c[1r]|f[ux]|rp)$"
)
_PROSE = re.compile(r"(?:\b[a-z]+,? ){6}")
PROSE_CHARACTERS = 250


class Columns(NamedTuple):
    ids: list[str]
    texts: list[str]
    years: list[str]


def choose_columns(names: Iterable[str], reading: Reading) -> Columns:
    """Choose among `names`, which are in the form of `column_key`."""
    held = set(names)
    ids: Iterable[str] = ID_COLUMNS
    groups: Iterable[Iterable[str]] = TEXT_COLUMNS
    years: Iterable[str] = YEAR_COLUMNS
    if "ti" in held and held & {"pt", "ab"} and held.isdisjoint(TITLE_COLUMNS):
        # Web of Science heads its columns with its tags.
        ids, groups, years = ("pm", "di", "ut"), (["ti"], ["ab"], *groups), (*years, "py")
    ids = [column_key(reading.id_column)] if reading.id_column else ids
    years = [column_key(reading.year_column)] if reading.year_column else years
    groups = [[column_key(name)] for name in reading.text_columns] or groups
    texts = [next((name for name in group if name in held), "") for group in groups]
    return Columns(
        *([name for name in own if name and name in held] for own in (ids, texts, years))
    )


def missing_columns(
    names: Iterable[str], reading: Reading, where: str, kind: str = "column"
) -> LitmineError | None:
    """What a table or record lacks, and the remedy, if it cannot be read."""
    held = list(names)
    listed = f"Its {kind}s are: {', '.join(held)[:300]}."
    for name in (reading.id_column, reading.year_column, *reading.text_columns):
        if name and column_key(name) not in map(column_key, held):
            return LitmineError(f"{where} has no {kind} `{name}`. {listed}")
    if not choose_columns(map(column_key, held), reading).texts:
        return NotDocumentsError(
            f"{where} has no {kind} named title, abstract, text or body. {listed} Name one with "
            "--text-column, or in the setting `reading.text_columns`."
        )
    return None


class Records:
    """Makes documents of one file's records, and says if they leave text unread."""

    def __init__(self, file: str, reading: Reading) -> None:
        self._file, self._reading = file, reading
        self._unread: set[str] = set()
        self._count, self._has_only_titles = 0, True

    def document(
        self, fields: Mapping[str, Any], columns: Columns, where: str, name: str
    ) -> Placed:
        """`name` stands in where the record has no id."""
        self._watch(fields, columns)
        passages: list[str] = []
        for column in columns.texts:
            value = fields[column]
            if column == INVERTED_ABSTRACT and isinstance(value, dict):
                value = _uninverted(value)
            for part in value if isinstance(value, list) else [value]:
                # pandas writes a missing text as NaN.
                if isinstance(part, str):
                    passages.append(part)
                    self._has_only_titles &= not part or column in (*TITLE_COLUMNS, "ti")
                elif part is not None and part == part:
                    return DamagedRecordError(
                        f"{where}: `{column}` is not text or a list of texts."
                    )
        ids = (_id_text(fields[column], column) for column in columns.ids)
        year = year_in(*map(fields.get, columns.years))
        return where, Document(next(filter(None, ids), name), field_passages(passages), year)

    def report(self) -> None:
        if self._reading.text_columns:
            return
        if self._unread:
            names = ", ".join(f"`{name}`" for name in sorted(self._unread))
            log.warning(
                "%s holds long text under %s, which was not read. To read it, name each column "
                "of text with --text-column.",
                *(self._file, names),
            )
        elif self._count and self._has_only_titles:
            say_only_titles(self._file)

    def _watch(self, fields: Mapping[str, Any], columns: Columns) -> None:
        self._count += 1
        if self._count <= WATCHED_ROWS:
            read = [fields[column] for column in columns.texts]
            self._unread |= {
                name
                for name, value in fields.items()
                if value not in read and not _ABOUT_THE_PAPER.search(name) and _is_prose(value)
            }


def say_only_titles(file: str) -> None:
    log.warning("%s gives only titles. Export the abstracts too, if you can.", file)


def _is_prose(value: Any, depth: int = 3) -> bool:
    if isinstance(value, str):
        return len(value) >= PROSE_CHARACTERS and len(_PROSE.findall(value, 0, 2000)) > 1
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > 0 and any(_is_prose(part, depth - 1) for part in parts)


def _uninverted(index: dict[str, Any]) -> object:
    """OpenAlex gives each word of an abstract with its places."""
    try:
        places = sorted((place, word) for word, own in index.items() for place in own)
    except TypeError:
        return index
    return " ".join(word for _, word in places)


def _id_text(value: Any, column: str) -> str:
    """pandas writes a missing id as NaN, and then the others as 101.0."""
    text = "" if value is None or value != value else str(value).strip()
    if (column, text) == ("pubmedid", "0"):  # Abstrackr's way to say that there is none.
        return ""
    return text.removesuffix(".0") if text.removesuffix(".0").isdecimal() else text


def table_header(head: str, name: str, reading: Reading, is_named_table: bool) -> Header | None:
    """The header, if the file is a table. Prose can hold a line such as `title, abstract`."""
    lines = list(io.StringIO(head, newline=""))
    header = find_header(
        lines, lambda names: len(names) > 1 and bool(choose_columns(names, reading).texts)
    )
    if not is_named_table:
        return header if header and _has_table_shape(lines, header, reading) else None
    header = header or find_header(lines, lambda names: bool(choose_columns(names, reading).texts))
    if header is None:
        first = next((line for line in lines if line.strip()), "")
        cells = max((split_line(first, delimiter) for delimiter in DELIMITERS), key=len)
        raise missing_columns(cells, reading, name) or LitmineError(f"{name} has no header.")
    return header


def _has_table_shape(lines: list[str], header: Header, reading: Reading) -> bool:
    if ", " in lines[header.line - 1] and not choose_columns(header.names, reading).ids:
        return False
    rows = list(islice(table_rows(lines, header, "", len(header.names)), SAMPLED_ROWS))
    whole = sum(not isinstance(row, DamagedRecordError) for row in rows)
    # One long row may run past the head, so a first line with an id column speaks for itself.
    is_plain_case = header.line == 1 and bool(choose_columns(header.names, reading).ids)
    return is_plain_case or 2 * whole >= max(1, len(rows))


def read_table(entry: Entry, header: Header, reading: Reading) -> Iterator[Placed]:
    _check_columns(header.names, entry.name, reading)
    columns, records = choose_columns(header.names, reading), Records(entry.name, reading)
    needed = 1 + max(map(header.names.index, columns.texts))
    for row in table_rows(unchecked_lines(entry), header, entry.name, needed):
        if isinstance(row, DamagedRecordError):
            yield row
        else:
            fields = dict(zip(header.names, row[1], strict=True))
            where = f"{entry.name}, line {row[0]}"
            yield records.document(fields, columns, where, f"{entry.name}:{row[0]}")
    records.report()


def read_parquet(entry: Entry, reading: Reading) -> Iterator[Placed]:
    require_extra(f"Reading the Parquet file {entry.name}", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    records, number, unpacked = Records(entry.name, reading), 0, 0
    with seekable_copy(entry.stream) as (copy, size):
        try:
            file = pq.ParquetFile(copy)
            _check_columns(file.schema_arrow.names, entry.name, reading)
            columns = choose_columns(map(column_key, file.schema_arrow.names), reading)
            used = [
                field.name
                for field in file.schema_arrow
                if "string" in str(field.type) or any(column_key(field.name) in c for c in columns)
            ]
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            limits.check_expansion(size, sum(g.total_byte_size for g in groups), entry.name)
            for batch in file.iter_batches(PARQUET_BATCH_ROWS, columns=used, use_threads=False):
                limits.check_expansion(size, unpacked := unpacked + batch.nbytes, entry.name)
                for row in batch.to_pylist():
                    number += 1
                    fields = {column_key(name): value for name, value in row.items()}
                    where = f"{entry.name}, row {number}"
                    yield records.document(fields, columns, where, f"{entry.name}:{number}")
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise LitmineError(
                f"{entry.name} is truncated or damaged ({error}). Fetch it again."
            ) from error
    records.report()


def _check_columns(names: list[str], file: str, reading: Reading) -> None:
    if missing := missing_columns(names, reading, file):
        raise missing
    keys = list(map(column_key, names))
    columns = choose_columns(keys, reading)
    for key in columns.ids[:1] + columns.texts:
        if keys.count(key) > 1:
            raise LitmineError(f"{file} has two columns named {key}. Rename one.")

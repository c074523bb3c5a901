"""Rows as documents: those of CSV, TSV and Parquet, and JSON records with their fields."""

import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from litmine.corpus.documents import Document, Placed, Reading
from litmine.errors import DamagedRecordError, LitmineError, require_extra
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
from litmine.files.unpacking import Entry

ID_COLUMNS = ("id", "docid", "documentid", "corduid", "paperid", "pmid", "pubmedid", "pmcid", "doi")
# The first name of each group that is there gives a passage.
TEXT_COLUMNS = (
    ("title", "articletitle", "documenttitle"),
    ("abstract", "abstracttext", "abstractnote", "abstracts"),
    ("text", "content", "contents", "passages"),
    ("body", "bodytext", "fulltext"),
)
PARQUET_MAGIC = b"PAR1"
PARQUET_BATCH_ROWS = 256
SAMPLED_ROWS = 20


class Columns(NamedTuple):
    ids: list[str]
    texts: list[str]


def choose_columns(names: Iterable[str], reading: Reading) -> Columns:
    """Choose among `names`, which are in the form of `column_key`."""
    held = set(names)
    ids = [column_key(reading.id_column)] if reading.id_column else ID_COLUMNS
    groups = [(column_key(name),) for name in reading.text_columns] or TEXT_COLUMNS
    texts = [next((name for name in group if name in held), "") for group in groups]
    return Columns([name for name in ids if name in held], list(filter(None, texts)))


def missing_columns(names: Iterable[str], reading: Reading, kind: str = "column") -> str | None:
    """What a table or record lacks, and the remedy, if it cannot be read."""
    held = list(names)
    listed = f"Its {kind}s are: {', '.join(held)[:300]}."
    for name in (reading.id_column, *reading.text_columns):
        if name and column_key(name) not in map(column_key, held):
            return f"has no {kind} `{name}`. {listed}"
    if not choose_columns(map(column_key, held), reading).texts:
        return (
            f"has no {kind} named title, abstract, text or body. {listed} Name one with "
            "--text-column, or in the setting `reading.text_columns`."
        )
    return None


def record_document(fields: Mapping[str, Any], columns: Columns, where: str, name: str) -> Placed:
    """`name` stands in where the record has no id."""
    passages = []
    for column in columns.texts:
        value = fields[column]
        for part in value if isinstance(value, list) else [value]:
            # pandas writes a missing text as NaN.
            if isinstance(part, str):
                passages.append(part)
            elif part is not None and part == part:
                return DamagedRecordError(f"{where}: `{column}` is not text or a list of texts.")
    ids = (_id_text(fields[column]) for column in columns.ids)
    return where, Document(next(filter(None, ids), name), tuple(filter(None, passages)))


def _id_text(value: Any) -> str:
    """pandas writes a missing id as NaN, and then the others as 101.0."""
    text = "" if value is None or value != value else str(value).strip()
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
        raise LitmineError(f"{name} {missing_columns(cells, reading) or 'has no header.'}")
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
    columns = choose_columns(header.names, reading)
    needed = 1 + max(map(header.names.index, columns.texts))
    for row in table_rows(unchecked_lines(entry), header, entry.name, needed):
        if isinstance(row, DamagedRecordError):
            yield row
        else:
            fields = dict(zip(header.names, row[1], strict=True))
            where = f"{entry.name}, line {row[0]}"
            yield record_document(fields, columns, where, f"{entry.name}:{row[0]}")


def read_parquet(entry: Entry, reading: Reading) -> Iterator[Placed]:
    require_extra(f"Reading the Parquet file {entry.name}", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Parquet's index is at its end, so it cannot be read as a stream.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(entry.stream, copy)
        size, number, unpacked = copy.tell(), 0, 0
        try:
            file = pq.ParquetFile(copy)
            names = file.schema_arrow.names
            _check_columns(names, entry.name, reading)
            columns = choose_columns(map(column_key, names), reading)
            used = [name for name in names if column_key(name) in columns.ids + columns.texts]
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            limits.check_expansion(size, sum(g.total_byte_size for g in groups), entry.name)
            for batch in file.iter_batches(PARQUET_BATCH_ROWS, columns=used, use_threads=False):
                limits.check_expansion(size, unpacked := unpacked + batch.nbytes, entry.name)
                for row in batch.to_pylist():
                    number += 1
                    fields = {column_key(name): value for name, value in row.items()}
                    where = f"{entry.name}, row {number}"
                    yield record_document(fields, columns, where, f"{entry.name}:{number}")
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise LitmineError(
                f"{entry.name} is truncated or damaged ({error}). Fetch it again."
            ) from error


def _check_columns(names: list[str], file: str, reading: Reading) -> None:
    if missing := missing_columns(names, reading):
        raise LitmineError(f"{file} {missing}")
    keys = list(map(column_key, names))
    columns = choose_columns(keys, reading)
    for key in columns.ids[:1] + columns.texts:
        if keys.count(key) > 1:
            raise LitmineError(f"{file} has two columns named {key}. Rename one.")

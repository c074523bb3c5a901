"""Finding a record's name and text among its columns or fields."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from litmine.corpus.documents import Document, Placed, Reading
from litmine.errors import DamagedRecordError
from litmine.files.delimited import column_key

ID_COLUMNS = ("id", "docid", "documentid", "corduid", "paperid", "pmid", "pubmedid", "pmcid", "doi")
# The first name of each group that is there gives a passage.
TEXT_COLUMNS = (
    ("title", "articletitle", "documenttitle"),
    ("abstract", "abstracttext", "abstractnote", "abstracts"),
    ("text", "content", "contents", "passages"),
    ("body", "bodytext", "fulltext"),
)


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

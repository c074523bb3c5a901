"""JSON Lines, an object a document."""

import json
from collections.abc import Iterator

from litmine.corpus.documents import Document
from litmine.errors import LitmineError
from litmine.files.decoding import text_lines
from litmine.files.unpacking import Entry

ID_FIELDS = ("id", "doc_id", "pmid", "cord_uid", "paper_id")
TEXT_FIELDS = ("title", "abstract", "text", "body")


def read_json_lines(entry: Entry) -> Iterator[Document]:
    for number, line in enumerate(text_lines(entry), start=1):
        if line.strip():
            yield _document(line, entry.name, number)


def _document(line: str, file: str, number: int) -> Document:
    where = f"{file}, line {number}"
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply")
        raise LitmineError(
            f"{where} is not JSON ({cause}). Put one whole object on a line."
        ) from error
    fields = (
        {key.strip().lower(): value for key, value in record.items()}
        if isinstance(record, dict)
        else {}
    )
    if not fields.keys() & TEXT_FIELDS:
        raise LitmineError(f"{where} has no text. Name a field {' or '.join(TEXT_FIELDS)}.")
    passages = [fields[key] for key in TEXT_FIELDS if fields.get(key) not in (None, "")]
    if not all(isinstance(passage, str) for passage in passages):
        raise LitmineError(f"{where}: {', '.join(TEXT_FIELDS)} must be strings or null.")
    name = next((fields[key] for key in ID_FIELDS if fields.get(key) is not None), None)
    document = Document(f"{file}:{number}" if name is None else str(name), tuple(passages))
    try:
        (document.id + document.text).encode()
    except UnicodeEncodeError as error:
        raise LitmineError(f"{where} holds half of a surrogate pair. Repair the escape.") from error
    return document

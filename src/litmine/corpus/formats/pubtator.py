"""PubTator's text format: `id|t|title` and `id|a|abstract`, then annotations."""

import re
from collections.abc import Iterator

from litmine.corpus.documents import Document, Placed
from litmine.errors import DamagedRecordError
from litmine.files import limits
from litmine.files.decoding import unchecked_lines
from litmine.files.unpacking import Entry

START = re.compile(r"\s*[^|\s]+\|t\|")
_TEXT = re.compile(r"([^|\s]+)\|([a-z]+)\|(.*)", re.S)


def read_pubtator(entry: Entry) -> Iterator[Placed]:
    name, where, size, stray = "", "", 0, 0
    passages: list[str] = []

    def finished() -> Placed:
        if stray:
            return DamagedRecordError(
                f"{entry.name}, line {stray} is neither text nor an annotation of document {name}."
            )
        return where, Document(name, tuple(filter(None, passages)))

    for number, line in enumerate(unchecked_lines(entry), start=1):
        line = line.lstrip("\ufeff").rstrip()
        if match := _TEXT.fullmatch(line):
            if match[1] != name or match[2] == "t":
                if name:
                    yield finished()
                name, where, passages, size, stray = (
                    match[1],
                    f"{entry.name}, line {number}",
                    [],
                    0,
                    0,
                )
            limits.check_record_size(size := size + len(line), where)
            passages.append(match[3])
        elif line.strip() and line.split()[0] != name:
            stray = stray or number
    if name:
        yield finished()

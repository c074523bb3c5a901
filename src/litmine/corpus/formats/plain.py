"""Plain text: a document a file, or a line."""

from collections.abc import Iterator

from litmine.corpus.documents import Document, Placed, Reading
from litmine.files.decoding import unchecked_lines, whole_text
from litmine.files.unpacking import Entry


def read_plain(entry: Entry, reading: Reading) -> Iterator[Placed]:
    if not reading.lines:
        if (text := whole_text(entry)).strip():
            yield entry.name, Document(entry.name, (text,))
        return
    for number, line in enumerate(unchecked_lines(entry), start=1):
        if line.strip():
            document = Document(f"{entry.name}:{number}", (line.rstrip("\r\n"),))
            yield f"{entry.name}, line {number}", document

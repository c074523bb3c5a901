"""Turning bytes into text, however an editor saved them."""

import codecs
import io
from collections.abc import Iterator

from litmine.errors import LitmineError
from litmine.files.unpacking import Entry

BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def head_text(entry: Entry) -> str:
    """The start of a file, good enough to tell its format."""
    return entry.head.decode(_encoding(entry.head), errors="replace")


def text_lines(entry: Entry) -> Iterator[str]:
    """Yield lines with their own line ends. Unmarked text is UTF-8, or else Windows-1252."""
    encoding = _encoding(entry.head)
    if encoding == "utf-8":
        lines = _utf8_or_windows(entry)
    else:
        lines = io.TextIOWrapper(entry.stream, encoding, newline="")
    number = 0
    try:
        for number, line in enumerate(lines, start=1):
            if "\0" in line:
                raise LitmineError(f"{entry.name} is not text: line {number} holds a zero byte.")
            yield line
    except UnicodeDecodeError as error:
        raise LitmineError(
            f"{entry.name} has bytes that do not fit its encoding, at or after line {number + 1}. "
            "Save it as UTF-8."
        ) from error


def _utf8_or_windows(entry: Entry) -> Iterator[str]:
    """The first line that is not ASCII decides, so that a mixed file is refused, not misread."""
    encoding = None
    for line in io.TextIOWrapper(entry.stream, "latin-1", newline=""):
        if line.isascii():
            yield line
            continue
        raw = line.encode("latin-1")
        holds_utf8 = not raw.decode("utf-8", errors="ignore").isascii()
        encoding = encoding or ("utf-8" if holds_utf8 else "cp1252")
        if encoding == "cp1252" and raw.decode("utf-8", errors="ignore").encode() == raw:
            raise UnicodeDecodeError(encoding, raw, 0, len(raw), "UTF-8 after Windows-1252")
        yield raw.decode(encoding)


def _encoding(head: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:200:2], head[1:200:2]
    if odd.count(0) > len(odd) / 2 and 0 not in even:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and 0 not in odd:
        return "utf-16-be"
    return "utf-8"

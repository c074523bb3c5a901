"""Turning bytes into text, however an editor saved them.

Unmarked text is UTF-8, or else Windows-1252. Bytes that do not fit the encoding come through as
lone surrogates, so that `text_fault` can blame the record that holds them.
"""

import codecs
import io
import re
from collections.abc import Callable, Iterator

from litmine.errors import LitmineError
from litmine.files import limits
from litmine.files.unpacking import Entry

BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
BLOCK_CHARACTERS = 1 << 20
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
# Editors save a file in one of these without changing what it declares.
_TOLD_BY_CONTENT = ("utf", "ascii", "iso8859-1-", "cp1252")


def head_text(entry: Entry) -> str:
    """The start of a file, good enough to tell its format, with plain line ends."""
    return re.sub(r"\r\n?", "\n", entry.head.decode(_encoding(entry) or "utf-8", errors="replace"))


def text_fault(text: str) -> str | None:
    """What is wrong with decoded text, if anything."""
    if "\0" in text:
        return "is not text: it holds a zero byte"
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        return "holds characters that do not fit its encoding; save the file as UTF-8"
    return None


def text_lines(entry: Entry) -> Iterator[str]:
    """Yield lines with their own line ends, and refuse any that is not sound text."""
    for number, line in enumerate(unchecked_lines(entry), start=1):
        if fault := text_fault(line):
            raise LitmineError(f"{entry.name}, line {number} {fault}.")
        yield line


def unchecked_lines(entry: Entry) -> Iterator[str]:
    lines = _decoded(entry, lambda text: text.readline(limits.LONGEST_RECORD + 1))
    for number, line in enumerate(lines, start=1):
        if len(line) > limits.LONGEST_RECORD:
            limits.check_record_size(len(line), f"{entry.name}, line {number}")
        yield line


def text_blocks(entry: Entry) -> Iterator[str]:
    """Yield unchecked text in pieces of bounded size, for formats that need have no lines."""
    return _decoded(entry, lambda text: text.read(BLOCK_CHARACTERS))


def whole_text(entry: Entry) -> str:
    blocks, size = [], 0
    for block in text_blocks(entry):
        limits.check_record_size(size := size + len(block), entry.name)
        blocks.append(block)
    return "".join(blocks)


def _decoded(entry: Entry, read: Callable[[io.TextIOWrapper], str]) -> Iterator[str]:
    encoding = _encoding(entry)
    errors = "surrogatepass" if (encoding or "")[:5] in ("utf-1", "utf-3") else "surrogateescape"
    text = io.TextIOWrapper(entry.stream, encoding or "utf-8", errors, newline="")
    pieces = iter(lambda: read(text), "")
    try:
        yield from pieces if encoding else _utf8_or_windows(pieces)
    except UnicodeDecodeError as error:
        raise LitmineError(
            f"{entry.name} has bytes that do not fit its encoding, {encoding}. Save it as UTF-8."
        ) from error


def _utf8_or_windows(pieces: Iterator[str]) -> Iterator[str]:
    """The first piece that is not ASCII decides, so that a mixed file is refused, not misread."""
    is_windows = None
    for piece in pieces:
        if is_windows is not False and not piece.isascii():
            raw = piece.encode(errors="surrogateescape")
            if is_windows is None:
                is_windows = not _holds_utf8(raw)
            if is_windows:
                is_utf8 = raw.decode(errors="ignore").encode() == raw
                piece = raw.decode("ascii" if is_utf8 else "cp1252", "surrogateescape")
        yield piece


def _holds_utf8(raw: bytes) -> bool:
    """Windows-1252 text now and then holds a valid UTF-8 sequence by chance, so count."""
    text = raw.decode(errors="replace")
    unfit = text.count("\ufffd") - raw.count("\ufffd".encode())
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * unfit


def _encoding(entry: Entry) -> str | None:
    head = entry.head
    for mark, encoding in BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:200:2], head[1:200:2]
    if odd.count(0) > len(odd) / 2 and 0 not in even:
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and 0 not in odd:
        return "utf-16-be"
    if declared := _XML_ENCODING.match(head):
        try:
            name = codecs.lookup(declared[1].decode()).name
            "".encode(name)
        except LookupError as error:
            raise LitmineError(
                f"{entry.name} declares the unknown encoding {declared[1].decode()}. Correct it."
            ) from error
        if not f"{name}-".startswith(_TOLD_BY_CONTENT):
            return name
    return "utf-8" if not head.isascii() and _holds_utf8(head) else None

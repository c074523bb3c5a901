"""Turning bytes into text.

Bytes that do not fit the encoding come through as lone surrogates, so that `text_fault` can blame
the record that holds them.
"""

import codecs
import io
import logging
import math
import re
from collections.abc import Iterator

from litmine.errors import LitmineError
from litmine.files import limits
from litmine.files.unpacking import Entry

log = logging.getLogger(__name__)

BLOCK_BYTES = 1 << 18
LINE_REST_BYTES = 1 << 12
REMEDY = "save the file as UTF-8, or name a corpus's encoding with --encoding"
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+(?:.{0,1000}[\0-\x7f])?")
# Editors save a file in a Unicode or Western encoding without changing what it declares.
_DECLARED = re.compile(
    rb"""\s*<(?:\?xml[^>]*encoding|.{0,1000}?<meta[^>]*charset)\s*=\s*["']?+"""
    rb"(?!utf|\S*ascii|iso.?8859.1\b|latin.?1\b|\S*1252)([\w-]+)",
    re.I | re.S,
)


def head_text(entry: Entry) -> str:
    """The start of a file, good enough to tell its format, with plain line ends."""
    text = entry.head.decode(_encoding(entry, entry.head) or "ascii", errors="replace")
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def text_fault(text: str) -> str | None:
    """What is wrong with decoded text, if anything."""
    if "\0" in text:
        return "is not text: it holds a zero byte"
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        return f"holds characters that do not fit its encoding; {REMEDY}"
    return None


def text_lines(entry: Entry) -> Iterator[str]:
    """Yield lines with their own line ends, and refuse any that is not sound text."""
    for number, line in enumerate(unchecked_lines(entry), start=1):
        if fault := text_fault(line):
            raise LitmineError(f"{entry.name}, line {number} {fault}.")
        yield line


def unchecked_lines(entry: Entry) -> Iterator[str]:
    parts: list[str] = []
    number, size = 1, 0
    for block in text_blocks(entry):
        for part in io.StringIO(block, newline=""):
            parts.append(part)
            if (size := size + len(part)) > limits.LONGEST_RECORD:
                limits.check_record_size(size, f"{entry.name}, line {number}")
            if part[-1] in "\r\n":
                yield "".join(parts)
                parts, number, size = [], number + 1, 0
    if parts:
        yield "".join(parts)


def whole_text(entry: Entry) -> str:
    blocks, size = [], 0
    for block in text_blocks(entry):
        limits.check_record_size(size := size + len(block), entry.name)
        blocks.append(block)
    return "".join(blocks)


def text_blocks(entry: Entry) -> Iterator[str]:
    """Yield unchecked text in pieces of bounded size, none of which ends inside a line end."""
    decoder, mark = None, "\ufeff"
    line_ends = io.IncrementalNewlineDecoder(None, translate=False)
    try:
        while block := entry.stream.read(BLOCK_BYTES):
            # ASCII fits every encoding, so the choice waits for the first block that is not.
            if decoder is None:
                block += entry.stream.readline(LINE_REST_BYTES)
                decoder = _decoder(entry, name) if (name := _encoding(entry, block)) else None
            if text := line_ends.decode(decoder.decode(block) if decoder else block.decode()):
                yield text.removeprefix(mark)
                mark = ""
        yield line_ends.decode(decoder.decode(b"", final=True) if decoder else "", final=True)
    except UnicodeError as error:
        raise LitmineError(
            f"{entry.name} has bytes that do not fit its encoding; {REMEDY}."
        ) from error


def text_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError) as error:
        raise LitmineError(f"`{name}` is not a known encoding, such as utf-8 or gbk.") from error
    return name


def _decoder(entry: Entry, name: str) -> codecs.IncrementalDecoder:
    if name == "cp1252" and not entry.encoding:
        log.warning("%s was read as Windows-1252. If that is wrong, %s.", entry.name, REMEDY)
    elif not name.startswith("utf") and not entry.encoding:
        log.warning("%s was read as %s, which it declares.", entry.name, name)
    return codecs.getincrementaldecoder(name)("surrogateescape")


def _encoding(entry: Entry, data: bytes) -> str | None:
    """None if `data` is ASCII, which does not tell."""
    if entry.encoding:
        return entry.encoding
    if declared := _DECLARED.match(entry.head):
        return text_encoding(declared[1].decode())
    is_wide = b"\0" in entry.head[:2] or entry.head[:2] in (codecs.BOM_LE, codecs.BOM_BE)
    found = None if data.isascii() else _BEYOND_ASCII.search(data)
    if not (sample := entry.head if is_wide else found and found[0]):
        return None
    from charset_normalizer import from_bytes

    unmarked = "utf_16_le" if entry.head[0] else "utf_16_be"
    names = ["utf_32", "utf_16", unmarked] if is_wide else ["utf_8", "cp1252"]
    fitting = from_bytes(sample, cp_isolation=names, threshold=math.inf)
    # The first that fits is taken. Left to its own ranking, the library misreads short texts.
    return min((match.encoding for match in fitting), key=names.index, default="utf_8")

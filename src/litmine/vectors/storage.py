"""Vector files: word2vec's binary and text formats, and GloVe's text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.errors import LitmineError
from litmine.files.atomic import whole_file
from litmine.files.decoding import head_text, unchecked_lines
from litmine.files.unpacking import Entry, unpack

Matrix = NDArray[np.float32]
FLOAT = np.dtype("<f4")
BLOCK_BYTES = 1 << 22
LONGEST_KEY = 10_000
WIDEST_VECTOR = 100_000
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_HEADER = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]*\n")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+]?(nan|inf)", re.I)
_SEPARATOR = re.compile(r"[ \t]+")


class Vectors(NamedTuple):
    keys: list[str]
    matrix: Matrix


def key_of(term: str) -> str:
    """Keys end at a space, so a phrase's words are joined as word2vec's own tools join them."""
    return "_".join(term.split())


def save_vectors(target: Path, terms: Sequence[str], matrix: Matrix) -> None:
    with whole_file(target) as scratch, scratch.open("wb") as stream:
        stream.write(f"{len(terms)} {matrix.shape[1]}\n".encode())
        for term, vector in zip(terms, matrix.astype(FLOAT, copy=False), strict=True):
            stream.write(key_of(term).encode() + b" " + vector.tobytes() + b"\n")


def load_vectors(path: Path, wanted: Callable[[str], bool] = lambda key: True) -> Vectors:
    """Read the vectors whose keys are `wanted`. Of two with one key, the first counts."""
    if path.is_dir():
        raise LitmineError(f"{path} is a folder. Give the file of vectors in it.")
    for entry in unpack(path):
        if entry.name not in (str(path), "stdin"):
            break
        found: dict[str, Matrix] = {}
        for key, vector in _entries(entry, wanted):
            found.setdefault(key, vector)
        matrix = np.array(list(found.values()), np.float32, ndmin=2)[: len(found)]
        if not (finite := np.isfinite(matrix).all(axis=1)).all():
            key = list(found)[int(finite.argmin())]
            raise LitmineError(f"{path}: the vector of `{key}` is not finite. Train it again.")
        return Vectors(list(found), matrix)
    raise LitmineError(f"{path} is an archive. Unpack it, and give the one file of vectors.")


def _entries(entry: Entry, wanted: Callable[[str], bool]) -> Iterator[tuple[str, Matrix]]:
    if re.match(rb"\x80[\x02-\x05]", entry.head) or entry.head.startswith(FASTTEXT_MAGIC):
        raise LitmineError(
            f"{entry.name} is a saved model (a pickle, or fastText's), which is never loaded. "
            "Export its vectors, in gensim with `save_word2vec_format`."
        )
    head = head_text(entry)
    if not (header := _HEADER.match(head)):
        return _text_entries(entry, None, wanted)
    count, width = int(header[1]), int(header[2])
    if not 0 < width <= WIDEST_VECTOR:
        raise LitmineError(f"{entry.name} claims {width:,} dimensions. Check its first line.")
    values = _fields(head[header.end() :].lstrip("\n").partition("\n")[0])[1:]
    if _trailing_numbers(values[:-1] or values) >= max(1, min(width - 1, 3)):
        return _text_entries(entry, (count, width), wanted)
    entry.stream.readline()
    return _binary_entries(entry.stream, entry.name, count, width, wanted)


def _binary_entries(
    stream: IO[bytes], name: str, count: int, width: int, wanted: Callable[[str], bool]
) -> Iterator[tuple[str, Matrix]]:
    data, at, size = b"", 0, width * FLOAT.itemsize
    for number in range(count):
        if len(data) - at <= LONGEST_KEY + size:
            data, at = data[at:] + stream.read(BLOCK_BYTES), 0
        space = data.find(b" ", at, at + LONGEST_KEY)
        # An empty key before another space is a key that is a space.
        space += data[at : space + 2].lstrip(b"\n") == b"  "
        if space < 0 or space + 1 + size > len(data):
            raise _truncated(name, number, count)
        # Writers differ on the newline after a vector, and word2vec cuts long keys mid-character.
        key = data[at:space].lstrip(b"\n").decode(errors="replace")
        at = space + 1 + size
        if wanted(key):
            yield key, np.frombuffer(data[space + 1 : at], FLOAT)
    if (data[at:] + stream.read(BLOCK_BYTES)).strip():
        raise LitmineError(
            f"{name} goes on after its {count:,} vectors: its first line is wrong, or a key holds "
            "a space, which the binary format cannot. Export it as text."
        )


def _text_entries(
    entry: Entry, shape: tuple[int, int] | None, wanted: Callable[[str], bool]
) -> Iterator[tuple[str, Matrix]]:
    rows: Iterable[tuple[int, list[str]]] = (
        (number, _fields(line))
        for number, line in enumerate(unchecked_lines(entry), start=1)
        if line.strip()
    )
    first = next(iter(rows), (1, [""]))
    width = shape[1] if shape else _trailing_numbers(first[1][1:])
    if not width:
        raise LitmineError(
            f"{entry.name} is not a file of vectors: it starts with neither a count and a "
            "dimension, nor a word and numbers with decimal points."
        )
    count = 0
    for number, fields in rows if shape else chain([first], rows):
        count += 1
        key = " ".join(fields[:-width]).encode(errors="replace").decode()
        try:
            if not key or _is_overlong(fields, width):
                raise ValueError
            if wanted(key):
                yield key, np.array(fields[-width:], np.float32)
        except ValueError as error:
            raise LitmineError(
                f"{entry.name}, line {number} is not a word and {width} numbers: the file is "
                "truncated or damaged. Fetch it again."
            ) from error
    if shape and count != shape[0]:
        raise _truncated(entry.name, count, shape[0])


def _fields(line: str) -> list[str]:
    """Only spaces and tabs separate: a key may hold a no-break space, or be a plain one."""
    fields = _SEPARATOR.split(line.strip(" \t\r\n"))
    is_blank_key = line[:2] in ("  ", " \t", "\t ") and _NUMBER.fullmatch(fields[0])
    return [line[0], *fields] if is_blank_key else fields


def _is_overlong(fields: list[str], width: int) -> bool:
    """A key may hold spaces and end in a whole number, as `type 2` does, but not in a value."""
    last = fields[-width - 1]
    return len(fields) > width + 1 and "." in last and bool(_NUMBER.fullmatch(last))


def _trailing_numbers(fields: list[str]) -> int:
    return next(
        (n for n, f in enumerate(reversed(fields)) if not _NUMBER.fullmatch(f)), len(fields)
    )


def _truncated(name: str, found: int, promised: int) -> LitmineError:
    return LitmineError(
        f"{name} holds {found:,} of the {promised:,} vectors that it promises: it is truncated or "
        "damaged. Fetch it again."
    )

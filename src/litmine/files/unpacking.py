"""Opening every file under a path, through folders, compression and archives."""

import bz2
import gzip
import io
import lzma
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from litmine.errors import LitmineError
from litmine.files import limits

STANDARD_INPUT = Path("-")
HEAD_BYTES = 1 << 16
SYSTEM_FILES = {"__MACOSX", "Thumbs.db", "desktop.ini"}
OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
DECOMPRESSORS: dict[tuple[bytes, ...], Callable[[IO[bytes]], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    (b"\xfd7zXZ\x00",): lzma.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
}
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
DAMAGE = (EOFError, OSError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Entry:
    """An open file. `stream` starts at its first byte; `head` is a copy of its first bytes."""

    name: str
    head: bytes
    stream: IO[bytes]


def unpack(path: Path, skip: Callable[[str], bool] = lambda name: False) -> Iterator[Entry]:
    """Yield the plain files under `path`, less hidden ones and those whose base name is `skip`ped.

    Read each entry before asking for the next. Nothing is extracted to disk by its name.
    """

    def wanted(name: str) -> bool:
        parts = [part for part in PurePosixPath(name).parts if part != ".."] or ["."]
        is_hidden = any(part.startswith(".") or part in SYSTEM_FILES for part in parts)
        return not is_hidden and not skip(parts[-1])

    if path == STANDARD_INPUT:
        yield from _entries("stdin", sys.stdin.buffer, wanted, Counter(), 0)
        return
    for file in files_under(path, wanted):
        try:
            stream = file.open("rb")
        except OSError as error:
            raise LitmineError(f"Cannot open {file}: {error.strerror}. Check the path.") from error
        with stream:
            yield from _entries(str(file), stream, wanted, Counter(), 0)


def files_under(
    path: Path,
    wanted: Callable[[str], bool] = lambda name: not name.startswith("."),
    inside: tuple[Path, ...] = (),
) -> Iterator[Path]:
    """A file itself, or a folder's files in name order. A link back to a parent is not followed."""
    if not path.is_dir():
        yield path
    elif (folder := path.resolve()) not in inside:
        for child in sorted(path.iterdir()):
            if wanted(child.name):
                yield from files_under(child, wanted, (*inside, folder))


def _entries(
    name: str, source: IO[bytes], wanted: Callable[[str], bool], read: Counter[int], depth: int
) -> Iterator[Entry]:
    """`read` counts the bytes that one file on disk has given at each depth of packing."""
    if depth > limits.DEEPEST_PACKING:
        raise LitmineError(
            f"{name} is packed over {limits.DEEPEST_PACKING} levels deep. Unpack it first."
        )

    def counted(size: int) -> bytes:
        with _naming_damage(name):
            data = source.read(size)
        read[depth] += len(data)
        limits.check_expansion(read[0], read[depth], name)
        return data

    head = counted(HEAD_BYTES)
    stream = io.BufferedReader(_Rewound(head, counted), HEAD_BYTES)
    for magic, decompress in DECOMPRESSORS.items():
        if head.startswith(magic):
            yield from _entries(name, decompress(stream), wanted, read, depth + 1)
            return
    if head[257:263] in (b"ustar\x00", b"ustar ") and b"\x00" in head[:257]:
        members = _tar_members(name, stream)
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        members = _zip_members(name, stream)
    else:
        yield Entry(name, head, stream)
        return
    for member, content in members:
        if wanted(member):
            yield from _entries(f"{name}/{member}", content, wanted, read, depth + 1)


def _tar_members(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with _naming_damage(name), tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content
        # tarfile takes an early end for the proper one, which is two blocks of zeros.
        if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
            raise EOFError("no end-of-archive marker")
        # Reading on makes the decompressor check its own trailer.
        while stream.read(HEAD_BYTES):
            pass


def _zip_members(name: str, stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    # A zip file's index is at its end, so it cannot be read as a stream.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        with _naming_damage(name), zipfile.ZipFile(copy) as archive:
            if OFFICE_PARTS & set(archive.namelist()):
                raise LitmineError(f"{name} is an office document. Save it as CSV or plain text.")
            for member in archive.infolist():
                if member.flag_bits & 1:
                    raise LitmineError(f"{name} is encrypted. Unpack it first.")
                if member.compress_type not in ZIP_METHODS:
                    raise LitmineError(f"{name} uses a rare compression. Unpack it first.")
                if not member.is_dir():
                    yield member.filename, archive.open(member)


@contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise LitmineError(f"{name} is truncated or damaged ({error}). Fetch it again.") from error


class _Rewound(io.RawIOBase):
    """A stream with the bytes already read from it put back in front."""

    def __init__(self, head: bytes, read_rest: Callable[[int], bytes]) -> None:
        self._head, self._read_rest = io.BytesIO(head), read_rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._read_rest(len(buffer))
        buffer[: len(data)] = data
        return len(data)

"""Opening every file under a path, through folders, compression and archives."""

import io
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from litmine.errors import LitmineError, NotDocumentsError
from litmine.files import limits
from litmine.files.workbooks import sheet_texts

STANDARD_INPUT = Path("-")
HEAD_BYTES = 1 << 16
SYSTEM_FILES = {"__MACOSX", "Thumbs.db", "desktop.ini"}
OFFICE_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
WORD_PARTS = re.compile(r"word/(document\d?|footnotes|endnotes)\.xml")
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_CONTROL_BYTE = re.compile(rb"[\0-\x08]")
Members = Iterator[tuple[str, IO[bytes]]]


@dataclass(frozen=True)
class Entry:
    """An open file. `stream` starts at its first byte; `head` is a copy of its first bytes."""

    name: str
    head: bytes
    stream: IO[bytes]
    encoding: str | None = None
    is_sheet: bool = False


def unpack(
    path: Path,
    skip: Callable[[str], bool] = lambda name: False,
    on_fault: Callable[[LitmineError], None] | None = None,
) -> Iterator[Entry]:
    """Yield the plain files under `path`, less hidden ones and those whose base name is `skip`ped.

    Read each entry before asking for the next. Nothing is extracted to disk by its name. A workbook
    gives a table for each sheet, and a Word file the XML of its text. A file that cannot be opened
    is an error, unless `on_fault` takes it.
    """

    def wanted(name: str) -> bool:
        parts = [part for part in PurePosixPath(name).parts if part != ".."] or ["."]
        is_hidden = any(part.startswith((".", "~$")) or part in SYSTEM_FILES for part in parts)
        return not is_hidden and not skip(parts[-1])

    if path == STANDARD_INPUT:
        yield from _Unpacker(wanted, on_fault).entries("stdin", sys.stdin.buffer)
        return
    for file in files_under(path, wanted):
        unpacker = _Unpacker(wanted, on_fault)
        with unpacker.handling_faults():
            try:
                stream = file.open("rb")
            except OSError as error:
                raise LitmineError(
                    f"Cannot open {file}: {error.strerror}. Check the path."
                ) from error
            with stream:
                yield from unpacker.entries(str(file), stream)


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


@contextmanager
def seekable_copy(stream: IO[bytes]) -> Iterator[tuple[IO[bytes], int]]:
    """A temporary copy and its size, for formats whose index is at their end."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        size = copy.tell()
        copy.seek(0)
        yield copy, size


class _Unpacker:
    """Opens one file on disk, and counts the bytes that it gives at each depth of packing."""

    def __init__(
        self, wanted: Callable[[str], bool], on_fault: Callable[[LitmineError], None] | None
    ) -> None:
        self._wanted, self._on_fault = wanted, on_fault
        self._read: Counter[int] = Counter()

    @contextmanager
    def handling_faults(self, kind: type[LitmineError] = LitmineError) -> Iterator[None]:
        try:
            yield
        except kind as error:
            if self._on_fault is None:
                raise
            self._on_fault(error)

    def entries(self, name: str, source: IO[bytes], depth: int = 0) -> Iterator[Entry]:
        head, stream = self._counted(name, source, depth)
        if head[257:263] in (b"ustar\x00", b"ustar ") and b"\x00" in head[:257]:
            yield from self._member_entries(name, _tar_members(name, stream), depth)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from self._zip_entries(name, stream, depth)
        elif (unpacked := _decompressed(head, stream)) is not stream:
            yield from self.entries(name, unpacked, depth + 1)
        else:
            yield Entry(name, head, stream)

    def _counted(self, name: str, source: IO[bytes], depth: int) -> tuple[bytes, IO[bytes]]:
        if depth > limits.DEEPEST_PACKING:
            raise LitmineError(
                f"{name} is packed over {limits.DEEPEST_PACKING} levels deep. Unpack it first."
            )

        def counted(size: int) -> bytes:
            with _naming_damage(name):
                data = source.read(size)
            self._read[depth] += len(data)
            limits.check_expansion(self._read[0], self._read[depth], name)
            return data

        head = counted(HEAD_BYTES)
        return head, io.BufferedReader(_Rewound(head, counted), HEAD_BYTES)

    def _member_entries(self, name: str, members: Members, depth: int) -> Iterator[Entry]:
        for member, content in members:
            if self._wanted(member):
                with self.handling_faults(NotDocumentsError):
                    yield from self.entries(f"{name}/{member}", content, depth + 1)

    def _zip_entries(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Entry]:
        with seekable_copy(stream) as (copy, _):
            with _naming_damage(name):
                archive = zipfile.ZipFile(copy)
            parts, members = set(archive.namelist()), _zip_members(name, archive)
            if not OFFICE_PARTS & parts:
                yield from self._member_entries(name, members, depth)
                return
            is_word = any(map(WORD_PARTS.fullmatch, parts))
            if not is_word and "xl/workbook.xml" not in parts:
                raise NotDocumentsError(
                    f"{name} is an office document of another kind. Save it as DOCX or XLSX."
                )
            with tempfile.TemporaryFile() as kept:
                # Reading every part holds it to the limits before a library sees it.
                for member, content in sorted(members, key=lambda member: member[0]):
                    part = self._counted(name, content, depth + 1)[1]
                    while block := part.read(HEAD_BYTES):
                        kept.write(block if WORD_PARTS.fullmatch(member) else b"")
                if is_word:
                    yield _entry_of(name, kept)
                    return
            for title, text in sheet_texts(name, copy):
                yield _entry_of(f"{name}/{title}", text, is_sheet=True)


def _entry_of(name: str, file: IO[bytes], is_sheet: bool = False) -> Entry:
    file.seek(0)
    head = file.read(HEAD_BYTES)
    file.seek(0)
    return Entry(name, head, file, "utf-8", is_sheet)


def _decompressed(head: bytes, stream: IO[bytes]) -> IO[bytes]:
    # Text holds no such bytes, and so need not wait for the library to load.
    if not _CONTROL_BYTE.search(head, 0, 200):
        return stream
    from xopen import xopen

    return xopen(stream, "rb", threads=0)


def _tar_members(name: str, stream: IO[bytes]) -> Members:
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


def _zip_members(name: str, archive: zipfile.ZipFile) -> Members:
    with _naming_damage(name):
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
    except LitmineError:
        raise
    except Exception as error:  # Each decompressor has an error of its own.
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

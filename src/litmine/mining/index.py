"""Which terms each document holds, and the reverse: an SQLite file for each shard."""

import json
import sqlite3
import weakref
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from litmine.corpus.documents import Document
from litmine.errors import LitmineError
from litmine.files.atomic import whole_file
from litmine.mining.occurrences import Numbers, Occurrences

STORED = np.dtype("<u4")
SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE document (number INTEGER PRIMARY KEY, id TEXT, passages BLOB);
CREATE TABLE document_terms (number INTEGER PRIMARY KEY, terms BLOB);
CREATE TABLE term_documents (term INTEGER PRIMARY KEY, documents BLOB);
CREATE TABLE years (years BLOB);
"""


def write_index(target: Path, documents: Iterable[tuple[Document, set[int]]]) -> int:
    """Store documents with the numbers of their terms, and return how many there were."""
    postings: dict[int, array[int]] = defaultdict(lambda: array("I"))
    count, years = 0, []
    with (
        _naming_damage(target),
        whole_file(target) as scratch,
        closing(sqlite3.connect(scratch)) as database,
    ):
        database.executescript(SCHEMA)
        for document, terms in documents:
            passages = zlib.compress(json.dumps(document.passages).encode(), 1)
            database.execute(
                "INSERT INTO document VALUES (?, ?, ?)", (count, document.id, passages)
            )
            database.execute(
                "INSERT INTO document_terms VALUES (?, ?)", (count, _blob(sorted(terms)))
            )
            for term in terms:
                postings[term].append(count)
            count += 1
            years.append(document.year or 0)
        database.execute("INSERT INTO years VALUES (?)", (_blob(years),))
        rows = ((term, _blob(postings[term])) for term in sorted(postings))
        database.executemany("INSERT INTO term_documents VALUES (?, ?)", rows)
        database.commit()
    return count


class Index:
    """Documents were dealt to shards in turn, so their numbers here are in corpus order."""

    def __init__(self, shards: Sequence[Path]) -> None:
        self._shards = shards
        self._open: dict[int, sqlite3.Connection] = {}

    def documents_with(self, terms: Iterable[int]) -> Numbers:
        wanted, found = list(terms), [np.empty(0, np.int64)]
        for shard in range(len(self._shards)):
            rows = self._select(shard, "documents FROM term_documents WHERE term", wanted)
            found += [_numbers(blob) * len(self._shards) + shard for (blob,) in rows]
        return np.unique(np.concatenate(found))

    def term_counts(self, documents: Numbers, terms: int) -> Numbers:
        """For each of the lexicon's `terms`, how many of `documents` hold it."""
        counts = np.zeros(terms, np.int64)
        own, shards = np.divmod(documents, len(self._shards))
        for shard in np.unique(shards).tolist():
            wanted = own[shards == shard].tolist()
            rows = self._select(shard, "terms FROM document_terms WHERE number", wanted)
            counts += np.bincount(_numbers(b"".join(blob for (blob,) in rows)), minlength=terms)
        return counts

    def document(self, number: int) -> Document:
        own, shard = divmod(int(number), len(self._shards))
        [(name, passages)] = self._run(shard, "id, passages FROM document WHERE number = ?", own)
        return Document(name, tuple(json.loads(zlib.decompress(passages))))

    def years(self) -> Numbers:
        """Each document's, or 0. A folder that was mined before years were kept has none."""
        years = np.zeros(self._size(), np.int64)
        for shard in range(len(self._shards)):
            if self._run(shard, "1 FROM sqlite_master WHERE name = 'years'"):
                own = _numbers(self._run(shard, "years FROM years")[0][0])
                years[shard :: len(self._shards)][: len(own)] = own
        return years

    def occurrences(self, terms: Sequence[int]) -> Occurrences:
        """Of `terms`, in their order."""
        shards = len(self._shards)
        stored = [
            dict(self._run(at, "term, documents FROM term_documents")) for at in range(shards)
        ]
        blobs = [own.get(term, b"") for term in terms for own in stored]
        counts = np.fromiter(map(len, blobs), np.int64) // STORED.itemsize
        documents = _numbers(b"".join(blobs))
        documents *= shards
        documents += np.repeat(np.tile(np.arange(shards, dtype=np.int16), len(terms)), counts)
        return Occurrences(documents, counts.reshape(-1, shards).sum(axis=1), self._size())

    def _size(self) -> int:
        shards = range(len(self._shards))
        last = max(self._run(at, "max(number) FROM document")[0][0] or 0 for at in shards)
        return int(last + 1) * len(shards)

    def check(self) -> None:
        """Raise if a shard has been emptied or cut short."""
        self.documents_with([0])

    def _select(self, shard: int, query: str, keys: list[int]) -> list[Any]:
        return self._run(shard, f"{query} IN (SELECT value FROM json_each(?))", json.dumps(keys))

    def _run(self, shard: int, query: str, *values: object) -> list[Any]:
        path = self._shards[shard]
        with _naming_damage(path):
            if shard not in self._open:
                address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
                self._open[shard] = sqlite3.connect(address, uri=True, check_same_thread=False)
                weakref.finalize(self, self._open[shard].close)
            return self._open[shard].execute(f"SELECT {query}", values).fetchall()


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise LitmineError(f"{path} cannot be used ({error}). Run `litmine mine` again.") from error


def _blob(numbers: Sequence[int]) -> bytes:
    return np.array(numbers, STORED).tobytes()


def _numbers(blob: bytes) -> Numbers:
    return np.frombuffer(blob, STORED).astype(np.int64)

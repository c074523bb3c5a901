"""A corpus on disk: Parquet shards with a row a document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from litmine.corpus.documents import Document, Reading
from litmine.corpus.readers import read_documents
from litmine.errors import LitmineError
from litmine.files.atomic import whole_file, write_json
from litmine.files.datasets import dataset_paths

SCHEMA = pa.schema([("id", pa.string()), ("passages", pa.list_(pa.string())), ("year", pa.int16())])
# Row groups are the unit of reading, so their size bounds every stage's memory.
ROW_GROUP_CHARACTERS = 2_000_000


class ShardWriter:
    def __init__(self, writer: pq.ParquetWriter) -> None:
        self._writer = writer
        self._documents: list[Document] = []
        self._characters = 0

    def add(self, document: Document) -> None:
        self._documents.append(document)
        self._characters += sum(map(len, document.passages))
        if self._characters >= ROW_GROUP_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        if self._documents:
            columns = [[getattr(d, name) for d in self._documents] for name in SCHEMA.names]
            self._writer.write_table(pa.table(columns, schema=SCHEMA))
        self._documents, self._characters = [], 0


@contextmanager
def shard_writer(target: Path) -> Iterator[ShardWriter]:
    with (
        whole_file(target) as scratch,
        pq.ParquetWriter(scratch, SCHEMA, compression="zstd") as parquet,
    ):
        writer = ShardWriter(parquet)
        yield writer
        writer.flush()


def write_shards(documents: Iterable[Document], targets: list[Path]) -> None:
    """Deal the documents out in turn."""
    with ExitStack() as stack:
        writers = [stack.enter_context(shard_writer(target)) for target in targets]
        for index, document in enumerate(documents):
            writers[index % len(writers)].add(document)


def count_row_groups(shard: Path) -> int:
    return int(pq.read_metadata(shard).num_row_groups)


def read_row_group(shard: Path, group: int) -> list[Document]:
    rows = pq.ParquetFile(shard).read_row_group(group, use_threads=False).to_pylist()
    return [Document(row["id"], tuple(row["passages"]), row.get("year")) for row in rows]


def read_shard(shard: Path) -> Iterator[Document]:
    for group in range(count_row_groups(shard)):
        yield from read_row_group(shard, group)


def shard_passages(shard: Path) -> Iterator[str]:
    for document in read_shard(shard):
        yield from document.passages


def ingest_corpus(
    corpus: str,
    dataset: Path,
    shards: list[Path],
    summary: Path,
    reading: Reading | None = None,
    exclude: str | None = None,
) -> None:
    """Leave out the documents in which the pattern `exclude` matches, in any case."""
    paths = dataset_paths(dataset)
    summary.parent.mkdir(parents=True, exist_ok=True)
    documents = read_documents(paths, reading, scratch=summary.parent)
    totals = Counter(documents=0, words=0, excluded=0)

    def kept() -> Iterator[Document]:
        for document in documents:
            if exclude and re.search(exclude, document.text, re.I):
                totals.update(excluded=1)
            else:
                totals.update(documents=1, words=len(document.text.split()))
                yield document
        if not totals["words"]:
            raise LitmineError(f"The corpus {corpus} holds no text. Check {paths[0]}.")

    write_shards(kept(), shards)
    write_json(summary, {"name": corpus, **totals, "skipped": documents.skipped})

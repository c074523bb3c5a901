"""A corpus on disk: Parquet shards with a row a document."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from litmine.corpus.documents import Document
from litmine.files.atomic import whole_file

SCHEMA = pa.schema([("id", pa.string()), ("passages", pa.list_(pa.string()))])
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
            columns = [[d.id for d in self._documents], [d.passages for d in self._documents]]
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
    return [Document(row["id"], tuple(row["passages"])) for row in rows]


def read_shard(shard: Path) -> Iterator[Document]:
    for group in range(count_row_groups(shard)):
        yield from read_row_group(shard, group)


def shard_passages(shard: Path) -> Iterator[str]:
    for document in read_shard(shard):
        yield from document.passages

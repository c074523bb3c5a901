"""Tables in Parquet, as lists of rows."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from litmine.files.atomic import whole_file


def write_table(target: Path, table: pa.Table) -> None:
    with whole_file(target) as scratch:
        pq.write_table(table, scratch, compression="zstd")


def write_rows(target: Path, rows: Iterable[Mapping[str, Any]], schema: pa.Schema) -> None:
    write_table(target, pa.Table.from_pylist(list(rows), schema=schema))


def read_rows(source: Path) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = pq.ParquetFile(source).read().to_pylist()
    return rows

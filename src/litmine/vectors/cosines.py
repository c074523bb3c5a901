"""Many scoring jobs' cosines in one file.

The file names pairs by their row in the benchmark, so it holds none of the benchmark's content.
"""

from pathlib import Path

import pyarrow as pa

from litmine.files.atomic import read_json
from litmine.files.columns import write_rows

SYSTEM = [
    ("model", pa.string()),
    ("context", pa.string()),
    ("n", pa.int32()),
    ("layer", pa.int32()),
]
SCHEMA = pa.schema(
    [
        ("benchmark", pa.string()),
        *SYSTEM,
        ("rows", pa.list_(pa.int32())),
        ("one_piece", pa.list_(pa.bool_())),
        ("cosines", pa.list_(pa.float32())),
    ]
)


def collect_cosines(scores: list[Path], coverage: Path, cosines: Path) -> None:
    one_piece = {
        name: [pair["one_piece"] for pair in covered["pairs"]]
        for name, covered in read_json(coverage).items()
    }
    rows = (
        score | {"one_piece": one_piece[score["benchmark"]]} for score in map(read_json, scores)
    )
    write_rows(cosines, rows, SCHEMA)

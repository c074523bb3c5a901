"""Many scoring jobs' cosines in one file, and the correlations that follow from it.

The file names pairs by their row in the benchmark, so it holds none of the benchmark's content.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa

from litmine.files.atomic import read_json, write_json
from litmine.files.columns import read_rows, write_rows
from litmine.stats.correlation import spearman
from litmine.vectors.benchmarks import load_benchmark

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


def summarise_cosines(cosines: Path, benchmarks: list[Path], summary: Path) -> None:
    """Write rho for each system and benchmark: on all pairs, on S pairs and on M pairs."""
    ratings = {
        read_json(record)["name"]: np.array([pair.rating for pair in load_benchmark(record)])
        for record in benchmarks
    }
    results = []
    for row in read_rows(cosines):
        rated, one_piece = ratings[row["benchmark"]], np.array(row["one_piece"])
        values = np.array([row["cosines"], rated[row["rows"]]], dtype=float)
        results.append(
            {key: row[key] for key in ("benchmark", *dict(SYSTEM))}
            | {
                "all": spearman(*values),
                "S": spearman(*values[:, one_piece]),
                "M": spearman(*values[:, ~one_piece]),
                "pairs_total": len(rated),
                "pairs_covered": len(one_piece),
                "pairs_scored": int(np.isfinite(values[0]).sum()),
                "pairs_one_piece": int(one_piece.sum()),
            }
        )
    write_json(summary, results)

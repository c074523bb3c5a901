"""Scoring one set of vectors on one benchmark. Hundreds of jobs run this: import little."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from litmine.files.atomic import read_json, write_json
from litmine.stats.correlation import spearman
from litmine.vectors.similarity import Vector, cosine


def covered_words(coverage: Path) -> list[str]:
    pairs = [pair for benchmark in read_json(coverage).values() for pair in benchmark["pairs"]]
    return sorted({pair[side] for pair in pairs for side in ("first", "second")})


def score_layer(
    means: Path,
    layout: Path,
    coverage: Path,
    score: Path,
    model: str,
    context: str,
    n: int,
    layer: int,
    benchmark: str,
) -> None:
    axes = read_json(layout)
    matrix = np.load(means, mmap_mode="r")[axes["sizes"].index(n), layer]
    vectors = dict(zip(axes["words"], np.array(matrix), strict=True))
    system = {"model": model, "context": context, "n": n, "layer": layer}
    write_score(vectors, coverage, benchmark, system, score)


def write_score(
    vectors: Mapping[str, Vector],
    coverage: Path,
    benchmark: str,
    system: Mapping[str, Any],
    score: Path,
) -> None:
    """Write rho, on all covered pairs and on the one-piece split, and each pair's cosine."""
    covered = read_json(coverage)[benchmark]
    pairs = covered["pairs"]
    cosines = [cosine(vectors.get(pair["first"]), vectors.get(pair["second"])) for pair in pairs]
    values = np.array([cosines, [pair["rating"] for pair in pairs]], dtype=float)
    one_piece = np.array([pair["one_piece"] for pair in pairs])
    result = {
        "benchmark": benchmark,
        **system,
        "rho": spearman(*values),
        "rho_one_piece": spearman(*values[:, one_piece]),
        "rho_multi_piece": spearman(*values[:, ~one_piece]),
        "pairs_scored": len(cosines) - cosines.count(None),
        "pairs_total": covered["total"],
        "rows": [pair["row"] for pair in pairs],
        "cosines": cosines,
    }
    write_json(score, result, indent=None)

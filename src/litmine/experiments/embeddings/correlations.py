"""Each system's cosines in one file, and the correlations that follow, with their resamples.

The file names pairs by their row in the benchmark, so it holds none of the benchmark's content.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa

from litmine.experiments.embeddings.pairs import load_benchmark
from litmine.files.atomic import read_json, write_json
from litmine.files.parquet import read_rows, write_rows
from litmine.stats.bootstrap import Draws, interval_of, resample_weights
from litmine.stats.correlation import weighted_spearman
from litmine.stats.folds import FOLDS, cross_validated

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
Subset = Literal["all", "S", "M"]
SUBSETS: tuple[Subset, ...] = ("all", "S", "M")


def collect_cosines(scores: list[Path], coverage: Path, cosines: Path) -> None:
    one_piece = {
        name: [pair["one_piece"] for pair in covered["pairs"]]
        for name, covered in read_json(coverage).items()
    }
    rows = (
        score | {"one_piece": one_piece[score["benchmark"]]} for score in map(read_json, scores)
    )
    write_rows(cosines, rows, SCHEMA)


class System(NamedTuple):
    """BERT from n contexts of a kind, with all its layers; or static vectors, with one."""

    model: str
    context: str | None = None
    n: int | None = None


class Correlations:
    """All systems share each benchmark's resamples, so their draws can be subtracted."""

    def __init__(
        self, cosines: Iterable[Path], benchmarks: list[Path], spreads: Iterable[Path]
    ) -> None:
        self._ratings = {
            read_json(record)["name"]: np.array([pair.rating for pair in load_benchmark(record)])
            for record in benchmarks
        }
        self.benchmarks = list(self._ratings)
        self._layers: dict[tuple[str, System], dict[int, Any]] = {}
        for row in (row for path in cosines for row in read_rows(path)):
            self._layers.setdefault(_key(row), {})[row["layer"] or 0] = row
        self._spreads = {
            (*_key(row), row["layer"]): row for path in spreads for row in read_json(path)
        }
        self.systems = list(dict.fromkeys(system for _, system in self._layers))
        self._weights: dict[str, Draws] = {}
        self._draws: dict[tuple[str, System, Subset], Draws] = {}

    def draws(self, benchmark: str, system: System, subset: Subset = "all") -> Draws:
        """rho by layer and resample."""
        key = (benchmark, system, subset)
        if key not in self._draws:
            cosines, ratings = self._pairs(*key)
            if benchmark not in self._weights:
                seed = self.benchmarks.index(benchmark)
                self._weights[benchmark] = resample_weights(len(ratings), seed)
            weights = self._weights[benchmark]
            self._draws[key] = np.array([weighted_spearman(c, ratings, weights) for c in cosines])
        return self._draws[key]

    def seed_deviation(self, benchmark: str, system: System, layer: int, subset: Subset) -> Any:
        return self._spreads.get((benchmark, system, layer), {}).get(subset)

    def summary(self, subsets: Iterable[Subset], sizes: list[int]) -> Iterator[dict[str, Any]]:
        for subset in subsets:
            for (benchmark, system), layers in self._layers.items():
                if system.n and system.n not in sizes:
                    continue
                draws = self.draws(benchmark, system, subset)
                cosines, ratings = self._pairs(benchmark, system, subset)
                result = {"benchmark": benchmark, **system._asdict(), "subset": subset} | {
                    "best": interval_of(np.fmax.reduce(draws)),
                    "pairs_total": len(self._ratings[benchmark]),
                    "pairs_covered": len(layers[0]["rows"]),
                    "pairs_scored": int(np.isfinite(cosines[0]).sum()),
                }
                if system.n and result["best"]:
                    layer = int(np.nanargmax(draws[:, 0]))
                    folds = np.random.default_rng(0).permutation(len(ratings)) % FOLDS
                    result |= {
                        "layers": list(map(interval_of, draws)),
                        "layer": layer,
                        "cross_validated": cross_validated(cosines, ratings, folds),
                        "seed_deviation": self.seed_deviation(benchmark, system, layer, subset),
                    }
                yield result

    def _pairs(self, benchmark: str, system: System, subset: Subset) -> tuple[Draws, Draws]:
        """Cosines by layer and pair, which are NaN outside the subset, and the ratings."""
        layers = self._layers[benchmark, system]
        cosines = np.array([layers[layer]["cosines"] for layer in sorted(layers)], dtype=float)
        if subset != "all":
            cosines[:, np.array(layers[0]["one_piece"]) != (subset == "S")] = np.nan
        return cosines, self._ratings[benchmark][layers[0]["rows"]]


def summarise_cosines(
    cosines: list[Path],
    benchmarks: list[Path],
    spreads: list[Path],
    summary: Path,
    topic: str,
    sizes: list[int],
) -> None:
    subsets = SUBSETS[1:] if topic == "split" else SUBSETS[:1]
    results = Correlations(cosines, benchmarks, spreads).summary(subsets, sizes)
    write_json(summary, list(results), indent=None)


def _key(row: dict[str, Any]) -> tuple[str, System]:
    return row["benchmark"], System(row["model"], row["context"], row["n"])

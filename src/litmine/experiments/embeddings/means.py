"""Each word's mean vector from the extraction's sums, and how far another seed would move rho.

A new seed draws each word's contexts afresh. The difference between a sample's two halves is such
a draw's error, to scale. Adding it to each word's vector with a random sign therefore imitates
other seeds at no further cost in BERT (balanced repeated replication; McCarthy 1969).
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.experiments.embeddings.scoring import covered_words
from litmine.files.atomic import read_json, whole_file, write_json
from litmine.stats.correlation import spearman

REPLICATES = 40


def write_means(
    sums: list[Path], coverage: Path, means: Path, layout: Path, sizes: list[int]
) -> None:
    totals, counts = (halves.sum(axis=0) for halves in sample_sums(sums))
    totals = np.ascontiguousarray(totals)
    totals /= np.maximum(counts, 1)[:, None, :, None]
    with whole_file(means) as scratch:
        np.save(scratch, totals)
    write_json(layout, {"sizes": sizes, "words": covered_words(coverage)}, indent=None)


def sample_sums(sums: list[Path]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Sums by half, n, layer and word, and counts by half, n and word, over all shards."""
    totals, counts = np.zeros((), np.float32), np.zeros((), np.float32)
    for path in sums:
        with np.load(path) as shard:
            totals, counts = totals + shard["sums"], counts + shard["counts"].astype(np.float32)
    # Samples nest, so the sample of a size is its own band and all before it.
    return totals.cumsum(axis=1, out=totals), counts.cumsum(axis=1)


def write_spread(
    sums: list[Path],
    eligible: Path,
    words: Path,
    coverage: Path,
    spread: Path,
    model: str,
    context: str,
    sizes: list[int],
) -> None:
    """Write rho's standard deviation for each n, layer and benchmark. One context has no halves."""
    covered, names = covered_words(coverage), read_json(words)
    held = np.bincount(np.load(eligible)["word"], minlength=len(names))
    available = held[np.isin(names, covered)]
    totals, counts = sample_sums(sums)
    signs = np.random.default_rng(0).integers(2, size=(REPLICATES, len(covered)))
    rows, benchmarks = {word: row for row, word in enumerate(covered)}, read_json(coverage)
    results = []
    for band, n in enumerate(sizes):
        for layer in range(totals.shape[2] if n > 1 else 0):
            vectors = _either_way(totals[:, band, layer], counts[:, band], available)
            system = {"model": model, "context": context, "n": n, "layer": layer}
            results += [
                {"benchmark": name, **system, **_deviations(vectors, signs, rows, each["pairs"])}
                for name, each in benchmarks.items()
            ]
    write_json(spread, results, indent=None)


def _either_way(
    totals: NDArray[np.float32], counts: NDArray[np.float32], available: NDArray[np.int64]
) -> NDArray[np.float32]:
    """Each word's unit vector with its error added, and with it taken away."""
    drawn = np.maximum(counts.sum(axis=0), 1)
    halves = totals / np.maximum(counts, 1)[:, :, None]
    # A word that uses all its contexts is the same under any seed.
    scale = np.sqrt(counts.prod(axis=0) * (1 - drawn / available)) / drawn
    mean = totals.sum(axis=0) / drawn[:, None]
    error = (halves[0] - halves[1]) * scale[:, None].astype(np.float32)
    vectors: NDArray[np.float32] = np.stack([mean + error, mean - error])
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True) + 1e-12
    return vectors


def _deviations(
    vectors: NDArray[np.float32], signs: NDArray[np.int64], rows: dict[str, int], pairs: list[Any]
) -> dict[str, float | None]:
    first, second = (np.array([rows[pair[side]] for pair in pairs]) for side in ("first", "second"))
    ratings, one_piece = (
        np.array([pair[key] for pair in pairs]) for key in ("rating", "one_piece")
    )
    products = np.einsum("apd,bpd->abp", vectors[:, first], vectors[:, second])
    cosines = products[signs[:, first], signs[:, second], np.arange(len(pairs))]
    deviations: dict[str, float | None] = {}
    for subset, mask in (("all", slice(None)), ("S", one_piece), ("M", ~one_piece)):
        rhos = np.array([spearman(each[mask], ratings[mask]) for each in cosines], float)
        deviations[subset] = round(float(rhos.std(ddof=1)), 5) if np.isfinite(rhos).all() else None
    return deviations

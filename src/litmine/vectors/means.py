"""Turning the extraction shards' sums into one mean vector for each n, layer and word."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litmine.files.atomic import whole_file, write_json
from litmine.vectors.scoring import covered_words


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

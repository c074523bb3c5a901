"""Word vectors from every layer of an encoder (Bommasani et al. 2020), as running sums.

Each distinct context is encoded once, for all the words, layers and sample sizes that use it.
"""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from litmine.encoders import Precision
from litmine.encoders.encoder import Encoder
from litmine.encoders.models import ModelRecord
from litmine.encoders.pieces import Contexts
from litmine.encoders.resume import Progress
from litmine.errors import LitmineError
from litmine.experiments.embeddings.scoring import covered_words
from litmine.files.atomic import whole_file

# Contexts of even and odd rank are summed apart: their difference shows the sampling noise.
HALVES = 2


def extract_shard(
    sample: Path,
    coverage: Path,
    encoder: Path,
    sums: Path,
    sizes: list[int],
    layers: int,
    shard: int,
    shards: int,
    precision: Precision,
    gpu: int,
    threads: int,
    insist_on_gpu: bool = False,
) -> None:
    """Sum vectors by half, band and word. Band k holds what `sizes[k]` is first to use."""
    words, model = covered_words(coverage), ModelRecord.load(encoder)
    contexts = sampled_contexts(sample, words, sizes, shard, shards)
    inputs = [sample, coverage, Path(model.files())]
    progress = Progress(sums, inputs, (sizes, layers, shard, shards, precision))
    shape = (HALVES, len(sizes), len(words))
    with Encoder.open(model, precision, gpu, threads, insist_on_gpu=insist_on_gpu) as opened:
        if opened.layers < layers:
            raise LitmineError(
                f"{model.name} has {opened.layers} layers. Set `embeddings.layers` to that."
            )
        totals, counts = opened.sum_mentions(contexts, math.prod(shape), layers, progress)
    by_band = np.moveaxis(totals.reshape(layers + 1, *shape, -1), 0, 2)
    with whole_file(sums) as scratch:
        np.savez(scratch, sums=by_band, counts=counts.reshape(shape))
    progress.discard()


def sampled_contexts(
    sample: Path, words: Sequence[str], sizes: list[int], shard: int = 0, shards: int = 1
) -> Contexts:
    """The shard's distinct contexts, with a mention for each word that sampled one."""
    file, known, kept = pq.ParquetFile(sample), pa.array(words), []
    for rows in file.iter_batches(use_threads=False):
        numbers = pc.index_in(rows["word"], known).fill_null(-1).to_numpy()
        ranks, is_own = rows["rank"].to_numpy(), rows["hash"].to_numpy() % shards == shard
        groups = ranks % HALVES * len(sizes) + np.searchsorted(sizes, ranks, "right")
        rows = rows.append_column("slot", pa.array(groups * len(words) + numbers))
        kept.append(rows.filter(is_own & (numbers >= 0) & (ranks < sizes[-1])))
    return Contexts(pa.Table.from_batches(kept))

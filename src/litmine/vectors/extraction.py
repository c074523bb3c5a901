"""Word vectors from every layer of an encoder (Bommasani et al. 2020), as running sums.

Each distinct context is encoded once, for all the words, layers and sample sizes that use it.
"""

import math
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import transformers

from litmine.corpus.normalise import TOKEN
from litmine.errors import LitmineError
from litmine.files.atomic import whole_file
from litmine.inference.devices import claim_device
from litmine.inference.hub import ModelRecord
from litmine.inference.models import load_model
from litmine.inference.precision import Precision, with_precision
from litmine.inference.resume import Progress
from litmine.inference.tokenizers import load_tokenizer
from litmine.vectors.pooling import Context, Mention, sum_mentions
from litmine.vectors.scoring import covered_words

ROWS_AT_A_TIME = 10_000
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
) -> None:
    """Sum vectors by half, band and word. Band k holds what `sizes[k]` is first to use."""
    words, record = covered_words(coverage), ModelRecord.load(encoder)
    contexts = sampled_contexts(sample, words, sizes, shard, shards)
    inputs = [sample, coverage, Path(record.files())]
    progress = Progress(sums, inputs, (sizes, layers, shard, shards, precision))
    with claim_device(gpu, threads) as device:
        network = load_model(record, transformers.AutoModel, device, "extraction")
        if (depth := network.config.num_hidden_layers) < layers:
            raise LitmineError(
                f"{record.name} has {depth} layers. Set `embeddings.layers` to that."
            )
        network, shape = with_precision(network, precision), (HALVES, len(sizes), len(words))
        totals, counts = sum_mentions(
            network, load_tokenizer(record), contexts, math.prod(shape), layers, progress
        )
    by_band = np.moveaxis(totals.reshape(layers + 1, *shape, -1), 0, 2)
    with whole_file(sums) as scratch:
        np.savez(scratch, sums=by_band, counts=counts.reshape(shape))
    progress.discard()


def sampled_contexts(
    sample: Path, words: Sequence[str], sizes: list[int], shard: int = 0, shards: int = 1
) -> Iterator[Context]:
    """Each of the shard's distinct contexts, with a mention for each word that sampled it."""
    numbers = {word: number for number, word in enumerate(words)}
    for text, rows in groupby(_rows_by_text(sample, shard, shards), key=lambda row: row["text"]):
        spans = {token[0]: token.span() for token in TOKEN.finditer(text)}
        mentions = []
        for row in rows:
            word, rank = row["word"], row["rank"]
            if word in numbers and rank < sizes[-1]:
                group = rank % HALVES * len(sizes) + bisect_right(sizes, rank)
                mentions.append(Mention(group * len(words) + numbers[word], *spans[word]))
        if mentions:
            yield text, mentions


def _rows_by_text(sample: Path, shard: int, shards: int) -> Iterator[dict[str, Any]]:
    file = pq.ParquetFile(sample)
    own = [
        rows.filter([zlib.crc32(t.encode()) % shards == shard for t in rows["text"].to_pylist()])
        for rows in file.iter_batches(ROWS_AT_A_TIME, use_threads=False)
    ]
    table = pa.Table.from_batches(own, file.schema_arrow)
    # Plain strings are limited to 2 GB a column.
    table = table.set_column(2, "text", table["text"].cast(pa.large_string())).sort_by("text")
    for rows in table.to_batches(ROWS_AT_A_TIME):
        yield from rows.to_pylist()

"""Extracting word vectors from BERT."""

import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from benchmarks import peers
from benchmarks.setting import SHARDS, THREADS, Bench, Row, in_turns
from litmine.corpus.contexts import context_texts, ranks_within_word
from litmine.encoders.encoder import Encoder
from litmine.encoders.int8 import OneDnnLinear, int8_layer_kind
from litmine.encoders.models import ModelRecord
from litmine.encoders.pieces import Contexts
from litmine.experiments.embeddings.scoring import covered_words
from litmine.files.atomic import read_json
from litmine.files.parquet import read_rows
from litmine.vectors.recipe import unit

TIMED_CONTEXTS = 256
BATCH_SIZES = (8, 16)
COUNTED_CONTEXTS = 30_000
PAPERS_SIZES = (500, 1000, 5000)
LAYERS = 12
MATRIX_SIDE = 3072


def speed(bench: Bench) -> Iterator[Row]:
    """Contexts a second; and for the limit, billions of operations a second."""
    sample, model = bench.made("embeddings/contexts/short/n10.parquet", "models/base.json")
    distinct = list({row["text"]: row for row in read_rows(sample)}.values())
    drawn, record = random.Random(0).sample(distinct, TIMED_CONTEXTS), ModelRecord.load(model)
    rows = [{k: row[k] for k in ("text", "start", "end")} for row in drawn]
    contexts = Contexts(pa.Table.from_pylist([r | {"slot": at} for at, r in enumerate(rows)]))
    torch.set_num_threads(THREADS)
    tokenizer, load = record.tokenizer(), partial(record.network, "AutoModel", "timing")
    ours = [Encoder(load(), tokenizer, precision) for precision in ("float32", "low")]
    others = [peers.in_transformers(plain := load()), peers.in_onnx_int8(load())]
    linear, matrix = torch.nn.Linear(MATRIX_SIDE, MATRIX_SIDE), torch.rand(MATRIX_SIDE, MATRIX_SIDE)
    products = [kind(linear) for kind in (int8_layer_kind(), OneDnnLinear)]
    seconds, results = in_turns(
        *(partial(each.sum_mentions, contexts, len(rows), LAYERS) for each in ours),
        *(partial(_pooled, run, tokenizer, rows, size) for run in others for size in BATCH_SIZES),
        partial(_on_each_core, products[0], matrix),
        partial(products[1], matrix),
        rounds=3,
    )
    exact, low = (len(rows) / each for each in seconds[:2])
    batched, onnx = len(rows) / np.reshape(seconds[2:-2], (2, -1)).min(axis=1)

    def likeness(vectors: Any) -> str:
        return f"{(unit(vectors) * unit(results[2])).sum(axis=-1).mean():.4f}"

    yield Row("extraction", exact, batched, True, f"cosine to theirs {likeness(results[0][0])}")
    remark = f"cosine to float32: ours {likeness(results[1][0])}, ONNX's {likeness(results[-3])}"
    yield Row("extraction_fast", low, batched, True)
    yield Row("extraction_onnx", low, onnx, True, remark)
    pieces = sum(map(len, tokenizer([row["text"] for row in rows])["input_ids"]))
    weights = sum(p.numel() for p in plain.encoder.parameters() if p.ndim == 2)
    own, onednn = (2 * MATRIX_SIDE**3 / each / 1e9 for each in seconds[-2:])
    rate, remark = 2 * weights * pieces / seconds[1] / 1e9, f"oneDNN's product runs at {onednn:.0f}"
    yield Row("extraction_limit", rate, max(own, onednn), True, remark)


def _on_each_core(layer: Any, matrix: torch.Tensor) -> None:
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(layer, matrix.chunk(THREADS)))


def _pooled(run: peers.Runner, tokenizer: Any, rows: list[Any], size: int) -> Any:
    means = {}
    for numbers, batch in peers.sorted_batches(tokenizer, [row["text"] for row in rows], size):
        states = run(batch)
        for at, number in enumerate(numbers):
            first, last = np.array(batch.encodings[at].offsets).T
            inside = (first < rows[number]["end"]) & (last > rows[number]["start"])
            means[number] = states[:, at, inside].mean(axis=1)
    return np.stack([means[number] for number in range(len(rows))], axis=1)


def avoided(bench: Bench) -> Iterator[Row]:
    """Millions of pieces to encode, counted on a seeded sample of the distinct short contexts."""
    names = (
        "embeddings/contexts/short/eligible.npy",
        "embeddings/words.json",
        "embeddings/coverage.json",
    )
    eligible, words, coverage, model = bench.made(*names, "models/base.json")
    sentences = bench.made(*(f"corpora/cord19/sentences/{shard}.parquet" for shard in SHARDS))
    found = np.load(eligible)
    found = found[np.isin(read_json(words), covered_words(coverage))[found["word"]]]
    uses = (ranks_within_word(found)[:, None] < PAPERS_SIZES).sum(axis=1)
    _, firsts, groups = np.unique(found["hash"], return_index=True, return_inverse=True)
    drawn = np.random.default_rng(0).permutation(len(firsts))[:COUNTED_CONTEXTS]
    texts = dict(context_texts(found[firsts[drawn]], sentences, "short"))
    in_order = [texts[key] for key in found["hash"][firsts[drawn]].tolist()]
    encoded = ModelRecord.load(model).tokenizer()(in_order)["input_ids"]
    pieces = np.array(list(map(len, encoded))) * len(firsts) / len(drawn) / 1e6
    yield Row("extraction_avoided", pieces.sum(), pieces @ np.bincount(groups, uses)[drawn])

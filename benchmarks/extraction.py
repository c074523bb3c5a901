"""Extracting word vectors from BERT."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.setting import RECORD, SHARDS, THREADS, Bench, Row, in_turns
from litmine.corpus.contexts import context_texts, ranks_within_word
from litmine.files.atomic import read_json
from litmine.files.columns import read_rows
from litmine.encoders.models import ModelRecord
from litmine.stats.correlation import spearman
from litmine.vectors.scoring import cosine, covered_words

TIMED_CONTEXTS = 250
COUNTED_CONTEXTS = 30_000
PAPERS_SIZES = (500, 1000, 5000)
LAYERS = 12
MATRIX_SIDE = 3072


def speed(bench: Bench) -> Iterator[Row]:
    """Contexts a second; and for the limit, billions of operations a second."""
    import torch
    import transformers

    from litmine.encoders.precision import with_precision
    from litmine.vectors.extraction import sampled_contexts
    from litmine.vectors.pooling import Mention, sum_mentions

    names = (
        "embeddings/contexts/short/n10.parquet",
        "embeddings/coverage.json",
        "models/base.json",
    )
    sample, coverage, model = bench.made(*names)
    words, record = covered_words(coverage), ModelRecord.load(model)
    drawn = random.Random(0).sample(list(sampled_contexts(sample, words, [10])), TIMED_CONTEXTS)
    contexts = [(text, [Mention(at, *m[1:]) for m in own]) for at, (text, own) in enumerate(drawn)]
    torch.set_num_threads(THREADS)
    tokenizer, device = record.tokenizer(), torch.device("cpu")
    plain, fast = (load_model(record, transformers.AutoModel, device, "timing") for _ in range(2))
    fast, matrix = with_precision(fast, "low"), torch.rand(MATRIX_SIDE, MATRIX_SIDE)
    (ours, low, single, product), (sums, _, expected, _) = in_turns(
        lambda: sum_mentions(plain, tokenizer, contexts, len(contexts), LAYERS)[0],
        lambda: sum_mentions(fast, tokenizer, contexts, len(contexts), LAYERS),
        lambda: _one_at_a_time(plain, tokenizer, contexts),
        lambda: matrix @ matrix,
        rounds=4,
    )
    count, gap = len(contexts), np.abs(sums - expected).max()
    yield Row("extraction", count / ours, count / single, True, f"vectors differ by {gap:.1e}")
    pieces = sum(map(len, tokenizer([text for text, _ in contexts])["input_ids"]))
    weights = sum(p.numel() for p in plain.encoder.parameters() if p.ndim == 2)
    yield Row(
        "extraction_limit",
        2 * weights * pieces / ours / 1e9,
        2 * MATRIX_SIDE**3 / product / 1e9,
        True,
    )
    totals = sum_mentions(
        fast, tokenizer, sampled_contexts(sample, words, [2]), 2 * len(words), LAYERS
    )[0]
    moved = _largest_move(totals.reshape(LAYERS + 1, 2, len(words), -1).sum(axis=1), coverage)
    yield Row(
        "extraction_fast", count / low, count / single, True, f"rho moves by at most {moved:.4f}"
    )


def _one_at_a_time(network: Any, tokenizer: Any, contexts: list[Any]) -> Any:
    import torch

    from litmine.vectors.pooling import pieces_of

    sums = []
    with torch.inference_mode():
        for text, mentions in contexts:
            encoded = tokenizer(text, return_tensors="pt", return_offsets_mapping=True)
            offsets = encoded.pop("offset_mapping")[0].tolist()
            states = torch.cat(network(**encoded, output_hidden_states=True).hidden_states)
            sums.append(sum(states[:, pieces_of(m, offsets)].mean(dim=1) for m in mentions).numpy())
    return np.stack(sums, axis=1)


def _largest_move(vectors: Any, coverage: Path) -> float:
    """Over all layers and benchmarks, against the record's float32 cosines at n = 2."""
    rows, moves = {word: row for row, word in enumerate(covered_words(coverage))}, []
    for kept in read_rows(RECORD / "embeddings/cosines/split.parquet"):
        if kept["n"] == 2:
            pairs, layer = read_json(coverage)[kept["benchmark"]]["pairs"], vectors[kept["layer"]]
            ours = [cosine(layer[rows[p["first"]]], layer[rows[p["second"]]]) for p in pairs]
            ratings = [pair["rating"] for pair in pairs]
            moves.append(abs(spearman(ours, ratings) - spearman(kept["cosines"], ratings)))
    return max(moves)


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

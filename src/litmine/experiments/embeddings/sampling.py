"""The contexts of the benchmarks' words: their samples, their lengths and their number."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from litmine.corpus.contexts import (
    Kind,
    Sampler,
    context_texts,
    ranks_within_word,
    save_eligible,
    smallest,
)
from litmine.encoders.models import ModelRecord
from litmine.errors import LitmineError
from litmine.experiments.embeddings.scoring import covered_words
from litmine.files.atomic import read_json, write_json
from litmine.files.parquet import write_rows

COUNTED_CONTEXTS = 5000
TOKENISED_CONTEXTS = 30_000
SAMPLE = pa.schema(
    [
        ("word", pa.string()),
        ("rank", pa.int32()),
        ("hash", pa.uint64()),
        ("text", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
    ]
)


def scan_shard(
    sentences: Path,
    words: Path,
    model: Path,
    eligible: Path,
    context: Kind,
    shard: int,
    seed: int,
    cap: int,
) -> None:
    sampler = Sampler([[word] for word in read_json(words)], context)
    tokenizer = ModelRecord.load(model).tokenizer()
    save_eligible(eligible, sampler.scan(sentences, shard, tokenizer, seed, cap))


def merge_scans(scans: list[Path], eligible: Path, cap: int) -> None:
    save_eligible(eligible, smallest(map(np.load, scans), cap))


def write_sample(
    eligible: Path,
    sentences: list[Path],
    words: Path,
    sample: Path,
    context: Kind,
    n: int,
    cap: int,
) -> None:
    if n > cap:
        raise LitmineError(f"n = {n} is over {cap}. Add it to the setting `embeddings.sizes`.")
    names = read_json(words)
    rows = Sampler([[name] for name in names], context).sample(np.load(eligible), sentences, n)
    write_rows(sample, (row | {"word": names[row["word"]]} for row in rows), SAMPLE)


def summarise_contexts(
    long: Path,
    short: Path,
    words: Path,
    coverage: Path,
    sentences: list[Path],
    model: Path,
    summary: Path,
) -> None:
    """Lengths in words are of all the contexts, and lengths in pieces of a seeded sample."""
    tokenizer = ModelRecord.load(model).tokenizer()
    scans: dict[Kind, Path] = {"long": long, "short": short}
    covered = np.isin(read_json(words), covered_words(coverage))
    kinds = {}
    for kind, path in scans.items():
        found = np.load(path)
        found = found[covered[found["word"]] & (ranks_within_word(found) < COUNTED_CONTEXTS)]
        per_word = np.unique(found["word"], return_counts=True)[1]
        drawn = found[np.random.default_rng(0).permutation(len(found))[:TOKENISED_CONTEXTS]]
        texts = dict(context_texts(drawn, sentences, kind))
        encoded = tokenizer([texts[key] for key in drawn["hash"].tolist()])["input_ids"]
        measures = {"length": found["length"], "pieces": [*map(len, encoded)], "per_word": per_word}
        kinds[kind] = {name: _histogram(values) for name, values in measures.items()}
    write_json(summary, kinds, indent=None)


def _histogram(observations: ArrayLike) -> dict[str, list[int]]:
    values, counts = np.unique(observations, return_counts=True)
    return {"values": values.tolist(), "counts": counts.tolist()}

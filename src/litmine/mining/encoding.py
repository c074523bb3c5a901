"""Each term's mean vector in each of an encoder's layers."""

import time
from pathlib import Path

import numpy as np
import pyarrow as pa

from litmine.encoders.encoder import Encoder
from litmine.encoders.models import ModelRecord
from litmine.encoders.pieces import Contexts
from litmine.encoders.precision import Precision
from litmine.encoders.resume import Progress
from litmine.files.atomic import whole_file
from litmine.mining.contexts import merged_mentions
from litmine.mining.estimates import announce
from litmine.mining.recipe import RECIPE
from litmine.mining.terms import Terms

TRIAL_CONTEXTS = 64


def encode_terms(
    samples: list[Path],
    terms: Path,
    model: Path,
    means: Path,
    n: int,
    precision: Precision,
    gpu: int,
    threads: int,
    all_layers: bool = False,
) -> None:
    """Save means by layer and term. Layers past the recipe's are computed only if asked for."""
    chosen, record = Terms.load(terms), ModelRecord.load(model)
    mentions = merged_mentions(samples, chosen, n)
    contexts = Contexts(mentions)
    progress = Progress(means, [*samples, terms, model], (n, precision, all_layers))
    with Encoder.open(record, precision, gpu, threads) as encoder:
        depth = encoder.layers if all_layers else RECIPE.layers_of(encoder.layers)[-1]
        seconds = _seconds_a_context(encoder, mentions, depth) * len(contexts)
        announce(f"Reading {len(contexts):,} contexts of {len(chosen):,} terms with BERT", seconds)
        totals, counts = encoder.sum_mentions(contexts, len(chosen), depth, progress)
    totals /= np.maximum(counts, 1).astype(np.float32)[:, None]
    with whole_file(means) as scratch:
        np.savez(scratch, means=totals, layers=encoder.layers)
    progress.discard()


def _seconds_a_context(encoder: Encoder, mentions: pa.Table, depth: int) -> float:
    """From the time that a few take once the device is warm."""
    few = mentions.take(np.arange(0, len(mentions), max(1, len(mentions) // TRIAL_CONTEXTS)))
    few = few.drop_columns("slot").append_column("slot", pa.array(np.zeros(len(few), int)))
    encoder.sum_mentions(Contexts(few[:2]), 1, depth)
    started = time.perf_counter()
    encoder.sum_mentions(timed := Contexts(few), 1, depth)
    return (time.perf_counter() - started) / len(timed)

"""Each term's mean vector in each of an encoder's layers."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import transformers

from litmine.errors import LitmineError
from litmine.files.atomic import whole_file
from litmine.inference.devices import claim_device
from litmine.inference.hub import ModelRecord
from litmine.inference.models import load_model
from litmine.inference.precision import Precision, with_precision
from litmine.inference.resume import Progress
from litmine.inference.tokenizers import load_tokenizer
from litmine.mining.contexts import merged_contexts
from litmine.mining.estimates import announce
from litmine.mining.recipe import RECIPE
from litmine.mining.terms import Terms
from litmine.vectors.pooling import Context, sum_mentions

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
    contexts, tokenizer = merged_contexts(samples, chosen, n), load_tokenizer(record)
    progress = Progress(means, [*samples, terms, model], (n, precision, all_layers))
    with claim_device(gpu, threads) as device:
        network = load_model(record, transformers.AutoModel, device, "term vectors")
        if network.config.is_encoder_decoder or not tokenizer.is_fast:
            raise LitmineError(
                f"{record.name} is not a plain encoder with a fast tokenizer. Choose one like BERT."
            )
        network, layers = with_precision(network, precision), network.config.num_hidden_layers
        depth = layers if all_layers else RECIPE.layers_of(layers)[-1]
        seconds = _trial(network, tokenizer, contexts, depth)
        announce(f"Reading {len(contexts):,} contexts of {len(chosen):,} terms with BERT", seconds)
        totals, counts = sum_mentions(network, tokenizer, contexts, len(chosen), depth, progress)
    totals /= np.maximum(counts, 1).astype(np.float32)[:, None]
    with whole_file(means) as scratch:
        np.savez(scratch, means=totals, layers=layers)
    progress.discard()


def _trial(network: Any, tokenizer: Any, contexts: list[Context], depth: int) -> float:
    """Seconds for all contexts, from the time that a few take once the device is warm."""
    few = [
        (text, [mentions[0]._replace(slot=0)])
        for text, mentions in contexts[:: max(1, len(contexts) // TRIAL_CONTEXTS)]
    ]
    sum_mentions(network, tokenizer, few[:2], 1, depth)
    started = time.perf_counter()
    sum_mentions(network, tokenizer, few, 1, depth)
    return (time.perf_counter() - started) * len(contexts) / len(few)

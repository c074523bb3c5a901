"""Word vectors from every layer of an encoder (Bommasani et al. 2020), as running sums.

Each distinct context is encoded once, for all the words, layers and sample sizes that use it.
"""

import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from litmine.corpus.normalise import TOKEN
from litmine.errors import LitmineError
from litmine.files.atomic import whole_file
from litmine.files.columns import read_rows
from litmine.inference.batching import length_sorted_batches, padded_inputs
from litmine.inference.devices import claim_device
from litmine.inference.hub import ModelRecord
from litmine.inference.models import load_model
from litmine.inference.tokenizers import load_tokenizer
from litmine.vectors.scoring import covered_words

# Tokenised text is bulky, so contexts are tokenised and sorted this many at a time.
CHUNK_CONTEXTS = 50_000


class Mention(NamedTuple):
    """Characters of a context whose mean vector is added to the sum numbered `slot`."""

    slot: int
    start: int
    end: int


def extract_shard(
    sample: Path,
    coverage: Path,
    encoder: Path,
    sums: Path,
    sizes: list[int],
    layers: int,
    shard: int,
    shards: int,
    gpu: int,
    threads: int,
) -> None:
    """Sum vectors by band and word. Band k holds the contexts that `sizes[k]` is first to use."""
    numbers = {word: number for number, word in enumerate(covered_words(coverage))}
    mentions = defaultdict(list)
    for row in read_rows(sample):
        word, text, band = row["word"], row["text"], bisect_right(sizes, row["rank"])
        if word in numbers and band < len(sizes) and zlib.crc32(text.encode()) % shards == shard:
            span = next(token.span() for token in TOKEN.finditer(text) if token[0] == word)
            mentions[text].append(Mention(band * len(numbers) + numbers[word], *span))
    record = ModelRecord.load(encoder)
    with claim_device(gpu, threads) as device:
        network = load_model(record, transformers.AutoModel, device, "extraction")
        if (depth := network.config.num_hidden_layers) < layers:
            raise LitmineError(
                f"{record.name} has {depth} layers. Set `embeddings.layers` to that."
            )
        totals, counts = sum_mentions(
            network, load_tokenizer(record), mentions, len(sizes) * len(numbers)
        )
    by_band = totals[: layers + 1].reshape(layers + 1, len(sizes), len(numbers), -1).swapaxes(0, 1)
    with whole_file(sums) as scratch:
        np.savez(scratch, sums=by_band, counts=counts.reshape(len(sizes), len(numbers)))


@torch.inference_mode()
def sum_mentions(
    network: Any, tokenizer: Any, mentions: Mapping[str, Sequence[Mention]], slots: int
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Return sums by layer and slot, and how many mentions each slot received."""
    device, config = network.device, network.config
    totals = torch.zeros(config.num_hidden_layers + 1, slots, config.hidden_size, device=device)
    counts = np.zeros(slots, np.int64)
    contexts = list(mentions)
    for first in range(0, len(contexts), CHUNK_CONTEXTS):
        texts = contexts[first : first + CHUNK_CONTEXTS]
        encoded = tokenizer(texts, return_offsets_mapping=True, return_attention_mask=False)
        for batch in length_sorted_batches([len(ids) for ids in encoded["input_ids"]], device):
            pieces: list[tuple[int, int, int, int]] = []
            for row, index in enumerate(batch):
                for mention in mentions[texts[index]]:
                    own = pieces_of(mention, encoded["offset_mapping"][index])
                    pieces += [(row, position, mention.slot, len(own)) for position in own]
                    counts[mention.slot] += bool(own)
            if not pieces:
                continue
            rows, positions, targets, shares = torch.tensor(pieces, device=device).T
            inputs = padded_inputs(encoded, batch, tokenizer.pad_token_id, device)
            states = network(**inputs, output_hidden_states=True).hidden_states
            for total, state in zip(totals, states, strict=True):
                total.index_add_(0, targets, state[rows, positions].float() / shares[:, None])
    return totals.cpu().numpy(), counts


def pieces_of(mention: Mention, offsets: Sequence[tuple[int, int]]) -> list[int]:
    """The pieces that overlap a mention. Special pieces have empty spans, so they never do."""
    return [
        position
        for position, (start, end) in enumerate(offsets)
        if max(start, mention.start) < min(end, mention.end)
    ]

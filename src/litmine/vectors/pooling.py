"""Running sums of the vectors that an encoder gives to mentions of terms."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from litmine.inference.batching import Batcher, Encoded
from litmine.inference.resume import Progress
from litmine.inference.states import hidden_states

# Tokenised text is bulky, so contexts are tokenised and sorted this many at a time.
CHUNK_CONTEXTS = 50_000


class Mention(NamedTuple):
    """Characters of a context whose mean vector is added to the sum numbered `slot`."""

    slot: int
    start: int
    end: int


Context = tuple[str, Sequence[Mention]]


@torch.inference_mode()
def sum_mentions(
    network: Any,
    tokenizer: Any,
    contexts: Iterable[Context],
    slots: int,
    depth: int,
    progress: Progress | None = None,
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Return sums by layer and slot, and how many mentions each slot received."""
    state = (progress and progress.restore()) or {
        "totals": torch.zeros(depth + 1, slots, network.config.hidden_size),
        "counts": torch.zeros(slots, dtype=torch.int64),
        "done": 0,
    }
    state["totals"] = state["totals"].to(network.device)
    batcher = Batcher(network.device)
    skip = state["done"] % CHUNK_CONTEXTS
    remaining = islice(contexts, state["done"] - skip, None)
    while chunk := list(islice(remaining, CHUNK_CONTEXTS)):
        texts = [text for text, _ in chunk]
        encoded = tokenizer(texts, return_offsets_mapping=True, return_attention_mask=False)
        pool = partial(_pool, network, encoded, chunk, depth)
        for batch, (filled, vectors) in batcher.run(
            list(map(len, encoded["input_ids"])), pool, skip
        ):
            state["totals"].index_add_(1, filled.to(network.device), vectors)
            state["counts"] += torch.bincount(filled, minlength=slots)
            state["done"] += len(batch)
            if progress:
                progress.save_if_due(lambda: state)
        skip = 0
    return state["totals"].cpu().numpy(), state["counts"].numpy()


def _pool(
    network: Any, encoded: Encoded, chunk: Sequence[Context], depth: int, batch: list[int]
) -> tuple[torch.Tensor, torch.Tensor]:
    """The slot of each mention that has pieces, and their mean vectors by layer and mention."""
    slots: list[int] = []
    pieces: list[tuple[int, int, int]] = []
    first = 0
    for index in batch:
        offsets: Any = encoded["offset_mapping"][index]
        for mention in chunk[index][1]:
            if own := pieces_of(mention, offsets):
                pieces += [(first + position, len(slots), len(own)) for position in own]
                slots.append(mention.slot)
        first += len(offsets)
    vectors = torch.zeros(depth + 1, len(slots), network.config.hidden_size, device=network.device)
    if pieces:
        wanted, owners, shares = torch.tensor(pieces, device=network.device).T
        for layer, state in enumerate(hidden_states(network, encoded, batch, wanted, depth)):
            vectors[layer].index_add_(0, owners, state.float() / shares[:, None])
    return torch.tensor(slots, dtype=torch.int64), vectors


def pieces_of(mention: Mention, offsets: Sequence[tuple[int, int]]) -> list[int]:
    """The pieces that overlap a mention. Special pieces have empty spans, so they never do."""
    return [
        position
        for position, (start, end) in enumerate(offsets)
        if max(start, mention.start) < min(end, mention.end)
    ]

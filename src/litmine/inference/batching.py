"""Grouping sequences of similar length, so that little work goes into padding."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence

import torch

log = logging.getLogger(__name__)

# On a CPU, batches that outgrow the cache are slower; a GPU needs large ones to be busy.
CPU_BATCH_PIECES = 1024
GPU_BATCH_PIECES = 16384
PROGRESS_SECONDS = 60


def length_sorted_batches(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Yield batches of indices, longest first, and log progress as they are consumed."""
    budget = CPU_BATCH_PIECES if device.type == "cpu" else GPU_BATCH_PIECES
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    total, done, start = sum(lengths), 0, 0
    reported = time.monotonic()
    while start < len(order):
        batch = order[start : start + max(1, budget // lengths[order[start]])]
        yield batch
        start += len(batch)
        done += sum(lengths[index] for index in batch)
        if time.monotonic() - reported > PROGRESS_SECONDS or start == len(order):
            log.info("Encoded %d of %d pieces", done, total)
            reported = time.monotonic()


def padded_inputs(
    encoded: Mapping[str, Sequence[Sequence[int]]],
    batch: Sequence[int],
    pad_id: int,
    device: torch.device,
) -> dict[str, torch.Tensor]:
    """Pad the rows `batch` of a tokenizer's output on the right, as a model's arguments."""
    lengths = [len(encoded["input_ids"][index]) for index in batch]
    width = max(lengths)
    rows = {"attention_mask": [[1] * length + [0] * (width - length) for length in lengths]}
    for key, filler in (("input_ids", pad_id), ("token_type_ids", 0)):
        if key in encoded:
            rows[key] = [
                [*encoded[key][index], *[filler] * (width - length)]
                for index, length in zip(batch, lengths, strict=True)
            ]
    return {key: torch.tensor(values, device=device) for key, values in rows.items()}

"""Grouping sequences of similar length into batches that fit the device."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import torch

from litmine.errors import LitmineError

log = logging.getLogger(__name__)
Result = TypeVar("Result")
Encoded = Mapping[str, Sequence[Sequence[int]]]

# On a CPU, batches that outgrow the cache are slower; a GPU needs large ones to be busy.
CPU_BATCH_PIECES = 1024
GPU_BATCH_PIECES = 32768
PROGRESS_SECONDS = 60


class Batcher:
    """Runs work in batches, which shrink for good whenever the device runs out of memory."""

    def __init__(self, device: torch.device, pieces: int | None = None) -> None:
        self._pieces = pieces or (CPU_BATCH_PIECES if device.type == "cpu" else GPU_BATCH_PIECES)

    def run(
        self, lengths: Sequence[int], work: Callable[[list[int]], Result], skip: int = 0
    ) -> Iterator[tuple[list[int], Result]]:
        """Yield batches of indices, longest first and less the first `skip`, with their results.

        `work` may be tried twice on a sequence, so it must leave no trace when it fails.
        """
        order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
        start, reported = skip, time.monotonic()
        while start < len(order):
            longest = max(1, lengths[order[start]])
            batch = order[start : start + max(1, self._pieces // longest)]
            try:
                result = work(batch)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                self._pieces = halved(len(batch)) * longest
                continue
            yield batch, result
            start += len(batch)
            if time.monotonic() - reported > PROGRESS_SECONDS or start == len(order):
                done = sum(lengths[index] for index in order[:start])
                log.info("Encoded %d of %d pieces", done, sum(lengths))
                reported = time.monotonic()


def is_out_of_memory(error: RuntimeError) -> bool:
    # MPS has no error class of its own.
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)


def halved(sequences: int) -> int:
    """The batch size to try after `sequences` did not fit."""
    if sequences == 1:
        raise LitmineError(
            "The GPU has too little free memory for one sequence. Free it, or run on the CPU with "
            "`--resources gpu=0`."
        )
    log.warning("Out of GPU memory with %d sequences in a batch: halving it.", sequences)
    return sequences // 2


def padded_inputs(
    encoded: Encoded, batch: Sequence[int], pad_id: int, device: torch.device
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

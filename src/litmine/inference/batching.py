"""Grouping sequences of similar length into batches that fit the device."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from litmine.errors import LitmineError

log = logging.getLogger(__name__)
Result = TypeVar("Result")
Encoded = Mapping[str, Sequence[Sequence[int]]]

# On a CPU, batches that outgrow the cache are slower; a GPU needs large ones to be busy.
CPU_BATCH_PIECES = 768
GPU_BATCH_PIECES = 32768
PROGRESS_SECONDS = 60


class Batcher:
    """Runs work in batches: one to each of a CPU's threads, or in turn on a GPU."""

    def __init__(self, device: torch.device, pieces: int | None = None) -> None:
        self._is_cpu = device.type == "cpu"
        self._pieces = pieces or (CPU_BATCH_PIECES if self._is_cpu else GPU_BATCH_PIECES)

    def run(
        self, lengths: Sequence[int], work: Callable[[list[int]], Result], skip: int = 0
    ) -> Iterator[tuple[list[int], Result]]:
        """Yield batches of indices, longest first and less the first `skip`, with their results.

        `work` may run on several threads, or twice on a sequence, so it must leave no trace.
        """
        order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
        done, total = sum(lengths[index] for index in order[:skip]), sum(lengths)
        batches = self._side_by_side if self._is_cpu else self._in_turn
        reported = time.monotonic()
        for batch, result in batches(order[skip:], lengths, torch.inference_mode()(work)):
            yield batch, result
            done += sum(lengths[index] for index in batch)
            if time.monotonic() - reported > PROGRESS_SECONDS or done == total:
                log.info("Encoded %d of %d pieces", done, total)
                reported = time.monotonic()

    def _side_by_side(
        self, order: list[int], lengths: Sequence[int], work: Callable[[list[int]], Result]
    ) -> Iterator[tuple[list[int], Result]]:
        """Threads that share a batch wait for each other at every small step; these never do."""
        threads, batches, start = torch.get_num_threads(), [], 0
        while start < len(order):
            batches.append(self._batch_at(start, order, lengths))
            start += len(batches[-1])
        pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
        try:
            yield from zip(batches, pool.map(work, batches), strict=True)
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    def _in_turn(
        self, order: list[int], lengths: Sequence[int], work: Callable[[list[int]], Result]
    ) -> Iterator[tuple[list[int], Result]]:
        """Batches shrink for good whenever the device runs out of memory."""
        start = 0
        while start < len(order):
            batch = self._batch_at(start, order, lengths)
            try:
                result = work(batch)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                self._pieces = halved(len(batch)) * max(1, lengths[batch[0]])
                continue
            yield batch, result
            start += len(batch)

    def _batch_at(self, start: int, order: list[int], lengths: Sequence[int]) -> list[int]:
        return order[start : start + max(1, self._pieces // max(1, lengths[order[start]]))]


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

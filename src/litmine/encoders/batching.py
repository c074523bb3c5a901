"""Keeping a device busy: work prepared ahead of it, in batches that fit."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import torch
from torch.utils.data import DataLoader

from litmine.encoders.pieces import Integers
from litmine.errors import LitmineError

log = logging.getLogger(__name__)
Task = TypeVar("Task")
Result = TypeVar("Result")

# On a CPU, batches that outgrow the cache are slower; a GPU needs large ones to be busy.
CPU_BATCH_PIECES = 768
GPU_BATCH_PIECES = 32768
MOST_HELPERS = 6


def helpers_for(device: torch.device) -> int:
    """Only a CUDA card outruns Python. Threads would not do: they take turns with its feeder."""
    return min(MOST_HELPERS, max(1, torch.get_num_threads() - 1)) if device.type == "cuda" else 0


def prepared_ahead(
    prepare: Callable[[Task], Result], tasks: Iterable[Task], device: torch.device
) -> Iterator[Result]:
    """Yield each task's result in order, while other processes prepare the next few."""
    if not (helpers := helpers_for(device)):
        return map(prepare, tasks)
    loader: Iterable[Result] = DataLoader(
        _Lookup(prepare),
        batch_size=None,
        sampler=tasks,
        num_workers=helpers,
        collate_fn=lambda result: result,
        multiprocessing_context="fork",
    )
    return iter(loader)


class _Lookup(torch.utils.data.Dataset[Any]):
    def __init__(self, prepare: Callable[[Any], Any]) -> None:
        self._prepare = prepare

    def __getitem__(self, task: Any) -> Any:
        return self._prepare(task)


class Batcher:
    """Runs work in batches: one to each of a CPU's threads, or in turn on a GPU."""

    def __init__(self, device: torch.device, pieces: int | None = None) -> None:
        self._is_cpu = device.type == "cpu"
        self._pieces = pieces or (CPU_BATCH_PIECES if self._is_cpu else GPU_BATCH_PIECES)

    def run(
        self, lengths: Integers, work: Callable[[range], Result], skip: int = 0
    ) -> Iterator[tuple[range, Result]]:
        """Yield runs of sequences after the first `skip`, with their results. `lengths` must fall.

        `work` may run on several threads, or twice on a sequence, so it must leave no trace.
        """
        batches = self._side_by_side if self._is_cpu else self._in_turn
        return batches(lengths, torch.inference_mode()(work), skip)

    def _side_by_side(
        self, lengths: Integers, work: Callable[[range], Result], start: int
    ) -> Iterator[tuple[range, Result]]:
        """Threads that share a batch wait for each other at every small step; these never do."""
        threads = torch.get_num_threads()
        pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
        pending: deque[tuple[range, Future[Result]]] = deque()
        try:
            while start < len(lengths) or pending:
                while start < len(lengths) and len(pending) < 2 * threads:
                    batch = self._batch_at(start, lengths)
                    pending.append((batch, pool.submit(work, batch)))
                    start = batch.stop
                batch, result = pending.popleft()
                yield batch, result.result()
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)

    def _in_turn(
        self, lengths: Integers, work: Callable[[range], Result], start: int
    ) -> Iterator[tuple[range, Result]]:
        """Batches shrink for good whenever the device runs out of memory."""
        while start < len(lengths):
            batch = self._batch_at(start, lengths)
            try:
                result = work(batch)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                self._pieces = halved(len(batch)) * max(1, int(lengths[start]))
                continue
            yield batch, result
            start = batch.stop

    def _batch_at(self, start: int, lengths: Integers) -> range:
        size = max(1, self._pieces // max(1, int(lengths[start])))
        return range(start, min(start + size, len(lengths)))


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

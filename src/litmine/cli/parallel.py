"""Mapping a function over a stream of documents on several cores, in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain, islice
from typing import Any, TypeVar

from litmine.corpus.documents import Document
from litmine.errors import KILLED, LitmineError

Result = TypeVar("Result")

BATCH_CHARACTERS = 500_000
BATCH_DOCUMENTS = 1000
_worker: dict[str, Callable[[Document], Any]] = {}


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_documents(
    function: Callable[[Document], Result], documents: Iterable[Document], jobs: int
) -> Iterator[Result]:
    """The first batch runs here, so small inputs start no process and code compiles once."""
    batches = _batches(documents)
    for batch in islice(batches, 1 if jobs > 1 else None):
        yield from map(function, batch)
    if (second := next(batches, None)) is None:
        return
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(function,))
    pending: deque[Future[list[Result]]] = deque()
    try:
        for batch in chain([second], batches):
            pending.append(pool.submit(_run_batch, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
    except BrokenExecutor as error:
        raise LitmineError(f"A worker {KILLED}") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += sum(map(len, document.passages))
        if characters >= BATCH_CHARACTERS or len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _start_worker(function: Callable[[Document], Any]) -> None:
    _worker["function"] = function
    # Ctrl-C reaches the workers too, and their parent deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: list[Document]) -> list[Any]:
    return [_worker["function"](document) for document in batch]

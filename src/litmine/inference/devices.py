"""Choosing where a model runs."""

import getpass
import logging
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import torch

log = logging.getLogger(__name__)


@contextmanager
def claim_device(gpu: int, threads: int) -> Iterator[torch.device]:
    """Yield a CUDA card, else MPS, else the CPU with a notice. `gpu=0` asks for the CPU."""
    torch.set_num_threads(threads)
    if gpu and torch.cuda.is_available():
        with claim_card(torch.cuda.device_count(), Path(tempfile.gettempdir())) as card:
            log.info("Running on CUDA card %d", card)
            yield torch.device("cuda", card)
    elif gpu and torch.backends.mps.is_available():
        log.info("Running on MPS")
        yield torch.device("mps")
    else:
        reason = "No CUDA or MPS device was found" if gpu else "No GPU was asked for"
        log.warning("%s: running on the CPU with %d threads.", reason, threads)
        yield torch.device("cpu")


@contextmanager
def claim_card(cards: int, lock_folder: Path) -> Iterator[int]:
    """Hold a card that none of this user's other jobs holds, or share the first if all are held.

    Schedulers such as Snakemake's count GPUs but do not say which one a job should take.
    """
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    names = visible.split(",")[:cards] if visible else [str(card) for card in range(cards)]
    for card, name in enumerate(names):
        owner = f"{getpass.getuser()}-{socket.gethostname()}"
        lock = filelock.FileLock(lock_folder / f"litmine-{owner}-{name.replace('/', '-')}.lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            continue
        try:
            yield card
        finally:
            lock.release()
        return
    log.warning("Every GPU is taken by another job: sharing the first.")
    yield 0

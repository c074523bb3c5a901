"""Choosing where a model runs."""

import getpass
import logging
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import torch

from litmine.errors import LitmineError

log = logging.getLogger(__name__)

REMEDY = (
    "Its default build needs driver 580 and compute capability 7.5. Update the driver, or install "
    "the build of torch for an older CUDA, such as 12.6, that PyTorch's site lists."
)


@contextmanager
def claim_device(gpu: int, threads: int, insist: bool = False) -> Iterator[torch.device]:
    """Yield a CUDA card, else MPS, else the CPU with a notice. `gpu=0` asks for the CPU.

    A card that torch cannot use gets a notice too, or an error if the job must `insist` on it.
    """
    torch.set_num_threads(threads)
    reason = "No CUDA or MPS device was found" if gpu else "No GPU was asked for"
    if gpu and torch.cuda.is_available():
        with claim_card(torch.cuda.device_count(), Path(tempfile.gettempdir())) as card:
            if _runs_kernels(device := torch.device("cuda", card)):
                log.info("Running on CUDA card %d", card)
                yield device
                return
    elif gpu and torch.backends.mps.is_available():
        log.info("Running on MPS")
        yield torch.device("mps")
        return
    if gpu and (card_found := _nvidia_card()):
        fault = f"torch {torch.__version__} cannot use this machine's {card_found}. {REMEDY}"
        if insist:
            raise LitmineError(f"{fault} To run on the CPU anyway, pass `--resources gpu=0`.")
        reason = f"{fault} Until then"
    log.warning("%s: running on the CPU with %d threads.", reason, threads)
    yield torch.device("cpu")


def cpu_has(*features: str) -> bool:
    """Whether the CPU has any of these instruction sets, as LLVM names them."""
    from llvmlite.binding import get_host_cpu_features

    try:
        return any(map(get_host_cpu_features().get, features))
    except RuntimeError:  # LLVM cannot tell on some systems.
        return False


def _runs_kernels(device: torch.device) -> bool:
    """Torch calls a card available even if it was built with no code for one so old."""
    try:
        return bool(torch.ones(1, device=device).add_(1).item() == 2)
    except RuntimeError as error:
        return "out of memory" in str(error)


def _nvidia_card() -> str | None:
    """The first card that the driver reports, unless the user has hidden all cards."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1", "NoDevFiles"):
        return None
    query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    try:
        answer = subprocess.run(query, capture_output=True, text=True, timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    if "version mismatch" in answer.stdout:
        return "NVIDIA card, whose driver was updated with no restart since"
    name, _, driver = answer.stdout.partition("\n")[0].rpartition(", ")
    return f"{name} (driver {driver})" if name and not answer.returncode else None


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

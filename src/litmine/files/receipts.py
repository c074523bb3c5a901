"""Which code ran a job, on which files, and what it cost."""

import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from litmine.files.atomic import write_json

CHECKOUT = Path(__file__).parents[3]
RECEIPT_SUFFIX = ".receipt.json"


@contextmanager
def receipt(log: Path, step: str, inputs: list[str], outputs: list[str]) -> Iterator[None]:
    """If the block succeeds, leave a receipt for it beside its log."""
    commit, started = current_commit(), time.monotonic()
    yield
    cost = {"seconds": time.monotonic() - started, "peak_mb": _peak_megabytes()}
    job = {"step": step, "commit": commit, "inputs": inputs, "outputs": outputs}
    write_json(log.with_suffix(RECEIPT_SUFFIX), job | cost)


def _peak_megabytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


def current_commit() -> str | None:
    """The checkout's commit, marked `-dirty` if it has changes; None for an installed copy."""
    if not (CHECKOUT / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    try:
        return subprocess.check_output(command, cwd=CHECKOUT, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None

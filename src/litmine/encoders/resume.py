"""Saving a long job's progress, so that it goes on from there after a kill."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch

from litmine.files.atomic import whole_file

log = logging.getLogger(__name__)

# The wait after a save: this much for each second that it took, and from once to five times over.
SAVE_SECONDS = 120
# Raise it when saved progress would mean something else to the code that takes it up.
FORMAT = 2


class Progress:
    """Progress towards `output`. It is taken up only with the same `inputs` and `settings`."""

    def __init__(self, output: Path, inputs: Iterable[Path], settings: object) -> None:
        self._path = output.with_name(f".progress-{output.name}.pt")
        files = [file for path in inputs for file in sorted(path.glob("*")) or [path]]
        stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        self._key = hashlib.sha256(repr((FORMAT, stamps, settings)).encode()).hexdigest()
        self._due = time.monotonic() + SAVE_SECONDS

    def restore(self) -> dict[str, Any] | None:
        if not self._path.exists():
            return None
        state: dict[str, Any] = torch.load(self._path, map_location="cpu", weights_only=True)
        if state.pop("key") != self._key:
            return None
        log.warning("Resuming from %s.", self._path)
        return state

    def save_if_due(self, state: Callable[[], dict[str, Any]]) -> None:
        if (started := time.monotonic()) >= self._due:
            # Given a path, torch would report a full disk as a bare RuntimeError.
            with whole_file(self._path) as scratch, scratch.open("wb") as stream:
                torch.save({"key": self._key, **state()}, stream)
            ended = time.monotonic()
            self._due = ended + SAVE_SECONDS * min(max(1, ended - started), 5)

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

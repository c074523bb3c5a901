"""What the comparisons share: the small preset's inputs, and a way to take turns."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from litmine.cli.parallel import available_cores
from litmine.errors import LitmineError

RESULTS = Path("results/small")
RECORD = Path("docs/results/record")
SHARDS = range(4)
THREADS = available_cores()


class Row(NamedTuple):
    """Rates are better when higher; other figures are costs. `remark` reports the accuracy."""

    name: str
    ours: float
    baseline: float
    is_rate: bool = False
    remark: str = ""


@dataclass(frozen=True)
class Bench:
    data_dir: Path
    glove: Path | None

    def made(self, *names: str) -> list[Path]:
        """Files of the small preset, which the workflow makes if need be."""
        paths = [RESULTS / name for name in names]
        command = [sys.executable, "-m", "snakemake", *map(str, paths), "--quiet", "all"]
        command += ["--config", "preset=small", f"data_dir={self.data_dir}"]
        if not all(map(Path.exists, paths)) and subprocess.run(command, check=False).returncode:
            raise LitmineError(
                "The benchmark's inputs could not be made. Set DATA to their folder."
            )
        return paths


def in_turns(*works: Callable[[], Any], rounds: int = 1) -> tuple[list[float], list[Any]]:
    """Each work's best time in seconds, and its result."""
    seconds, results = [float("inf")] * len(works), [None] * len(works)
    for _ in range(rounds):
        for at, work in enumerate(works):
            started = time.perf_counter()
            results[at] = work()
            seconds[at] = min(seconds[at], time.perf_counter() - started)
    return seconds, results

"""How a rule names its function, and what it asks of a machine."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from litmine.files.datasets import checksum_of
from litmine.files.sizes import megabytes, slurm_node_cores

# Both are relative to a folder of workflow/rules.
CALL = "../../scripts/call.py"
ENVIRONMENT = "../../../envs/litmine.yaml"
MOST_THREADS = 8


def call(function: str, version: int = 1, reads: Iterable[Path] = ()) -> str:
    """Name a package function. Raise `version` whenever a change can alter what the rule writes.

    `reads` are files of the package that it opens. Their checksums count, not their dates, which
    every install changes.
    """
    return " ".join([f"litmine.{function}", f"v{version}", *map(checksum_of, reads)])


def needs(
    mb: tuple[float, float] = (600, 0), minutes: tuple[float, float] = (5, 0)
) -> dict[str, Callable[..., int]]:
    """Memory and time, each as a base and a rate for each MB of input. A retry asks for more."""

    def scaled(base: float, rate: float) -> Callable[..., int]:
        def amount(wildcards: Any, input: Iterable[str], attempt: int) -> int:
            return round(attempt * (base + (rate * megabytes(input) if rate else 0)))

        return amount

    return {"mem_mb": scaled(*mb), "runtime": scaled(*minutes)}


def model_threads(workflow: Any) -> int:
    return min(MOST_THREADS, (workflow.nodes and slurm_node_cores()) or MOST_THREADS)


def share_one_gpu(workflow: Any) -> None:
    """One model on a local GPU at a time.

    In a profile, this cap would override a site's own, and any other --resources would drop it.
    """
    if workflow.local_exec and "gpu" not in workflow.scheduler.global_resources:
        workflow.register_resource("gpu", 1)
        workflow.scheduler.global_resources["gpu"] = 1


def local_model_stamp(name: str) -> list[tuple[str, int, int]]:
    """A model's folder is read by later rules, so replacing a file in it must rerun them."""
    files = sorted(Path(name).glob("*")) if Path(name).is_dir() else []
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]

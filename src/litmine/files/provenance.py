"""Which code ran each job and what it cost, and a summary of that for a whole run."""

import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import Any

from litmine.files.atomic import read_json, write_json

CHECKOUT = Path(__file__).parents[3]
RECEIPT_SUFFIX = ".receipt.json"
PACKAGES = (
    "litmine",
    "gensim",
    "lightgbm",
    "numba",
    "numpy",
    "pyab3p",
    "snakemake",
    "statsmodels",
    "tokenizers",
    "torch",
    "transformers",
)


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


def jobs_behind(files: Iterable[Path], logs: Path) -> list[dict[str, Any]]:
    """The receipts of the jobs that made `files`, of those that made their inputs, and so on."""
    receipts = sorted(logs.rglob(f"*{RECEIPT_SUFFIX}"), key=lambda path: path.stat().st_mtime_ns)
    makers = {
        Path(file): job for job in map(read_json, receipts) for file in job.get("outputs", [])
    }
    found, pending = {}, list(files)
    while pending:
        if (job := makers.get(pending.pop())) and id(job) not in found:
            found[id(job)] = job
            pending += map(Path, job["inputs"])
    return list(found.values())


def describe_run(jobs: list[dict[str, Any]]) -> dict[str, Any]:
    """Name data by file name and checksum, so that the result is fit to publish."""
    datasets, models = (
        sorted(Path(job["outputs"][0]) for job in jobs if job["step"] == step)
        for step in ("check_dataset", "fetch_model")
    )
    installed = {package.name.lower(): package.version for package in metadata.distributions()}
    return {
        "machine": {
            "platform": f"{platform.system()} {platform.machine()}",
            "cores": os.cpu_count(),
            "python": platform.python_version(),
        },
        "packages": {name: installed.get(name) for name in PACKAGES},
        "models": {
            path.stem: {key: read_json(path)[key] for key in ("name", "revision")}
            for path in models
        },
        "datasets": {path.stem: file_checksums(path) for path in datasets},
        "steps": _steps(jobs),
    }


def file_checksums(dataset: Path) -> dict[str, str | None]:
    return {Path(file["path"]).name: file["checksum"] for file in read_json(dataset)["files"]}


def _steps(every_job: list[dict[str, Any]]) -> dict[str, Any]:
    receipts: dict[str, list[Any]] = {}
    for job in every_job:
        receipts.setdefault(job["step"], []).append(job)
    return {
        step: {
            "jobs": len(jobs),
            "seconds": round(sum(job["seconds"] for job in jobs), 1),
            "commits": sorted({job["commit"] for job in jobs} - {None}),
        }
        for step, jobs in sorted(receipts.items())
    }

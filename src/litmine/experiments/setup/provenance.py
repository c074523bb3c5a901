"""How some results were made, from the receipts of the jobs behind them."""

import os
import platform
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

from litmine.files.atomic import read_json
from litmine.files.receipts import RECEIPT_SUFFIX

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
        sorted(Path(job["outputs"][0]) for job in jobs if job["step"].startswith(step))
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

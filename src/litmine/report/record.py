"""Keeping a run's measurements, so that its tables and figures can be made again without BERT."""

import shutil
from pathlib import Path
from typing import Any

from litmine.files.atomic import whole_folder, write_json
from litmine.files.provenance import describe_run

RECORD_FORMAT = 1


def write_record(
    measurements: list[Path],
    datasets: list[Path],
    models: list[Path],
    record: Path,
    results: Path,
    logs: Path,
    settings: dict[str, Any],
) -> None:
    """Copy `measurements`, under their paths within `results`, beside the run's provenance."""
    with whole_folder(record) as folder:
        for path in measurements:
            copy = folder / path.relative_to(results)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        provenance = {"format": RECORD_FORMAT, "settings": settings}
        write_json(folder / "provenance.json", provenance | describe_run(datasets, models, logs))

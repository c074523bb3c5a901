"""The record: measurements kept so that tables and figures can be made again without any model.

It is a folder of parts. A part is made and replaced alone, and holds its own provenance.
"""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from litmine.errors import LitmineError
from litmine.experiments.setup.outputs import TOPICS_OF_PASS
from litmine.experiments.setup.provenance import describe_run, jobs_behind
from litmine.experiments.setup.settings import Settings
from litmine.files.atomic import read_json, whole_folder, write_json
from litmine.files.parquet import read_rows, write_rows

RECORD_FORMAT = 2
PROVENANCE = "provenance.json"


def write_part(
    measurements: list[Path], folder: Path, results: Path, logs: Path, settings: dict[str, Any]
) -> None:
    """Copy `measurements`, under their paths within `results`, beside how they were made."""
    with whole_folder(folder) as scratch:
        for path in measurements:
            _copy(path, scratch / path.relative_to(results))
        run = describe_run(jobs_behind(measurements, logs))
        write_json(scratch / PROVENANCE, {"format": RECORD_FORMAT, "settings": settings} | run)


class Part:
    def __init__(self, folder: Path) -> None:
        self.folder, self.provenance = folder, read_json(folder / PROVENANCE)
        if self.provenance["format"] > RECORD_FORMAT:
            raise LitmineError(f"A later litmine wrote {folder}. Upgrade to read it.")
        self.settings = Settings.model_validate(self.provenance["settings"])


def open_record(record: Path, scratch: Path) -> dict[str, Part]:
    """The parts by name. A record of format 1 is split into `scratch`, and newer parts override."""
    if (record / PROVENANCE).exists():
        split_format_1(record, scratch)
    found = [*scratch.glob(f"*/{PROVENANCE}"), *record.glob(f"*/{PROVENANCE}")]
    if not found:
        raise LitmineError(f"{record} holds no measurements. Make some with `make record`.")
    return dict(sorted({path.parent.name: Part(path.parent) for path in found}.items()))


def split_format_1(record: Path, target: Path) -> None:
    """Format 1 was one run in one piece. Each part gets that whole run's provenance."""
    provenance = read_json(record / PROVENANCE) | {"format": RECORD_FORMAT, "whole_run": True}
    for path in record.glob("*/**/*.*"):
        for part in _parts_holding(path.relative_to(record), provenance["settings"]):
            _copy(path, copy := target / part / path.relative_to(record))
            if path.parent.name == "setup":
                setup = read_json(path)
                sizes = re.findall(r"(\S+) \(([\d,]+) documents", setup["caption"])
                documents = {name: int(count.replace(",", "")) for name, count in sizes}
                write_json(copy, setup | {"documents": documents})
    systems: dict[str, dict[tuple[Any, ...], Any]] = {}
    for path in sorted(record.glob("embeddings/cosines/*.parquet")):
        schema = pq.read_schema(path)
        for row in read_rows(path):
            own = systems.setdefault("-".join(filter(None, (row["model"], row["context"]))), {})
            own[row["n"], row["layer"], row["benchmark"]] = row
    for name, rows in systems.items():
        write_rows(target / name / f"embeddings/cosines/{name}.parquet", rows.values(), schema)
    for folder in target.iterdir():
        write_json(folder / PROVENANCE, provenance)


def _parts_holding(path: Path, settings: dict[str, Any]) -> Iterator[str]:
    match path.with_suffix("").parts:
        case ("embeddings", "vectors", model, context, *_):
            yield f"{model}-{context}"
        case ("embeddings" | "mining", _, "contexts" | "recipe" | "discovery" as part):
            yield part
        case ("embeddings", "setup", topic):
            yield from (part for part, topics in TOPICS_OF_PASS.items() if topic in topics)
        case ("abbreviations", "finder", *_) | ("abbreviations", "setup", "finder"):
            yield "finder"
        case ("abbreviations", "setup", _):
            yield from (f"questions-{name}" for name in settings["abbreviations"]["gold_sets"])
        case ("abbreviations", _, name):
            yield f"questions-{name}"


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)

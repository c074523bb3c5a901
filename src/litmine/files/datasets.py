"""A dataset's record: which files it consists of, and their checksums."""

import os
from pathlib import Path

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json
from litmine.files.checksums import checksum_mismatch, checksum_of


def record_dataset(
    name: str, paths: list[Path], record: Path, checksum: str | None, problem: str | None
) -> None:
    """Check a dataset and write its record. `problem` says why it cannot be had, if so."""
    if problem:
        raise LitmineError(problem)
    if checksum and (mismatch := checksum_mismatch(paths[0], checksum)):
        raise LitmineError(
            f"{paths[0]} is not the pinned copy of {name}: wrong checksum ({mismatch}). Delete it "
            "to download it again, or list it under `datasets` to use it as it is."
        )
    files = [
        {"path": os.fspath(path), "checksum": checksum_of(path) if path.is_file() else None}
        for path in paths
    ]
    write_json(record, {"name": name, "files": files})


def dataset_paths(record: Path) -> list[Path]:
    return [Path(file["path"]) for file in read_json(record)["files"]]

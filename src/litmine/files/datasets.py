"""A dataset: the files that it consists of, and their checksums, written as `algorithm:hex`."""

import hashlib
import os
from pathlib import Path

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json


def checksum_of(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as stream:
        return f"{algorithm}:{hashlib.file_digest(stream, algorithm).hexdigest()}"


def checksum_mismatch(path: Path, expected: str) -> str | None:
    """Describe how the file differs from `expected`, which may give only the leading digits."""
    actual = checksum_of(path, expected.partition(":")[0])
    return None if actual.startswith(expected.lower()) else f"expected {expected}, found {actual}"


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

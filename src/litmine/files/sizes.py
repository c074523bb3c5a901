"""How much input a job has, from which its memory and time are estimated."""

from collections.abc import Iterable
from pathlib import Path

from litmine.files.datasets import dataset_paths
from litmine.files.unpacking import files_under


def megabytes(paths: Iterable[str]) -> float:
    """A dataset's record, which lies in a folder `data`, stands for the files that it names."""
    total = 0
    for path in map(Path, paths):
        is_record = path.suffix == ".json" and path.parent.name == "data"
        sources = dataset_paths(path) if is_record else [path]
        total += sum(file.stat().st_size for source in sources for file in files_under(source))
    return total / 1e6

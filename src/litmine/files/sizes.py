"""What a job's requests are sized by: its input, and the cluster's nodes."""

import re
import subprocess
from collections.abc import Iterable
from functools import cache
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


@cache
def slurm_node_cores() -> int | None:
    """The most cores that every partition has a node for. A job that asks for more never starts."""
    try:
        query = ["sinfo", "--noheader", "--Node", "--format", "%R %c"]
        listing = subprocess.check_output(query, text=True, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return None
    largest: dict[str, int] = {}
    for partition, cores in re.findall(r"^(\S+) (\d+)", listing, re.M):
        largest[partition] = max(int(cores), largest.get(partition, 0))
    return min(largest.values(), default=None)

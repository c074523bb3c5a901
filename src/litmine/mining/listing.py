"""Storing the listed terms where the mining rules read them."""

from pathlib import Path

from litmine.files.atomic import write_json
from litmine.files.datasets import dataset_paths
from litmine.mining.term_lists import TermList, read_term_list


def write_listed(listed: Path, entries: TermList, dataset: Path | None = None) -> None:
    paths = dataset_paths(dataset) if dataset else []
    write_json(listed, entries + [entry for path in paths for entry in read_term_list(path)])

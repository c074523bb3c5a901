"""Time litmine beside its baselines in one run, and write results/benchmarks.tsv."""

import argparse
import os
import random
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from litmine import find_abbreviations
from litmine.abbreviations.ab3p import ab3p_engine
from litmine.corpus.readers import read_documents
from litmine.errors import LitmineError
from litmine.files.atomic import write_text

DOCUMENTS = 5000
ROUNDS = 5


def documents_a_second(find: Callable[[str], object], texts: Sequence[str]) -> float:
    started = time.perf_counter()
    for text in texts:
        find(text)
    return len(texts) / (time.perf_counter() - started)


def abbreviations(data_dir: Path) -> tuple[float, float]:
    """Both finders take turns on the same abstracts, on one core; each keeps its best round."""
    folders = [
        data_dir / name for name in ("pubmed", "abbreviations") if (data_dir / name).is_dir()
    ]
    if not folders:
        raise LitmineError(
            f"{data_dir} has no abstracts. Set DATA, or fetch some with "
            "`snakemake download --config preset=small`."
        )
    texts = [" ".join(document.passages) for document in read_documents(folders[:1])]
    texts = random.Random(0).sample(texts, min(DOCUMENTS, len(texts)))
    terminal = os.dup(2)
    # Ab3P prints parts of its input there.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        finders = (find_abbreviations, ab3p_engine().get_abbrs)
        rounds = [[documents_a_second(find, texts) for find in finders] for _ in range(ROUNDS)]
    finally:
        os.dup2(terminal, 2)
    ours, baseline = map(max, zip(*rounds, strict=True))
    return ours, baseline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    try:
        ours, baseline = abbreviations(parser.parse_args().data_dir)
    except LitmineError as error:
        sys.exit(f"litmine: error: {error}")
    table = "name\tours\tbaseline\tratio\n"
    table += f"abbreviations\t{ours:.0f}\t{baseline:.0f}\t{ours / baseline:.2f}\n"
    write_text(Path("results/benchmarks.tsv"), table)
    print(table, end="")


if __name__ == "__main__":
    main()

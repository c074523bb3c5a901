"""Run the corpus stages on a tenth of CORD-19 and on all of it, and write results/scaling.tsv."""

import argparse
import io
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from benchmarks.setting import RESULTS, SHARDS, Bench
from litmine.files.atomic import read_json, write_text
from litmine.files.datasets import dataset_paths
from litmine.files.receipts import RECEIPT_SUFFIX
from litmine.files.tsv import tsv_lines
from litmine.files.unpacking import unpack

STAGES = (
    "ingest_corpus",
    "normalise",
    "scan_contexts",
    "merge_contexts",
    "sample_contexts",
    "static_shard",
    "static_text",
    "train_word2vec",
    "train_glove",
    "build_suffix_arrays",
    "harvest_definitions",
)
TARGETS = (
    "embeddings/contexts/short/n10.parquet",
    "embeddings/static/word2vec-300.bin",
    "embeddings/static/glove-300.bin",
    *(f"corpora/cord19/suffix_arrays/{shard}" for shard in SHARDS),
    *(f"abbreviations/finder/harvests/cord19/{shard}.json" for shard in SHARDS),
)
ONE_PASS = {"glove": {"epochs": 1}, "word2vec": {"epochs": 1}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    data_dir = parser.parse_args().data_dir
    [dataset] = Bench(data_dir, None).made("data/cord19.json")
    paths = [path.resolve() for path in dataset_paths(dataset)]
    with tempfile.TemporaryDirectory(dir=RESULTS.parent.resolve()) as scratch:
        tenth = Path(scratch, "tenth.tar.xz")
        _write_tenth(paths, tenth)
        small = _costs(Path(scratch, "tenth"), data_dir, [tenth])
        large = _costs(Path(scratch, "all"), data_dir, paths)
    header = ("stage", "seconds_tenth", "seconds_all", "peak_mb_tenth", "peak_mb_all")
    rows = [(s, small[s][0], large[s][0], small[s][1], large[s][1]) for s in STAGES]
    table = tsv_lines([header, *rows])
    write_text(Path("results/scaling.tsv"), table)
    print(table, end="")


def _write_tenth(paths: list[Path], archive: Path) -> None:
    entries = (entry for path in paths for entry in unpack(path) if entry.name.endswith(".json"))
    with tarfile.open(archive, "w:xz", preset=1) as tar:
        for entry in islice(entries, 0, None, 10):
            content, member = entry.stream.read(), tarfile.TarInfo(Path(entry.name).name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))


def _costs(folder: Path, data_dir: Path, corpus: list[Path]) -> dict[str, tuple[float, int]]:
    """Each stage's seconds over all its jobs, and the peak memory of the largest."""
    config = {
        "preset": "small",
        "data_dir": str(data_dir.resolve()),
        "datasets": {"cord19": list(map(str, corpus))},
        "embeddings": ONE_PASS,
    }
    write_text(folder / "config.yaml", yaml.safe_dump(config))
    command = [sys.executable, "-m", "snakemake", *(str(RESULTS / name) for name in TARGETS)]
    command += ["--snakefile", str(Path("Snakefile").resolve()), "--quiet", "all"]
    subprocess.run(command, cwd=folder, check=True)
    jobs: dict[str, list[Any]] = defaultdict(list)
    for job in map(read_json, folder.rglob(f"*{RECEIPT_SUFFIX}")):
        jobs[job["step"]].append(job)
    return {
        stage: (round(sum(j["seconds"] for j in own), 1), max(j["peak_mb"] for j in own))
        for stage, own in jobs.items()
    }


main()

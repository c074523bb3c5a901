"""Run the comparisons side by side, and write results/benchmarks.tsv."""

import argparse
import sys
from pathlib import Path

from benchmarks import abbreviations, extraction, glove
from benchmarks.setting import Bench
from litmine.errors import LitmineError
from litmine.files.atomic import write_text
from litmine.files.tsv import tsv_lines

COMPARISONS = {
    "abbreviations": abbreviations.finder,
    "frequency": abbreviations.frequency,
    "questions": abbreviations.questions,
    "extraction": extraction.speed,
    "extraction_avoided": extraction.avoided,
    "glove": glove.against_stanford,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--glove", type=Path, help="the folder of Stanford's built programs")
    parser.add_argument("--rows", nargs="+", choices=COMPARISONS, default=COMPARISONS)
    arguments = parser.parse_args()
    bench = Bench(arguments.data_dir, arguments.glove)
    table = tsv_lines([("name", "ours", "baseline", "ratio")])
    for name in arguments.rows:
        for row in COMPARISONS[name](bench):
            ratio = row.ours / row.baseline if row.is_rate else row.baseline / row.ours
            line = tsv_lines(
                [(row.name, round(row.ours, 2), round(row.baseline, 2), round(ratio, 2))]
            )
            print(line.rstrip(), row.remark, sep="\t", flush=True)
            table += line
    write_text(Path("results/benchmarks.tsv"), table)


try:
    main()
except LitmineError as error:
    sys.exit(f"litmine: error: {error}")

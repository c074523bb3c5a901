"""Our GloVe against Stanford's C programs, from the same text to vectors."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.setting import THREADS, Bench, Row, in_turns
from litmine.experiments.embeddings.glove import train_glove
from litmine.experiments.embeddings.static import score_static
from litmine.files.atomic import read_json, write_json

SENTENCES = 100_000
DIMENSIONS, EPOCHS, WINDOW = 300, 10, 15


def against_stanford(bench: Bench) -> Iterator[Row]:
    """Seconds to count and to train; ours includes compiling."""
    if bench.glove is None:
        print("glove: skipped, since GLOVE names no built programs", file=sys.stderr)
        return
    corpus, coverage = bench.made("embeddings/static/text.txt", "embeddings/coverage.json")
    with tempfile.TemporaryDirectory() as scratch, corpus.open(encoding="utf-8") as lines:
        folder, programs = Path(scratch), bench.glove.resolve()
        (folder / "text").write_text("".join(islice(lines, SENTENCES)), encoding="utf-8")
        _run(folder, programs / "vocab_count", "-min-count 5", "text", "vocabulary")
        counts = map(str.split, (folder / "vocabulary").read_text("utf-8").splitlines())
        write_json(folder / "words", {word: int(count) for word, count in counts})
        files = (folder / name for name in ("text", "words", "ours"))
        seconds, _ = in_turns(
            lambda: train_glove(*files, DIMENSIONS, EPOCHS, WINDOW, 0, THREADS),
            lambda: _stanford(folder, programs),
        )
        scores = [
            f"{name} {_rho(folder / 'ours', coverage, name):.3f} against "
            f"{_rho(folder / 'theirs.txt', coverage, name):.3f}"
            for name in read_json(coverage)
        ]
    yield Row("glove", *seconds, remark=f"rho: {'; '.join(scores)}")


def _stanford(folder: Path, programs: Path) -> None:
    _run(
        folder,
        programs / "cooccur",
        f"-vocab-file vocabulary -window-size {WINDOW}",
        "text",
        "counts",
    )
    _run(folder, programs / "shuffle", "-seed 1", "counts", "shuffled")
    options = f"-vector-size {DIMENSIONS} -iter {EPOCHS} -threads {THREADS} -seed 1"
    options += " -input-file shuffled -vocab-file vocabulary -save-file theirs"
    _run(folder, programs / "glove", options, "text", "log")


def _run(folder: Path, program: Path, options: str, source: str, target: str) -> None:
    with (folder / source).open("rb") as given, (folder / target).open("wb") as written:
        streams = {"stdin": given, "stdout": written, "stderr": subprocess.DEVNULL}
        subprocess.run([program, *options.split()], cwd=folder, check=True, **streams)


def _rho(vectors: Path, coverage: Path, benchmark: str) -> float:
    score_static(vectors, coverage, vectors.with_name("score"), "glove", benchmark)
    return read_json(vectors.with_name("score"))["rho"]

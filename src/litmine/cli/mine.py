"""What `litmine mine` does: check its input, claim the folder, and start the mining rules."""

import fcntl
import hashlib
import logging
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO

from litmine.abbreviations.finder import SHIPPED_MODEL
from litmine.cli.launcher import profile_folder, run_mining, workflow_root
from litmine.errors import LitmineError
from litmine.files.atomic import whole_file, write_json, write_text
from litmine.files.unpacking import STANDARD_INPUT, files_under
from litmine.mining.build.options import MineOptions
from litmine.mining.folder import VECTORS, WORK, MinedFolder, claim_folder, is_whole
from litmine.mining.term_lists import ORDINARY_WORDS, read_term_list

log = logging.getLogger(__name__)

FEWEST_SHARDS = 4
MOST_SHARDS = 256
SHARD_BYTES = 50_000_000
SMALL_BYTES = 2_000_000
LOCK_TRIES = 10


def mine_corpus(
    corpus: list[Path],
    terms: Path | None,
    out: Path,
    options: MineOptions,
    cores: int | None,
    profile: str | None,
) -> None:
    for path in corpus:
        _check_apart(path, out)
    listed = read_term_list(terms) if terms else []
    profile_path = profile_folder(profile) if profile else None
    claim_folder(out)
    work = out / WORK
    work.mkdir(exist_ok=True)
    with _locked(work / "lock", out) as lock:
        paths = [_on_disk(path, work / f"input-{at}") for at, path in enumerate(corpus)]
        stamps = [(str(f), f.stat()) for path in paths for f in files_under(path)]
        size = sum(stat.st_size for _, stat in stamps)
        job = {
            "paths": list(map(str, paths)),
            "stamp": _digest([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stamps]),
            "shards": min(MOST_SHARDS, max(FEWEST_SHARDS, size // SHARD_BYTES)),
            "listed": listed,
            "options": asdict(options),
        }
        # Without these, Snakemake would take finished results for those of this request.
        can_resume = (work / "job.json").exists() and (out / ".snakemake").exists()
        flags = ["--forceall"] if not can_resume else [] if is_whole(out) else ["--force"]
        request, finished = _digest([job, _recipe_stamps(options.model)]), work / "finished"
        if flags or not finished.exists() or finished.read_text() != request:
            finished.unlink(missing_ok=True)
            write_json(work / "job.json", job)
            is_small = size < SMALL_BYTES and options.method == "word2vec"
            run_mining(out, cores, profile_path, flags, lock, is_small)
            write_text(finished, request)
    log.warning("%s holds %s terms.", out / VECTORS, f"{len(MinedFolder(out).terms):,}")


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _recipe_stamps(model: str) -> list[int]:
    """When the rules, the files that they read, and a model's folder last changed."""
    rules = (workflow_root() / "workflow/rules/mining").iterdir()
    files = [*rules, SHIPPED_MODEL, ORDINARY_WORDS, *Path(model).glob("*")]
    return [path.stat().st_mtime_ns for path in sorted(files)]


@contextmanager
def _locked(path: Path, out: Path) -> Iterator[IO[str]]:
    """A run that was just killed holds the lock for a moment, until its jobs are gone."""
    with path.open("a") as lock:
        for _ in range(LOCK_TRIES):
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(0.1)
        else:
            raise LitmineError(f"Another `litmine mine` is working in {out}. Wait for it.")
        yield lock


def _check_apart(path: Path, out: Path) -> None:
    if path == STANDARD_INPUT:
        return
    if not path.exists():
        raise LitmineError(f"{path} does not exist. Check the path.")
    if out.resolve().is_relative_to(path.resolve()) or path.resolve().is_relative_to(out.resolve()):
        raise LitmineError(f"--out {out} overlaps the corpus {path}. Choose a folder outside it.")


def _on_disk(path: Path, copy: Path) -> Path:
    """Jobs run in other processes, so a pipe is saved first."""
    if path != STANDARD_INPUT and (path.is_file() or path.is_dir()):
        return path.resolve()
    source = sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb")
    with source, whole_file(copy) as scratch, scratch.open("wb") as target:
        shutil.copyfileobj(source, target)
    return copy.resolve()

"""The folder that `litmine mine` makes. docs/formats.md describes it."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, whole_file, whole_folder, write_json
from litmine.mining.index import Index
from litmine.mining.terms import Terms
from litmine.vectors.recipe import Matrix
from litmine.vectors.storage import key_of, load_vectors

FORMAT = 1
MARKER = "litmine.json"
VECTORS = "vectors.bin"
INDEX = "index"
WORK = "work"
TERMS = "terms.json"
SOURCE = "source.json"
SHARD = "documents-{}.sqlite"


def is_mined(folder: Path) -> bool:
    """Whether litmine made `folder`. One from a later release is an error."""
    try:
        marker = read_json(folder / MARKER)
        is_ours, version = marker["kind"] == "litmine mine", int(marker["format"])
    except (OSError, ValueError, KeyError, TypeError):
        return False
    if is_ours and version > FORMAT:
        raise LitmineError(
            f"{folder} has format {version}, and this litmine reads up to {FORMAT}. Upgrade it."
        )
    return bool(is_ours)


def claim_folder(folder: Path) -> None:
    if is_mined(folder):
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LitmineError(
            f"{folder} exists and was not made by `litmine mine`, so it is left alone. Give --out "
            "a new or empty folder."
        )
    write_json(folder / MARKER, {"kind": "litmine mine", "format": FORMAT})


class Mine:
    def __init__(self, folder: Path) -> None:
        if not is_mined(folder):
            raise LitmineError(f"{folder} is not a folder made by `litmine mine`. Check the path.")
        self.folder, parts = folder, folder / INDEX
        try:
            self.terms = Terms.load(parts / TERMS)
            shards = range(read_json(parts / SOURCE)["shards"])
            for path in (folder / VECTORS, *(parts / SHARD.format(shard) for shard in shards)):
                path.stat()
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise LitmineError(
                f"{folder} is unfinished or damaged. Run the same `litmine mine` again."
            ) from error
        self.index = Index([parts / SHARD.format(shard) for shard in shards])

    @cached_property
    def vectors(self) -> Matrix:
        keys, matrix = load_vectors(self.folder / VECTORS)
        if keys != [key_of(term.name) for term in self.terms]:
            raise LitmineError(
                f"{self.folder / VECTORS} does not match its index. Run `litmine mine` again."
            )
        return matrix


def is_whole(folder: Path) -> bool:
    """Whether all that ranking needs is there and undamaged."""
    try:
        mine = Mine(folder)
        mine.index.check()
        return len(mine.vectors) > 0
    except LitmineError:
        return False


def publish(
    terms: Path,
    made: Path,
    shards: list[Path],
    index: Path,
    vectors: Path,
    source: dict[str, Any],
) -> None:
    """Copy all that ranking needs out of the work folder, in one job, so that the parts match."""
    with whole_folder(index) as folder, whole_file(vectors) as scratch:
        shutil.copyfile(made, scratch)
        shutil.copyfile(terms, folder / TERMS)
        for number, shard in enumerate(shards):
            shutil.copyfile(shard, folder / SHARD.format(number))
        write_json(folder / SOURCE, source | {"shards": len(shards)})

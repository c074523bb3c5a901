"""The folder that `litmine mine` makes. docs/formats.md describes it."""

import logging
import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, whole_file, whole_folder, write_json
from litmine.mining.index import Index
from litmine.mining.occurrences import Mask, Numbers, Occurrences
from litmine.mining.terms import Terms
from litmine.stats.correlation import Floats
from litmine.vectors.recipe import Matrix
from litmine.vectors.storage import key_of, load_vectors

log = logging.getLogger(__name__)

FORMAT = 1
MARKER = "litmine.json"
VECTORS = "vectors.bin"
INDEX = "index"
WORK = "work"
TERMS = "terms.json"
# Reading this many documents' terms is quicker than a pass over all terms' documents.
FEW_DOCUMENTS = 2000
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


class MinedFolder:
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
        self._last_period: tuple[int, Occurrences, int] | None = None

    @cached_property
    def occurrences(self) -> Occurrences:
        return self.index.occurrences(self.terms.numbers.tolist())

    @cached_property
    def years(self) -> Numbers:
        """Each document's year, or 0."""
        years = self.index.years()
        if not years.any():
            raise LitmineError(
                f"No document in {self.folder} has a year. If the corpus gives years, mine it "
                "again, with --year-column if they are in a column of an unusual name."
            )
        if undated := self.terms.documents - int((years > 0).sum()):
            counts = f"{undated:,} of the {self.terms.documents:,}"
            log.warning("%s documents have no year, and are left out.", counts)
        return years

    def shared_counts(self, documents: Mask) -> Floats:
        """For each term, how many of `documents` hold it."""
        if len(own := np.flatnonzero(documents)) > FEW_DOCUMENTS:
            return self.occurrences.sums(documents)
        return self.index.term_counts(own, self.terms.lexicon_size)[self.terms.numbers].astype(
            float
        )

    def earlier_than(self, year: int) -> Mask:
        if not (kept := (self.years > 0) & (self.years < year)).any():
            first = self.years[self.years > 0].min()
            raise LitmineError(f"No document is from before {year}: the earliest are from {first}.")
        return kept

    def period(self, before: int | None) -> tuple[Occurrences, int]:
        """The terms' occurrences before a year, if one is given, and the count of documents."""
        if before is None:
            return self.occurrences, self.terms.documents
        if self._last_period is None or self._last_period[0] != before:
            kept = self.earlier_than(before)
            self._last_period = before, self.occurrences.within(kept), int(kept.sum())
        return self._last_period[1:]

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
        mine = MinedFolder(folder)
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

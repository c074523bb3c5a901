"""The terms that get a vector, and finding one from what a user typed."""

import difflib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.corpus.spellings import loose, spelling_of
from litmine.files.atomic import read_json, write_json

NEAR_SPELLINGS = 5
NEAR_LIKENESS = 0.7


class Term(NamedTuple):
    """The first spelling is its name. `number` is its place in the lexicon and in the index."""

    spellings: list[str]
    number: int
    frequency: int
    documents: int
    listed_as: str | None = None

    @property
    def name(self) -> str:
        return self.spellings[0]


class Terms:
    """Terms from the commonest down, in the order of the vectors' rows."""

    def __init__(self, terms: list[Term], documents: int, lexicon_size: int) -> None:
        self._terms, self.documents, self.lexicon_size = terms, documents, lexicon_size

    @classmethod
    def load(cls, path: Path) -> "Terms":
        stored = read_json(path)
        return cls([Term(*t) for t in stored["terms"]], stored["documents"], stored["lexicon_size"])

    def save(self, path: Path) -> None:
        sizes = {"documents": self.documents, "lexicon_size": self.lexicon_size}
        write_json(path, sizes | {"terms": self._terms}, indent=None)

    def __len__(self) -> int:
        return len(self._terms)

    def __iter__(self) -> Iterator[Term]:
        return iter(self._terms)

    def __getitem__(self, row: int) -> Term:
        return self._terms[row]

    def row_of(self, text: str, exactly: bool = False) -> int | None:
        """The exact spelling, or else the commonest term that differs only in case and hyphens."""
        spelling = spelling_of(text)
        if exactly or spelling in self._exact:
            return self._exact.get(spelling)
        return self._loose.get(loose(spelling))

    def near(self, text: str) -> list[str]:
        wanted = loose(spelling_of(text))
        keys = difflib.get_close_matches(wanted, self._loose, NEAR_SPELLINGS, NEAR_LIKENESS)
        keys += [key for key in self._loose if len(wanted) > 2 and wanted in key][:NEAR_SPELLINGS]
        names = dict.fromkeys(self._terms[self._loose[key]].name for key in keys)
        return list(names)[:NEAR_SPELLINGS]

    @cached_property
    def numbers(self) -> NDArray[np.int64]:
        return np.array([term.number for term in self._terms])

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {s: row for row, term in enumerate(self._terms) for s in term.spellings}

    @cached_property
    def _loose(self) -> dict[str, int]:
        return {loose(spelling): row for spelling, row in reversed(self._exact.items())}

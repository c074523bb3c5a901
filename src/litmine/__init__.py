"""Biomedical literature mining: two papers reproduced, and tools for your own corpus."""

import os
from collections.abc import Iterable, Mapping

from litmine.abbreviations.definition import Abbreviation
from litmine.errors import LitmineError
from litmine.mining.ranked_term import RankedTerm

__all__ = ["Abbreviation", "LitmineError", "RankedTerm", "find_abbreviations", "rank"]


def find_abbreviations(text: str) -> list[Abbreviation]:
    """Find the abbreviations that `text` defines, in the order of their short forms.

    >>> [(found.short, found.long) for found in find_abbreviations("Mean heart rate (HR) fell.")]
    [('HR', 'heart rate')]

    The first call after installing compiles the finder, which takes several seconds.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    # Imported here so that `import litmine` does not pay for the compiler.
    from litmine.abbreviations.finder.inference import Finder

    return Finder.shipped().find(text)


def rank(
    folder: str | os.PathLike[str],
    query: str,
    *,
    candidates: str | os.PathLike[str] | Iterable[str] | Mapping[str, Iterable[str]] | None = None,
    top: int = 20,
    unseen: bool = False,
) -> list[RankedTerm]:
    """Rank the terms of a folder that `litmine mine` made, by their cosine to `query`.

    `candidates` limits the ranking to a term list's file, some terms, or a mapping from terms to
    their synonyms. `unseen` keeps only terms that share no document with the query.
    """
    from pathlib import Path

    from litmine.mining.folder import Mine
    from litmine.mining.ranking import ranking

    return ranking(Mine(Path(folder)), query, candidates, top, unseen)[0]

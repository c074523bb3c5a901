"""The doors from Python into the compiled code. Only these are cached on disk."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder.candidates import Rows, shortlist
from litmine.abbreviations.finder.candidates import plain_or_bracketed as _plain
from litmine.abbreviations.finder.features import FEATURES, NAMES
from litmine.abbreviations.finder.lexicon import Bytes, Lexicon
from litmine.abbreviations.finder.scanning import scan
from litmine.abbreviations.finder.sites import Site
from litmine.abbreviations.finder.trees import Forest, forest_scores
from litmine.compiling import announce_compiling, compiled_and_cached

FEATURE_COUNT = len(NAMES)


def as_bytes(folded: str) -> Bytes:
    """Compiled code may look one or two characters past a site, so the text is padded."""
    return np.frombuffer(f"{folded}  ".encode("ascii"), np.uint8)


def as_array(sites: Sequence[Site]) -> NDArray[np.int64]:
    """A row a site, with each group renumbered as its first site."""
    groups: dict[int, int] = {}
    values: list[int] = []
    for number, site in enumerate(sites):
        values += (
            *site[:4],
            int(site.layout),
            groups.setdefault(site.group, number),
            site.unbracketed,
        )
    return np.array(values, np.int64).reshape(-1, 7)


def _doors(sources: int) -> tuple[Any, ...]:
    # Numba notices edits only to a cached function's own file. It does hash the variables that a
    # function closes over, so `sources` makes an edit to any compiled file compile them again.

    def landmarks(text: Bytes) -> NDArray[np.int64]:
        _ = sources
        return scan(text)

    def describe(
        text: Bytes,
        sites: NDArray[np.int64],
        first: int,
        most: int,
        words: Rows,
        letters: NDArray[np.int8],
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        _ = sources
        candidates, rows = shortlist(text, sites, first, most, Lexicon(words, letters))
        return candidates.view(np.int64).reshape(len(rows), 4), rows.view(np.float32).reshape(
            len(rows), FEATURE_COUNT
        )

    def score(
        matrix: NDArray[np.float32],
        features: NDArray[np.uint8],
        thresholds: NDArray[np.float32],
        leaves: NDArray[np.float32],
    ) -> NDArray[np.float64]:
        _ = sources
        return forest_scores(matrix, Forest(features, thresholds, leaves))

    def plain_or_bracketed(
        sites: NDArray[np.int64], candidates: NDArray[np.int64], matrix: NDArray[np.float32]
    ) -> NDArray[np.bool_]:
        _ = sources
        return _plain(sites, candidates, matrix.reshape(-1).view(FEATURES))

    return tuple(map(compiled_and_cached, (landmarks, describe, score, plain_or_bracketed)))


announce_compiling(__name__, "Compiling the finder. This happens once, and takes under a minute.")
_SOURCES = "alignment candidates features kernel lexicon scanning sites tokens trees"
landmarks, describe, score, plain_or_bracketed = _doors(
    sum(Path(__file__).with_stem(name).stat().st_mtime_ns for name in _SOURCES.split()) % 2**62
)

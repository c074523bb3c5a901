"""How long the covered words' contexts are, and how many a word has."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from litmine.corpus.contexts import ranks_within_word
from litmine.files.atomic import read_json, write_json
from litmine.vectors.scoring import covered_words

COUNTED_CONTEXTS = 5000


def summarise_contexts(long: Path, short: Path, words: Path, coverage: Path, summary: Path) -> None:
    covered = np.isin(read_json(words), covered_words(coverage))
    kinds = {}
    for kind, path in (("long", long), ("short", short)):
        found = np.load(path)
        found = found[covered[found["word"]] & (ranks_within_word(found) < COUNTED_CONTEXTS)]
        per_word = np.unique(found["word"], return_counts=True)[1]
        kinds[kind] = {"length": _histogram(found["length"]), "per_word": _histogram(per_word)}
    write_json(summary, kinds, indent=None)


def _histogram(observations: ArrayLike) -> dict[str, list[int]]:
    values, counts = np.unique(observations, return_counts=True)
    return {"values": values.tolist(), "counts": counts.tolist()}

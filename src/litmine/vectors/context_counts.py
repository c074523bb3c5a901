"""How long the covered words' contexts are, and how many a word has."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from litmine.corpus.contexts import Kind, context_texts, ranks_within_word
from litmine.encoders.models import ModelRecord
from litmine.files.atomic import read_json, write_json
from litmine.vectors.scoring import covered_words

COUNTED_CONTEXTS = 5000
TOKENISED_CONTEXTS = 30_000


def summarise_contexts(
    long: Path,
    short: Path,
    words: Path,
    coverage: Path,
    sentences: list[Path],
    model: Path,
    summary: Path,
) -> None:
    """Lengths in words are of all the contexts, and lengths in pieces of a seeded sample."""
    tokenizer, scans = ModelRecord.load(model).tokenizer(), dict[Kind, Path](long=long, short=short)
    covered = np.isin(read_json(words), covered_words(coverage))
    kinds = {}
    for kind, path in scans.items():
        found = np.load(path)
        found = found[covered[found["word"]] & (ranks_within_word(found) < COUNTED_CONTEXTS)]
        per_word = np.unique(found["word"], return_counts=True)[1]
        drawn = found[np.random.default_rng(0).permutation(len(found))[:TOKENISED_CONTEXTS]]
        texts = dict(context_texts(drawn, sentences, kind))
        encoded = tokenizer([texts[key] for key in drawn["hash"].tolist()])["input_ids"]
        measures = {"length": found["length"], "pieces": [*map(len, encoded)], "per_word": per_word}
        kinds[kind] = {name: _histogram(values) for name, values in measures.items()}
    write_json(summary, kinds, indent=None)


def _histogram(observations: ArrayLike) -> dict[str, list[int]]:
    values, counts = np.unique(observations, return_counts=True)
    return {"values": values.tolist(), "counts": counts.tolist()}

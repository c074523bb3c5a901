"""The benchmarks' words, and the pairs on which all models are scored."""

import logging
from pathlib import Path

import numpy as np

from litmine.corpus.normalise import normalise
from litmine.encoders.models import ModelRecord
from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json
from litmine.files.datasets import dataset_paths
from litmine.stats.correlation import FEWEST_PAIRS
from litmine.vectors.similarity import RatedPair, read_benchmark

log = logging.getLogger(__name__)


def pairs_as_written(record: Path) -> list[RatedPair]:
    return [pair for path in dataset_paths(record) for pair in read_benchmark(path)]


def load_benchmark(record: Path) -> list[RatedPair]:
    """The dataset's pairs, with their terms normalised as the corpus is."""
    return [
        RatedPair(normalise(first), normalise(second), rating)
        for first, second, rating in pairs_as_written(record)
    ]


def write_benchmark_words(benchmarks: list[Path], words: Path) -> None:
    pairs = [pair for record in benchmarks for pair in load_benchmark(record)]
    write_json(words, sorted({word for pair in pairs for word in (pair.first, pair.second)}))


def write_coverage(
    benchmarks: list[Path],
    words: Path,
    vocabulary: Path,
    eligible: list[Path],
    model: Path,
    coverage: Path,
) -> None:
    """List the pairs whose words are in the vocabulary and have a context of every kind."""
    names = read_json(words)
    usable = set(names) & read_json(vocabulary).keys()
    for path in eligible:
        usable &= {names[number] for number in np.unique(np.load(path)["word"])}
    tokenizer = ModelRecord.load(model).tokenizer()
    # The space gives byte-level tokenizers the word as it stands inside a sentence.
    one_piece = {
        word
        for word in usable
        if _is_one_known_piece(tokenizer.tokenize(f" {word}"), tokenizer.unk_token)
    }
    covered = {}
    for record in benchmarks:
        name, pairs = read_json(record)["name"], load_benchmark(record)
        kept = [
            {"row": row, **pair._asdict(), "one_piece": {pair.first, pair.second} <= one_piece}
            for row, pair in enumerate(pairs)
            if {pair.first, pair.second} <= usable
        ]
        log.info("%s: %d of %d pairs are covered", name, len(kept), len(pairs))
        if len(kept) < FEWEST_PAIRS:
            raise LitmineError(
                f"The corpus covers {len(kept)} of the {len(pairs)} pairs of {name}, too few to "
                "score. Use a larger corpus or take it out of `embeddings.benchmarks`."
            )
        covered[name] = {"total": len(pairs), "pairs": kept}
    write_json(coverage, covered, indent=None)


def _is_one_known_piece(pieces: list[str], unknown: str | None) -> bool:
    return len(pieces) == 1 and pieces[0] != unknown

"""Scoring static vectors, whether trained here or published."""

from pathlib import Path

from litmine.files.datasets import dataset_paths
from litmine.vectors.files import load_vectors
from litmine.vectors.scoring import covered_words, write_score


def score_static(vectors: Path, coverage: Path, score: Path, static: str, benchmark: str) -> None:
    words = covered_words(coverage)
    # Published vectors such as BioWordVec have lowercase keys only.
    wanted = {*words, *(word.lower() for word in words)}
    table = dict(zip(*load_vectors(vectors, wanted.__contains__), strict=True))
    keys = {word: word if word in table else word.lower() for word in words}
    found = {word: table[key] for word, key in keys.items() if key in table}
    write_score(found, coverage, benchmark, {"model": static}, score)


def score_published(dataset: Path, coverage: Path, score: Path, benchmark: str) -> None:
    score_static(dataset_paths(dataset)[0], coverage, score, "biowordvec", benchmark)

"""Static vectors on disk, in word2vec's binary format, and their scores."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from litmine.errors import LitmineError
from litmine.files.atomic import whole_file
from litmine.files.datasets import dataset_paths
from litmine.vectors.scoring import covered_words, write_score


def save_vectors(target: Path, words: Sequence[str], matrix: NDArray[np.float32]) -> None:
    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(list(words), matrix)
    with whole_file(target) as scratch:
        vectors.save_word2vec_format(str(scratch), binary=True)


def load_vectors(path: Path) -> KeyedVectors:
    with path.open("rb") as stream:
        header = re.match(rb"\s*(\d+) +(\d+)\s", stream.readline(100))
    if not header:
        raise LitmineError(
            f"{path} is not in word2vec's binary format: it does not start with a word count and "
            "a dimension. If it is an archive, unpack it."
        )
    truncated = LitmineError(f"{path} ends before its last vector. Delete it and fetch it again.")
    if path.stat().st_size < 4 * int(header[1]) * int(header[2]):
        raise truncated
    try:
        return KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")
    except EOFError as error:
        raise truncated from error


def score_static(vectors: Path, coverage: Path, score: Path, static: str, benchmark: str) -> None:
    table = load_vectors(vectors)
    # Published vectors such as BioWordVec have lowercase keys only.
    keys = {word: word if word in table else word.lower() for word in covered_words(coverage)}
    found = {word: table[key] for word, key in keys.items() if key in table}
    write_score(found, coverage, benchmark, {"model": static}, score)


def score_published(dataset: Path, coverage: Path, score: Path, benchmark: str) -> None:
    score_static(dataset_paths(dataset)[0], coverage, score, "biowordvec", benchmark)

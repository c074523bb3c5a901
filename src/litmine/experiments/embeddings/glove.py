"""GloVe (Pennington et al. 2014), with the reference program's objective and AdaGrad updates.

Cells are visited tile by tile. That keeps the vectors in cache, and since tiles that run together
share no vector, the result is the same for any number of threads.
"""

import logging
import tempfile
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from litmine.errors import LitmineError
from litmine.experiments.embeddings.cooccurrence import BLOCKS, count_strata
from litmine.files.atomic import read_json
from litmine.vectors.storage import save_vectors

log = logging.getLogger(__name__)

X_MAX = 100.0
ALPHA = 0.75
LEARNING_RATE = np.float32(0.05)
EXAMPLE = np.dtype([("row", "<i4"), ("column", "<i4"), ("target", "<f4"), ("weight", "<f4")])
Floats = NDArray[np.float32]


def train_glove(
    text: Path,
    vocabulary: Path,
    vectors: Path,
    dimensions: int,
    epochs: int,
    window: int,
    seed: int,
    threads: int,
) -> None:
    words = list(read_json(vocabulary))
    numbers = {word: number for number, word in enumerate(words)}
    random = np.random.default_rng(seed)
    numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
    vectors.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".counts-", dir=vectors.parent) as folder:
        strata = [
            _store_stratum(cells, Path(folder) / f"{index}.npy", random)
            for index, cells in enumerate(count_strata(text, numbers, window, Path(folder)))
            if len(cells)
        ]
        if not strata:
            raise LitmineError("No two vocabulary words share a sentence. Use a larger corpus.")
        matrix = _fit(strata, len(words), dimensions, epochs, random)
    save_vectors(vectors, words, matrix)


def _store_stratum(
    cells: NDArray[Any], path: Path, random: np.random.Generator
) -> tuple[Path, NDArray[np.int64]]:
    """Save a stratum by tile, shuffled within each, and return where each tile starts."""
    cells = cells[random.permutation(len(cells))]
    tiles = (cells["row"] % BLOCKS).astype(np.int16)
    cells = cells[np.argsort(tiles, kind="stable")]
    examples = np.empty(len(cells), EXAMPLE)
    examples["row"], examples["column"] = cells["row"], cells["column"]
    examples["target"] = np.log(cells["count"])
    examples["weight"] = np.minimum(cells["count"] / X_MAX, 1) ** ALPHA
    np.save(path, examples)
    return path, np.concatenate([[0], np.cumsum(np.bincount(tiles, minlength=BLOCKS))])


def _fit(
    strata: list[tuple[Path, NDArray[np.int64]]],
    words: int,
    dimensions: int,
    epochs: int,
    random: np.random.Generator,
) -> Floats:
    # Index 0 holds the words' own parameters and index 1 their parameters as contexts.
    vectors = (random.random((2, words, dimensions), np.float32) - 0.5) / dimensions
    biases = (random.random((2, words), np.float32) - 0.5) / dimensions
    vector_history, bias_history = np.ones_like(vectors), np.ones_like(biases)
    cells = sum(int(starts[-1]) for _, starts in strata)
    for epoch in range(1, epochs + 1):
        cost = 0.0
        for index in random.permutation(len(strata)):
            path, starts = strata[index]
            cost += _train_stratum(
                np.load(path), starts, vectors, vector_history, biases, bias_history
            )
        log.info("Pass %d of %d over %d counts: cost %.5f", epoch, epochs, cells, cost / cells)
    summed: Floats = vectors.sum(axis=0)
    if not np.isfinite(summed).all():
        raise LitmineError("GloVe's training diverged. Try another `seed`.")
    return summed


@numba.njit(parallel=True)  # type: ignore[untyped-decorator]
def _train_stratum(
    examples: NDArray[Any],
    starts: NDArray[np.int64],
    vectors: Floats,
    vector_history: Floats,
    biases: Floats,
    bias_history: Floats,
) -> float:
    cost = 0.0
    for tile in numba.prange(len(starts) - 1):
        cost += train_tile(
            examples[starts[tile] : starts[tile + 1]], vectors, vector_history, biases, bias_history
        )
    return cost


@numba.njit(fastmath=True, error_model="numpy")  # type: ignore[untyped-decorator]
def train_tile(
    examples: NDArray[Any],
    vectors: Floats,
    vector_history: Floats,
    biases: Floats,
    bias_history: Floats,
) -> float:
    """One AdaGrad step for each example in turn; returns the weighted squared error met."""
    cost = 0.0
    for index in range(len(examples)):
        example = examples[index]
        row, column = example["row"], example["column"]
        word, context = vectors[0, row], vectors[1, column]
        word_history, context_history = vector_history[0, row], vector_history[1, column]
        error = biases[0, row] + biases[1, column] - example["target"]
        for at in range(len(word)):
            error += word[at] * context[at]
        slope = example["weight"] * error
        cost += 0.5 * slope * error
        step = LEARNING_RATE * slope
        for at in range(len(word)):
            word_step, context_step = step * context[at], step * word[at]
            word[at] -= word_step / np.sqrt(word_history[at])
            context[at] -= context_step / np.sqrt(context_history[at])
            word_history[at] += word_step * word_step
            context_history[at] += context_step * context_step
        # The reference program does not scale the biases' steps by the learning rate.
        biases[0, row] -= slope / np.sqrt(bias_history[0, row])
        biases[1, column] -= slope / np.sqrt(bias_history[1, column])
        bias_history[0, row] += slope * slope
        bias_history[1, column] += slope * slope
    return cost

"""GloVe's co-occurrence counts, gathered in bounded memory.

Words fall into blocks by their number modulo BLOCKS. A stratum holds the cells whose column block
is a fixed distance from their row block, so its tiles share no row and no column.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

BLOCKS = 128
TABLE_BITS = 23
CHUNK_BYTES = 1 << 22
SENTENCE_END = -1
EMPTY = -1
CELL = np.dtype([("row", "<i4"), ("column", "<i4"), ("count", "<f8")])


def count_strata(
    text: Path, numbers: Mapping[str, int], window: int, folder: Path
) -> Iterator[NDArray[Any]]:
    """Yield the symmetric matrix a stratum at a time. A neighbour at distance d counts 1/d."""
    keys = np.full(1 << TABLE_BITS, EMPTY, np.int64)
    counts = np.zeros(1 << TABLE_BITS, np.float64)
    filled = 0
    for tokens in _token_chunks(text, numbers):
        position = 0
        while position < len(tokens):
            position, filled = _count(tokens, position, window, keys, counts, filled)
            if position < len(tokens):
                _spill(keys, counts, folder)
                filled = 0
    _spill(keys, counts, folder)
    del keys, counts
    for distance in range(BLOCKS // 2 + 1):
        cells = _mirrored(_summed(folder / f"{distance}.spill"))
        strata = (cells["column"] - cells["row"]) % BLOCKS
        for stratum in sorted({distance, -distance % BLOCKS}):
            yield cells[strata == stratum]


def _token_chunks(text: Path, numbers: Mapping[str, int]) -> Iterator[NDArray[np.int32]]:
    """Words outside the vocabulary vanish and take up no distance, as in the reference program."""
    with text.open(encoding="utf-8") as stream:
        while lines := stream.readlines(CHUNK_BYTES):
            tokens = []
            for line in lines:
                tokens += [numbers[word] for word in line.split() if word in numbers]
                tokens.append(SENTENCE_END)
            yield np.array(tokens, np.int32)


@numba.njit  # type: ignore[untyped-decorator]
def _count(
    tokens: NDArray[np.int32],
    start: int,
    window: int,
    keys: NDArray[np.int64],
    counts: NDArray[np.float64],
    filled: int,
) -> tuple[int, int]:
    """Add unordered pairs to an open-addressed table until it is half full; say how far it got."""
    mask = len(keys) - 1
    for position in range(start, len(tokens)):
        if filled > mask // 2:
            return position, filled
        word = np.int64(tokens[position])
        if word == SENTENCE_END:
            continue
        for distance in range(1, min(window, position) + 1):
            other = np.int64(tokens[position - distance])
            if other == SENTENCE_END:
                break
            key = min(word, other) << 32 | max(word, other)
            slot = (key * 0x2545F4914F6CDD1D >> 36) & mask
            while keys[slot] != key and keys[slot] != EMPTY:
                slot = (slot + 1) & mask
            if keys[slot] == EMPTY:
                keys[slot] = key
                filled += 1
            counts[slot] += 1.0 / distance
    return len(tokens), filled


def _spill(keys: NDArray[np.int64], counts: NDArray[np.float64], folder: Path) -> None:
    """Empty the table into files such that a cell and its mirror image share one."""
    used = keys != EMPTY
    cells = _cells(keys[used], counts[used])
    keys[:], counts[:] = EMPTY, 0
    strata = ((cells["column"] - cells["row"]) % BLOCKS).astype(np.int16)
    distances = np.minimum(strata, BLOCKS - strata)
    ends = np.cumsum(np.bincount(distances, minlength=BLOCKS // 2 + 1))
    parts = np.split(cells[np.argsort(distances, kind="stable")], ends[:-1])
    for distance, part in enumerate(parts):
        with (folder / f"{distance}.spill").open("ab") as stream:
            stream.write(part.tobytes())


def _summed(spill: Path) -> NDArray[Any]:
    cells = np.fromfile(spill, CELL)
    spill.unlink()
    keys, groups = np.unique(
        cells["row"].astype(np.int64) << 32 | cells["column"], return_inverse=True
    )
    return _cells(keys, np.bincount(groups, cells["count"]))


def _mirrored(cells: NDArray[Any]) -> NDArray[Any]:
    diagonal = cells["row"] == cells["column"]
    cells["count"][diagonal] *= 2
    mirror = cells[~diagonal]
    mirror["row"], mirror["column"] = mirror["column"].copy(), mirror["row"].copy()
    return np.concatenate([cells, mirror])


def _cells(keys: NDArray[np.int64], counts: NDArray[Any]) -> NDArray[Any]:
    cells = np.empty(len(keys), CELL)
    cells["row"], cells["column"], cells["count"] = keys >> 32, keys & 0xFFFFFFFF, counts
    return cells

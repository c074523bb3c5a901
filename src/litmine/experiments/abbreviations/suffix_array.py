"""Counting strings in a corpus with suffix arrays (Manber and Myers 1993).

An index is a folder of segments, each a text and its suffix array. Segments end where passages
do, and no match spans two passages, so the segments' counts add up exactly.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydivsufsort import divsufsort, sa_search

from litmine.corpus.shards import shard_passages
from litmine.files.atomic import whole_folder

# Building a segment takes five times its size in memory.
SEGMENT_BYTES = 1 << 25
# This byte is never part of UTF-8, so no pattern can match across it.
SEPARATOR = b"\xff"


def index_shard(shard: Path, folder: Path) -> None:
    build_index(shard_passages(shard), folder)


def build_index(passages: Iterable[str], index: Path, segment_bytes: int = SEGMENT_BYTES) -> None:
    with whole_folder(index) as folder:
        for number, segment in enumerate(_segments(passages, segment_bytes)):
            text = np.frombuffer(segment, np.uint8)
            np.save(folder / f"{number}.text.npy", text)
            np.save(folder / f"{number}.suffixes.npy", divsufsort(text))


def count_patterns(index: Path, patterns: Sequence[str]) -> NDArray[np.int64]:
    """Occurrences of each pattern, overlapping ones included."""
    encoded = [pattern.encode() for pattern in patterns]
    counts = np.zeros(len(encoded), np.int64)
    for path in index.glob("*.text.npy"):
        # Copy-on-write, since the C binding refuses read-only arrays. Nothing is written.
        text = np.asarray(np.load(path, mmap_mode="c"))
        suffixes = np.asarray(np.load(path.with_name(path.name.replace("text", "suffixes")), "c"))
        counts += np.array([sa_search(text, suffixes, p)[0] if p else 0 for p in encoded], np.int64)
    return counts


def _segments(passages: Iterable[str], segment_bytes: int) -> Iterator[bytearray]:
    segment = bytearray()
    for passage in passages:
        segment += passage.encode() + SEPARATOR
        if len(segment) >= segment_bytes:
            yield segment
            segment = bytearray()
    if segment:
        yield segment

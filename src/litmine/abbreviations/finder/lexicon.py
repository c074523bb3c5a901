"""What a corpus says of words and letters: hashed tables that compiled code can read."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.compiling import compiled

Bytes = NDArray[np.uint8]

WORD = np.dtype(
    [
        ("key", "<u4"),
        ("is_function_word", "i1"),
        # Another character that may stand for the word: a number's digit, or sodium's `n`.
        ("digit", "u1"),
        # The rest are logarithms, in units of 1 / SCALE: the word's rate in running text, and its
        # odds of opening a long form rather than standing just before one, of lying within one
        # rather than just before, of giving no letter when within, and of closing one.
        ("frequency", "i1"),
        ("opens", "i1"),
        ("belongs", "i1"),
        ("skipped", "i1"),
        ("closes", "i1"),
    ],
    align=True,
)
SCALE = 8
LETTER_BITS = 18


class Lexicon(NamedTuple):
    words: NDArray[Any]
    """An open-addressed table of WORD. A word that is absent finds an empty slot, all zeros."""
    letters: NDArray[np.int8]
    """By `letter_slot`: the log odds, against the average, that a short form takes this letter."""


@compiled
def word_key(text: Bytes, start: int, end: int) -> int:
    """FNV-1a of the lowercase word. Never 0, which marks an empty slot."""
    key = 2166136261
    for position in range(start, end):
        key = ((key ^ (text[position] | 32)) * 16777619) & 0xFFFFFFFF
    return max(key, 1)


@compiled
def word_slot(words: NDArray[Any], key: int) -> int:
    slot = key % len(words)
    while words[slot].key != key and words[slot].key != 0:
        slot = (slot + 1) % len(words)
    return slot


@compiled
def letter_slot(text: Bytes, start: int, position: int, end: int) -> int:
    """Hash a letter of the token from `start` to `end`, with two letters on each side."""
    key = word_key(text, max(start, position - 2), min(end, position + 3))
    key += min(2, position - start) * 40503
    return (key ^ key >> LETTER_BITS) & ((1 << LETTER_BITS) - 1)

"""One compiled pass over a text for the few places that deserve a closer look in Python."""

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder.lexicon import Bytes
from litmine.abbreviations.finder.sites import LONGEST_REGION
from litmine.abbreviations.finder.tokens import SPACE, bracket_step, is_lower, is_upper
from litmine.compiling import compiled

BRACKETS, CUE_WORD, ENTRY_MARK = range(3)
# Every cue phrase holds one of these, after a space.
CUE_STEMS = (
    *("abbrevia", "acronym ", "also cal", "denotes ", "hencefor", "hereafte", "hereinaf"),
    *("known as", "means ", "or ", "referred", "short fo", "shortene", "standing", "stands f"),
)
_STEMS = np.array([list(stem.ljust(8, "\0").encode()) for stem in CUE_STEMS], np.uint8)
_STEM_OPENINGS = np.zeros((128, 128), np.bool_)
_STEM_OPENINGS[_STEMS[:, 0], _STEMS[:, 1]] = True


@compiled
def scan(text: Bytes) -> NDArray[np.int64]:
    """Rows of a kind and two offsets. A bracket pair is listed if it holds a letter."""
    found = [(0, 0, 0) for _ in range(0)]
    opened = [0 for _ in range(0)]
    last_letter = last_capital = last_space = -1
    for position in range(len(text) - 2):
        char = text[position]
        if is_lower(char):
            last_letter = position
        elif char == SPACE:
            if _STEM_OPENINGS[text[position + 1], text[position + 2]] and _has_stem(text, position):
                found.append((CUE_WORD, position, position))
            if text[position + 1] != ord("="):
                last_space = position
        elif is_upper(char):
            last_letter = last_capital = position
        elif char == ord(":") or char == ord(",") or char == ord("="):
            if last_capital > last_space + 1:
                found.append((ENTRY_MARK, position, position))
        elif bracket_step(char) > 0:
            opened.append(position)
        elif bracket_step(char) < 0:
            # A stray bracket costs only itself.
            if (
                len(opened) > 1
                and not _closes(char, text[opened[-1]])
                and _closes(char, text[opened[-2]])
            ):
                opened.pop()
            if opened and _closes(char, text[opened[-1]]):
                opening = opened.pop()
                if opening < last_letter and position - opening <= LONGEST_REGION:
                    found.append((BRACKETS, opening, position))
    rows = np.empty((len(found), 3), np.int64)
    for number, row in enumerate(found):
        rows[number, 0], rows[number, 1], rows[number, 2] = row
    return rows


@compiled
def _closes(closer: int, opener: int) -> bool:
    return 0 < closer - opener <= 2


@compiled
def _has_stem(text: Bytes, space: int) -> bool:
    if text[space + 1] == ord("o") and text[space - 1] != ord(","):
        return False
    for stem in range(len(_STEMS)):
        length = 0
        while (
            length < 8
            and space + 1 + length < len(text)
            and _STEMS[stem, length] == text[space + 1 + length]
        ):
            length += 1
        if length == 8 or _STEMS[stem, length] == 0:
            return True
    return False

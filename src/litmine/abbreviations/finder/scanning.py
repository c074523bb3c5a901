"""One compiled pass over a text for the few places that deserve a closer look in Python."""

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder.lexicon import Bytes
from litmine.abbreviations.finder.sites import LONGEST_REGION, LONGEST_SHORT_FORM
from litmine.abbreviations.finder.tokens import SPACE, bracket_step, is_digit, is_lower, is_upper
from litmine.compiling import compiled

BRACKETS, BARE_ACRONYM, CUE_WORD, ENTRY_MARK, HEADING = range(5)
# Every cue phrase holds one of these, after a space.
CUE_STEMS = (
    *("abbrevia", "acronym ", "also cal", "denotes ", "hencefor", "hereafte", "hereinaf"),
    *("known as", "means ", "or ", "referred", "short fo", "shortene", "standing", "stands f"),
)
_STEMS = np.array([list(stem.ljust(8, "\0").encode()) for stem in CUE_STEMS], np.uint8)
# Whether a character and the two after it may start a landmark. One look-up settles nearly all.
_OPENINGS = np.zeros((128, 128, 128), np.bool_)
_OPENINGS[SPACE, _STEMS[:, 0], _STEMS[:, 1]] = True
_OPENINGS[list(b"()[]{}:,=")] = True
for _heading in (b"bbr", b"BBR", b"nym", b"NYM", b"ssa", b"SSA"):
    _OPENINGS[tuple(_heading)] = True
_PACKED_OPENINGS = np.packbits(_OPENINGS.transpose(), axis=None, bitorder="little")


@compiled
def scan(text: Bytes) -> NDArray[np.int64]:
    """Rows of a kind and two offsets. A bracket pair is listed if it may hold a form."""
    found = [(0, 0, 0) for _ in range(0)]
    opened = [0 for _ in range(0)]
    window = np.uint32(text[0]) << 7 | np.uint32(text[1]) << 14
    for position in range(len(text) - 2):
        window = window >> 7 | np.uint32(text[position + 2]) << 14
        if not _PACKED_OPENINGS[window >> 3] >> (window & 7) & 1:
            continue
        char = text[position]
        if char == SPACE:
            if _has_stem(text, position):
                found.append((CUE_WORD, position, position))
        elif is_lower(char) or is_upper(char):
            found.append((HEADING, position, position))
        elif bracket_step(char) == 0:
            if _may_end_entry(text, position):
                found.append((ENTRY_MARK, position, position))
        elif bracket_step(char) > 0:
            opened.append(position)
        else:
            # A stray bracket costs only itself.
            if (
                len(opened) > 1
                and not _closes(char, text[opened[-1]])
                and _closes(char, text[opened[-2]])
            ):
                opened.pop()
            if opened and _closes(char, text[opened[-1]]):
                opening = opened.pop()
                if position - opening > LONGEST_REGION:
                    continue
                if _is_bare_acronym(text, opening + 1, position):
                    found.append((BARE_ACRONYM, opening, position))
                elif _holds_words(text, opening + 1, position):
                    found.append((BRACKETS, opening, position))
    rows = np.empty((len(found), 3), np.int64)
    for number, row in enumerate(found):
        rows[number, 0], rows[number, 1], rows[number, 2] = row
    return rows


@compiled
def _is_bare_acronym(text: Bytes, start: int, end: int) -> bool:
    """A letter and a capital, then up to eight capitals, digits or hyphens, and perhaps an s."""
    end -= text[end - 1] == ord("s")
    if not (2 <= end - start <= 10 and is_lower(text[start] | 32) and is_upper(text[start + 1])):
        return False
    for position in range(start + 2, end):
        if not (is_upper(text[position]) or is_digit(text[position]) or text[position] == ord("-")):
            return False
    return True


@compiled
def _holds_words(text: Bytes, start: int, end: int) -> bool:
    """Figures, as in `p < 0.05 for both` or `14 samples`, define nothing unless capitals follow."""
    letter, mark = text[start] | 32, start + 1 + (text[start + 1] == SPACE)
    is_figures = (letter == ord("n") or letter == ord("p") or text[start] == ord("r")) and (
        ord("<") <= text[mark] <= ord(">") or (mark > start + 1 and text[mark] == ord("l"))
    )
    if is_digit(text[start]):
        mark = start
        while is_digit(text[mark]) or ord(",") <= text[mark] <= ord("."):
            mark += 1
        # `5-HT (5 hydroxytryptamine)` is no figure.
        is_figures = text[mark] == ord("%") or (
            text[mark] == SPACE and is_lower(text[max(0, start - 3)])
        )
    for position in range(start + is_figures, end):
        char = text[position]
        if is_upper(char) and not (is_figures and char == ord("P") and text[position + 1] < 65):
            return True
        if is_lower(char) and not is_figures:
            return True
    return False


@compiled
def _may_end_entry(text: Bytes, mark: int) -> bool:
    """Whether an acronym stands before the mark, and before a comma, also opens an item."""
    start = end = mark - (mark > 0 and text[mark] == ord("=") and text[mark - 1] == SPACE)
    capital, is_cut = -1, False
    while start > 0 and text[start - 1] > SPACE and end - start <= LONGEST_SHORT_FORM:
        start -= 1
        capital = start if capital < 0 and is_upper(text[start]) else capital
        is_cut |= bracket_step(text[start]) > 0 or text[start] == ord('"')
    if text[mark] == ord(",") and start > 1 and text[start - 1] == SPACE and not is_cut:
        before = text[start - 2]
        return capital > start and (before == ord(";") or before == ord(":") or before == ord("."))
    return capital > start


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

"""Splitting a site's region into tokens: runs of letters of one word, or of digits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder.lexicon import SCALE, Bytes, word_key, word_slot
from litmine.compiling import compiled

SPACE, PERIOD, PARAGRAPH = ord(" "), ord("."), ord("\n")
MOST_TOKENS = 48
TOKEN = np.dtype(
    [
        ("start", "<i8"),
        ("end", "<i8"),
        ("slot", "<i8"),
        ("opens_word", "<i8"),
        # What it costs an alignment to take no letter from this token, and from all before it.
        ("skip", "<f8"),
        ("skips_before", "<f8"),
    ]
)
Tokens = NDArray[Any]


@compiled
def is_upper(char: int) -> bool:
    return 65 <= char <= 90


@compiled
def is_lower(char: int) -> bool:
    return 97 <= char <= 122


@compiled
def is_digit(char: int) -> bool:
    return 48 <= char <= 57


@compiled
def is_alphanumeric(char: int) -> bool:
    return is_lower(char | 32) or is_digit(char)


@compiled
def bracket_step(char: int) -> int:
    """1 for an opening bracket, -1 for a closing one, else 0."""
    if char == 40 or char == 91 or char == 123:
        return 1
    return -1 if char == 41 or char == 93 or char == 125 else 0


@compiled
def reach_back(text: Bytes, start: int, end: int, most_words: int) -> int:
    """Where a long form that ends at `end` could start: in its sentence, and in its bracket."""
    depth = words = 0
    for position in range(end - 1, start - 1, -1):
        char = text[position]
        depth -= bracket_step(char)
        words += char == SPACE
        if depth < 0 or char == PARAGRAPH or words > most_words:
            return position + 1
        if char == SPACE and position >= 4 and _ends_sentence(text, position):
            return position + 1
    return start


@compiled
def _ends_sentence(text: Bytes, space: int) -> bool:
    if text[space - 1] != PERIOD or is_lower(text[space + 1]):
        return False
    # `St. George` and `U.S. Army` go on.
    for position in range(space - 4, space - 1):
        if text[position] == SPACE or text[position] == PERIOD:
            return not is_upper(text[position + 1])
    return True


@compiled
def tokenise(text: Bytes, start: int, end: int, words: NDArray[Any]) -> Tokens:
    """The last MOST_TOKENS tokens of the region."""
    tokens = np.empty(MOST_TOKENS, TOKEN)
    first, position = MOST_TOKENS, end
    while position > start and first > 0:
        position -= 1
        if not is_alphanumeric(text[position]):
            continue
        first -= 1
        token = tokens[first]
        token.end = position + 1
        while position > start and _continues(text[position - 1], text[position]):
            position -= 1
        token.start = position
        token.slot = word_slot(words, word_key(text, token.start, token.end))
    tokens = tokens[first:]
    total, previous_end = 0.0, start
    for index in range(len(tokens)):
        token = tokens[index]
        token.opens_word = index == 0 and first > 0
        for position in range(previous_end, token.start):
            token.opens_word |= text[position] == SPACE
        token.skip = _skip_cost(text, token, words[token.slot])
        token.skips_before = total
        total, previous_end = total + token.skip, token.end
    return tokens


@compiled
def _continues(before: int, char: int) -> bool:
    if is_digit(before) or is_digit(char):
        return is_digit(before) and is_digit(char)
    return is_lower(before | 32) and not (is_lower(before) and is_upper(char))


@compiled
def _skip_cost(text: Bytes, token: Any, word: Any) -> float:
    if word.is_function_word:
        return 0.4
    if is_digit(text[token.start]) or token.end - token.start <= 2:
        return 0.8
    usual = 2.2 if token.opens_word else 1.4
    return max(0.5, usual - 0.4 * float(word.skipped) / SCALE)

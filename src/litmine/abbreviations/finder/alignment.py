"""Aligning a short form's characters, in order, with a region's text.

One backward pass scores the best continuation from every possible match, which then serves every
start that the long form could have. Scores only shortlist and describe: the trees decide.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder.lexicon import SCALE, Bytes, Lexicon, letter_slot
from litmine.abbreviations.finder.tokens import Tokens, is_alphanumeric, is_digit, is_lower
from litmine.compiling import compiled

# Keeping only the matches nearest the end bounds the work on text such as DNA.
MOST_MATCHES = 160
WORD_INITIAL, TOKEN_INITIAL, CONSECUTIVE, PLURAL, INNER = 3.0, 2.6, 1.5, 1.5, 0.5
ENTERING_MID_TOKEN = 2.5
NO_MATCH = -1
MATCH = np.dtype(
    [
        ("letter", "<i8"),
        ("position", "<i8"),
        ("token", "<i8"),
        ("is_initial", "<i8"),
        ("own", "<f8"),
        ("onward", "<f8"),
        ("following", "<i8"),
    ]
)
Matches = NDArray[Any]
Floats = NDArray[np.float64]


@compiled
def short_form_letters(text: Bytes, start: int, end: int) -> tuple[Bytes, Floats]:
    """The letters and digits, and the running cost of leaving them unmatched."""
    letters, misses = np.empty(end - start, np.uint8), np.zeros(end - start + 1)
    count = 0
    for position in range(start, end):
        char = text[position]
        if is_alphanumeric(char):
            is_plural = char == ord("s") and position == end - 1 and count > 1
            cost = 0.3 if is_plural else 1.2 if is_digit(char) else 1.5 if is_lower(char) else 2.0
            letters[count], misses[count + 1] = char, misses[count] + cost
            count += 1
    return letters[:count], misses[: count + 1]


@compiled
def align(text: Bytes, letters: Bytes, misses: Floats, tokens: Tokens, lexicon: Lexicon) -> Matches:
    """Every match of a letter, last position first, each with its best continuation."""
    matches = _possible_matches(text, letters, tokens, lexicon)
    all_skips = tokens[-1].skips_before + tokens[-1].skip
    for index in range(len(matches)):
        match = matches[index]
        skips = tokens[match.token].skips_before + tokens[match.token].skip
        missed = misses[match.letter + 1]
        match.onward, match.following = missed - misses[-1] + skips - all_skips, NO_MATCH
        for later_index in range(index):
            later = matches[later_index]
            if later.letter <= match.letter or later.position <= match.position:
                continue
            score = later.onward + missed - misses[later.letter]
            if later.token != match.token:
                score += _entering(later) + skips - tokens[later.token].skips_before
            elif later.position == match.position + 1:
                score += max(CONSECUTIVE, later.own)
            else:
                score += later.own
            if score > match.onward:
                match.onward, match.following = score, later_index
    return matches


@compiled
def best_from(first: int, matches: Matches, misses: Floats, tokens: Tokens) -> tuple[float, int]:
    """The best score of a long form that starts at the token `first`, and its first match."""
    best, best_index = -np.inf, NO_MATCH
    for index in range(len(matches)):
        match = matches[index]
        if match.token < first:
            break
        skips = tokens[match.token].skips_before - tokens[first].skips_before
        score = _entering(match) + match.onward - misses[match.letter] - skips
        if score > best:
            best, best_index = score, index
    return best, best_index


@compiled
def _entering(match: Any) -> float:
    return float(match.own) - (0.0 if match.is_initial else ENTERING_MID_TOKEN)


@compiled
def _possible_matches(text: Bytes, letters: Bytes, tokens: Tokens, lexicon: Lexicon) -> Matches:
    matches, count = np.empty(MOST_MATCHES, MATCH), 0
    for number in range(len(tokens) - 1, -1, -1):
        token = tokens[number]
        digit = lexicon.words[token.slot].digit
        for position in range(token.end - 1, token.start - 1, -1):
            is_initial = position == token.start
            for letter in range(len(letters)):
                wanted = letters[letter] | 32
                if wanted != text[position] | 32 and not (is_initial and wanted == digit):
                    continue
                if count == MOST_MATCHES:
                    return matches
                match = matches[count]
                count += 1
                match.letter, match.position, match.token = letter, position, number
                match.is_initial = is_initial
                if is_initial:
                    match.own = WORD_INITIAL if token.opens_word else TOKEN_INITIAL
                elif letters[letter] == ord("s") and position == token.end - 1:
                    match.own = PLURAL
                else:
                    odds = lexicon.letters[letter_slot(text, token.start, position, token.end)]
                    match.own = min(TOKEN_INITIAL, INNER + 0.6 * odds / SCALE)
    return matches[:count]

"""Shortlisting and describing each site's possible long forms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder import features
from litmine.abbreviations.finder.alignment import NO_MATCH, align, best_from, short_form_letters
from litmine.abbreviations.finder.features import FEATURES, character_kind
from litmine.abbreviations.finder.lexicon import Bytes, Lexicon
from litmine.abbreviations.finder.sites import Layout
from litmine.abbreviations.finder.tokens import (
    SPACE,
    Tokens,
    bracket_step,
    is_alphanumeric,
    reach_back,
    tokenise,
)
from litmine.compiling import compiled

SHORTLIST = 6
MOST_ENDS = 3
# A candidate is dropped if it trails its site's best by more than this, or matches next to nothing.
WIDEST_MARGIN = 8.0
LOWEST_SCORE = -6.0
PLAIN, REVERSED, ENTRY = int(Layout.PLAIN), int(Layout.REVERSED), int(Layout.ENTRY)
CANDIDATE = np.dtype([(name, "<i8") for name in ("site", "group", "start", "end")])
Rows = NDArray[Any]


@compiled
def shortlist(
    text: Bytes, sites: NDArray[np.int64], first_site: int, most: int, lexicon: Lexicon
) -> tuple[Rows, Rows]:
    """Candidates and their features, for up to `most` sites."""
    room = most * SHORTLIST * MOST_ENDS
    candidates, rows = np.empty(room, CANDIDATE), np.empty(room, FEATURES)
    count = 0
    for number in range(first_site, min(first_site + most, len(sites))):
        site = sites[number]
        first, end = count, site[3]
        if REVERSED <= site[4] < ENTRY:
            # In `SF (long form; more)`, the long form may end at a separator.
            ends = depth = 0
            for position in range(site[2] + 1, site[3]):
                depth += bracket_step(text[position - 1])
                is_separator = text[position] == ord(";") or text[position] == ord(",")
                if (
                    is_separator
                    and text[position + 1] == SPACE
                    and not depth
                    and ends < MOST_ENDS - 1
                ):
                    ends += 1
                    count += _ending_at(
                        text, site, position, lexicon, candidates[count:], rows[count:]
                    )
        count += _ending_at(text, site, end, lexicon, candidates[count:], rows[count:])
        for index in range(first, count):
            candidates[index].site, candidates[index].group = number, site[5]
    return candidates[:count], rows[:count]


@compiled
def plain_or_bracketed(
    sites: NDArray[np.int64], candidates: NDArray[np.int64], rows: Rows
) -> NDArray[np.bool_]:
    """Outside brackets, a candidate must match from its first letter on, and stop at the best end.

    The trees have only seen ends that a bracket marks, so the alignment chooses among ends.
    """
    kept, best = np.zeros(len(rows), np.bool_), np.full(len(sites), -1)
    for index in range(len(rows)):
        row, group = rows[index], candidates[index, 1]
        faults = row.missed_capitals + row.missed_digits + row.holds_short_form + row.trimmed_front
        kept[index] = faults == 0 and row.opens_on_first_letter == 1
        rival = best[group]
        if kept[index] and (
            rival < 0
            or (row.score, -candidates[index, 3]) >= (rows[rival].score, -candidates[rival, 3])
        ):
            best[group] = index
    for index in range(len(rows)):
        is_best_end = (
            kept[index] and candidates[index, 3] == candidates[best[candidates[index, 1]], 3]
        )
        kept[index] = is_best_end or not sites[candidates[index, 0], 6]
    return kept


@compiled
def _ending_at(
    text: Bytes, site: NDArray[np.int64], end: int, lexicon: Lexicon, candidates: Rows, rows: Rows
) -> int:
    """Write the best candidates that end at `end`, and return how many there are."""
    short_start, short_end = site[0], site[1]
    letters, misses = short_form_letters(text, short_start, short_end)
    start = reach_back(text, site[2], end, 2 * len(letters) + (12 if site[4] >= REVERSED else 6))
    tokens = tokenise(text, start, end, lexicon.words)
    if len(tokens) == 0:
        return 0
    matches = align(text, letters, misses, tokens, lexicon)
    scores, paths = np.full(len(tokens), -np.inf), np.full(len(tokens), NO_MATCH)
    starts = _possible_starts(text, start, end, tokens)
    for first in range(len(tokens)):
        if starts[first] >= 0 and end - starts[first] > short_end - short_start:
            scores[first], paths[first] = best_from(first, matches, misses, tokens)
    best = scores.max()
    if best < LOWEST_SCORE:
        return 0
    shared = np.zeros(1, FEATURES)
    _describe_site(shared[0], text, site, lexicon)
    repeated = features.longest_repeat(text, start, end)
    count = min(SHORTLIST, (scores >= max(best - WIDEST_MARGIN, LOWEST_SCORE)).sum())
    for rank in range(count):
        first = int(scores.argmax())
        rows[rank] = shared[0]
        row, candidate = rows[rank], candidates[rank]
        row.score, row.behind_best, row.rank = scores[first], best - scores[first], rank
        scores[first] = -np.inf
        row.ahead_of_next = min(row.score - scores.max(), WIDEST_MARGIN)
        row.trimmed_front = site[4] >= REVERSED and starts[first] > site[2]
        row.trimmed_back = end < site[3]
        row.repeated = repeated >= end - starts[first]
        row.repeated_further = first > 0 and repeated >= end - tokens[first - 1].start
        used_letters, used_tokens = features.describe_alignment(
            row, text, letters, matches, paths[first], lexicon, tokens
        )
        features.describe_misses(row, text, letters, tokens, first, used_letters, used_tokens)
        features.describe_cover(row, text, letters, tokens, first, lexicon)
        features.describe_tokens(row, text, tokens, first, used_tokens, lexicon)
        features.describe_left_edge(row, text, tokens, first, lexicon)
        features.describe_long_form(row, text, starts[first], end, short_start, short_end)
        candidate.start, candidate.end = starts[first], end
    most_matched = max([rows[rank].matched_share for rank in range(count)])
    for rank in range(count):
        rows[rank].matched_behind_best = most_matched - rows[rank].matched_share
    return int(count)


@compiled
def _possible_starts(text: Bytes, start: int, end: int, tokens: Tokens) -> NDArray[np.int64]:
    """Where a long form that opens with each token starts, or -1. Its brackets must balance."""
    starts = np.full(len(tokens), -1)
    depth, position = 0, end
    for number in range(len(tokens) - 1, -1, -1):
        token = tokens[number]
        while position > token.start:
            position -= 1
            depth += bracket_step(text[position])
        # `(+)-catechin` starts at its bracket.
        opening, inner = position, depth
        while (
            opening > start
            and text[opening - 1] != SPACE
            and not is_alphanumeric(text[opening - 1])
        ):
            opening -= 1
            inner += bracket_step(text[opening])
            if inner == 0 and bracket_step(text[opening]) > 0 and token.opens_word:
                starts[number] = opening
        if starts[number] < 0 and depth == 0:
            is_glued = position > start and is_alphanumeric(text[position - 1])
            starts[number] = -1 if is_glued else position
    return starts


@compiled
def _describe_site(row: Any, text: Bytes, site: NDArray[np.int64], lexicon: Lexicon) -> None:
    features.describe_short_form(row, text, site[0], site[1], lexicon)
    row.layout = PLAIN if site[4] == ENTRY else site[4]
    first_end, second_end = (site[1], site[3]) if site[4] >= REVERSED else (site[3], site[1])
    row.glued = bracket_step(text[first_end]) > 0
    is_closed = bracket_step(text[second_end]) < 0
    row.after_bracket = character_kind(text[second_end + 1]) if is_closed else 3

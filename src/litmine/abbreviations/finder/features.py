"""What the trees see of a candidate. No feature names a word or an abbreviation."""

from typing import Any

import numpy as np

from litmine.abbreviations.finder.alignment import NO_MATCH, Matches
from litmine.abbreviations.finder.lexicon import Bytes, Lexicon, word_key, word_slot
from litmine.abbreviations.finder.tokens import (
    SPACE,
    Tokens,
    bracket_step,
    is_alphanumeric,
    is_digit,
    is_lower,
    is_upper,
)
from litmine.compiling import compiled

# Other mentions are looked for only this far away, which keeps the time linear.
NEARBY = 1500
NAMES = """
    layout glued after_bracket
    short_letters short_capitals short_lowercase short_digits short_spaces short_hyphens short_marks
    short_first short_second short_last short_frequency short_is_function_word
    later_uses earlier_uses text_after
    score score_a_letter behind_best ahead_of_next rank
    matched_share initials consecutive inner inner_score weakest_inner mid_token_entries
    word_inside case_agrees missed_capitals missed_lowercase missed_digits missed_first missed_last
    out_of_order missed_anywhere opens_on_first_letter
    covered_share covered_gain longest_cover first_covers uncovered_words matched_behind_best
    skipped_first skipped_last skipped_words skipped_function_words skipped_parts skip_cost
    unused_capitals least_skippable
    tokens words characters characters_a_letter spare_words function_words commas stops brackets
    holds_short_form trimmed_front trimmed_back repeated repeated_further
    first_opens_word first_kind first_is_function_word first_opens first_belongs first_frequency
    first_length last_is_function_word last_closes least_belongs
    gap_before before_kind before_is_function_word before_opens before_belongs before_frequency
    before_initial_fits
""".split()  # noqa: SIM905 - a line for each family of features
FEATURES = np.dtype([(name, "<f4") for name in NAMES])


@compiled
def character_kind(char: int) -> int:
    if is_alphanumeric(char):
        return 0 if is_lower(char) else 1 if is_upper(char) else 2
    return 3 if char == SPACE else 4 if char == ord("-") else 5


@compiled
def describe_short_form(row: Any, text: Bytes, start: int, end: int, lexicon: Lexicon) -> None:
    for position in range(start, end):
        kind = character_kind(text[position])
        row.short_letters += kind <= 2
        row.short_lowercase += kind == 0
        row.short_capitals += kind == 1
        row.short_digits += kind == 2
        row.short_spaces += kind == 3
        row.short_hyphens += kind == 4
        row.short_marks += kind == 5
    row.short_first, row.short_last = character_kind(text[start]), character_kind(text[end - 1])
    row.short_second = character_kind(text[min(start + 1, end - 1)])
    if row.short_capitals <= is_upper(text[start]):
        word = lexicon.words[word_slot(lexicon.words, word_key(text, start, end))]
        row.short_frequency, row.short_is_function_word = word.frequency, word.is_function_word
    row.text_after = min(len(text) - end, NEARBY)
    if end - start > 2 and text[end - 1] == ord("s") and not is_lower(text[end - 2]):
        end -= 1
    last, offset = text[end - 1], max(0, start - NEARBY)
    count = max(0, min(len(text) - (end - start), end + NEARBY) - offset)
    firsts, lasts = text[offset : offset + count], text[offset + end - start - 1 :]
    for step in _true_at((firsts == text[start]) & (lasts[:count] == last)):
        if _is_mention(text, offset + step, start, end):
            row.earlier_uses += offset + step < start
            row.later_uses += offset + step > start


@compiled
def _true_at(flags: Any) -> Any:
    """Where a few of many flags are set. Eight are tested at once."""
    words, found, count = (
        flags[: len(flags) // 8 * 8].view(np.uint64),
        np.empty(len(flags), np.int32),
        0,
    )
    for word in range(len(words) + 1):
        if word == len(words) or words[word]:
            for step in range(8 * word, min(8 * word + 8, len(flags))):
                found[count] = step
                count += flags[step]
    return found[:count]


@compiled
def _is_mention(text: Bytes, position: int, start: int, end: int) -> bool:
    for offset in range(1, end - start):
        if text[position + offset] != text[start + offset]:
            return False
    after = text[position + end - start]
    starts_word = position == 0 or not is_alphanumeric(text[position - 1])
    return starts_word and (after == ord("s") or not is_lower(after))


@compiled
def longest_repeat(text: Bytes, start: int, end: int) -> int:
    """How many of the characters before `end` also stand, in a row, somewhere else nearby."""
    longest, offset = 0, max(0, end - NEARBY)
    near, bit = text[offset : end + NEARBY], np.uint8(32)
    one, two, three = (
        np.uint8(text[end - 3] | bit),
        np.uint8(text[end - 2] | bit),
        np.uint8(text[end - 1] | bit),
    )
    # Comparing three characters at once passes over nearly every position.
    ends = (near[:-2] | bit == one) & (near[1:-1] | bit == two) & (near[2:] | bit == three)
    for step in _true_at(ends):
        other = offset + step + 2
        if other != end - 1:
            length, most = 1, min(end - start, other + 1)
            while length < most and text[other - length] | 32 == text[end - 1 - length] | 32:
                length += 1
            longest = max(longest, length)
    return longest


@compiled
def describe_alignment(
    row: Any,
    text: Bytes,
    letters: Bytes,
    matches: Matches,
    index: int,
    lexicon: Lexicon,
    tokens: Tokens,
) -> tuple[int, int]:
    """Describe the path from the match `index`; return bit sets of the letters and tokens used."""
    used_letters = used_tokens = 0
    previous_position = previous_token = -2
    row.weakest_inner = 3
    while index != NO_MATCH:
        match = matches[index]
        if match.is_initial:
            row.initials += 1
        elif match.position == previous_position + 1:
            row.consecutive += 1
        else:
            row.inner += 1
            row.inner_score += match.own
            row.weakest_inner = min(row.weakest_inner, match.own)
            row.mid_token_entries += match.token != previous_token
            end = tokens[match.token].end
            if end - match.position > 3:
                slot = word_slot(lexicon.words, word_key(text, match.position, end))
                row.word_inside += lexicon.words[slot].frequency > 0
        row.case_agrees += is_upper(text[match.position]) and is_upper(letters[match.letter])
        used_letters |= 1 << match.letter
        used_tokens |= 1 << match.token
        previous_position, previous_token, index = match.position, match.token, match.following
    row.matched_share = (row.initials + row.consecutive + row.inner) / len(letters)
    row.score_a_letter = row.score / len(letters)
    return used_letters, used_tokens


@compiled
def describe_misses(
    row: Any,
    text: Bytes,
    letters: Bytes,
    tokens: Tokens,
    first: int,
    used_letters: int,
    used_tokens: int,
) -> None:
    row.missed_first = not used_letters & 1
    row.missed_last = not used_letters >> (len(letters) - 1)
    row.opens_on_first_letter = text[tokens[first].start] | 32 == letters[0] | 32
    before = text[tokens[first - 1].start] | 32 if first else 0
    row.before_initial_fits = before == letters[0] | 32
    for letter in range(len(letters)):
        if used_letters >> letter & 1:
            continue
        char = letters[letter]
        row.missed_capitals += is_upper(char)
        row.missed_lowercase += is_lower(char)
        row.missed_digits += is_digit(char)
        row.before_initial_fits += 2 * (before == char | 32)
        is_present = False
        for position in range(tokens[first].start, tokens[-1].end):
            is_present |= text[position] | 32 == char | 32
        row.missed_anywhere += not is_present
        for number in range(first, len(tokens)):
            if not used_tokens >> number & 1 and text[tokens[number].start] | 32 == char | 32:
                used_tokens |= 1 << number
                row.out_of_order += 1
                break


@compiled
def describe_cover(
    row: Any, text: Bytes, letters: Bytes, tokens: Tokens, first: int, lexicon: Lexicon
) -> None:
    """Cover the short form with the tokens' beginnings in any order, as `Lsm` is by `Sm-like`."""
    used = covered = letter = 0
    while letter < len(letters):
        longest, chosen = 0, 0
        for number in range(first, len(tokens)):
            token, length = tokens[number], 0
            most = 0 if used >> number & 1 else min(token.end - token.start, len(letters) - letter)
            while (
                length < most and text[token.start + length] | 32 == letters[letter + length] | 32
            ):
                length += 1
            if length > longest:
                longest, chosen = length, number
        used |= (longest > 0) << chosen
        covered, letter = covered + longest, letter + max(1, longest)
        row.longest_cover = max(row.longest_cover, longest)
    row.covered_share, row.first_covers = covered / len(letters), used >> first & 1
    row.covered_gain = row.covered_share - row.matched_share
    for number in range(first, len(tokens)):
        is_content = not lexicon.words[tokens[number].slot].is_function_word
        row.uncovered_words += tokens[number].opens_word and is_content and not used >> number & 1


@compiled
def describe_tokens(
    row: Any, text: Bytes, tokens: Tokens, first: int, used_tokens: int, lexicon: Lexicon
) -> None:
    row.least_belongs = row.least_skippable = 127
    for number in range(first, len(tokens)):
        token = tokens[number]
        word = lexicon.words[token.slot]
        row.words += token.opens_word or number == first
        row.function_words += word.is_function_word
        if not word.is_function_word:
            row.least_belongs = min(row.least_belongs, word.belongs)
        if used_tokens >> number & 1:
            continue
        row.skip_cost += token.skip
        row.skipped_first += used_tokens & ((1 << number) - 1) == 0
        row.skipped_last += used_tokens >> number == 0
        row.unused_capitals += is_upper(text[token.start])
        if word.is_function_word:
            row.skipped_function_words += 1
        else:
            row.skipped_words += token.opens_word
            row.skipped_parts += not token.opens_word
            row.least_skippable = min(row.least_skippable, word.skipped)
    row.tokens = len(tokens) - first
    row.spare_words = row.words - row.short_letters
    word = lexicon.words[tokens[-1].slot]
    row.last_is_function_word, row.last_closes = word.is_function_word, word.closes


@compiled
def describe_left_edge(row: Any, text: Bytes, tokens: Tokens, first: int, lexicon: Lexicon) -> None:
    token = tokens[first]
    word = lexicon.words[token.slot]
    row.first_opens_word, row.first_kind = token.opens_word, character_kind(text[token.start])
    row.first_is_function_word, row.first_frequency = word.is_function_word, word.frequency
    row.first_opens, row.first_belongs = word.opens, word.belongs
    row.first_length = token.end - token.start
    if first == 0:
        # Nothing before can be part of the long form, as if a mark and a function word stood there.
        row.gap_before, row.before_kind, row.before_is_function_word = 6, 3, 1
        row.before_opens = row.before_belongs = -127
        return
    token = tokens[first - 1]
    word = lexicon.words[token.slot]
    row.gap_before, row.before_kind = (
        character_kind(text[token.end]),
        character_kind(text[token.start]),
    )
    row.before_is_function_word, row.before_frequency = word.is_function_word, word.frequency
    row.before_opens, row.before_belongs = word.opens, word.belongs


@compiled
def describe_long_form(
    row: Any, text: Bytes, start: int, end: int, short_start: int, short_end: int
) -> None:
    row.characters = end - start
    row.characters_a_letter = row.characters / row.short_letters
    for position in range(start, end):
        char = text[position]
        if position + 1 < end and text[position + 1] == SPACE:
            row.commas += char == ord(",")
            row.stops += char == ord(";") or char == ord(":") or char == ord(".")
        row.brackets += bracket_step(char) > 0
        if char == text[short_start] and position + short_end - short_start <= end:
            row.holds_short_form += _is_mention(text, position, short_start, short_end)

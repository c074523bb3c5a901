"""Learning the finder's lexicon from a corpus's plainly right definitions, without labels.

It keeps no pair, only the logarithms of counts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import log, log1p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.alignment import NO_MATCH, align, best_from, short_form_letters
from litmine.abbreviations.finder.features import FEATURES
from litmine.abbreviations.finder.folding import FoldedText
from litmine.abbreviations.finder.lexicon import (
    LETTER_BITS,
    SCALE,
    WORD,
    Bytes,
    Lexicon,
    letter_slot,
    word_key,
    word_slot,
)
from litmine.abbreviations.finder.proposals import propose
from litmine.abbreviations.finder.sites import LATIN_SYMBOLS, Layout
from litmine.abbreviations.finder.tokens import Tokens, tokenise
from litmine.compiling import compiled
from litmine.corpus.shards import shard_passages
from litmine.files.atomic import read_json, whole_file, write_json

# The lexicon keeps only common words, so more text than this changes little.
CHARACTERS_A_CORPUS = 500_000_000
_LOWERCASE_WORD = re.compile(r"\b[a-z]+\b")
_WORD_BEFORE = re.compile(r"([A-Za-z]+) $")
FUNCTION_WORDS = """
    a an the and or nor but of in on at to for from by with without as into via than between
    is are was were be been has have had that which who this these those its their our we both
""".split()  # noqa: SIM905
NUMBER_WORDS = """
    zero|one i first|two ii second|three iii third|four iv fourth|five v fifth|six vi sixth
    |seven vii seventh|eight viii eighth|nine ix ninth
""".split("|")  # noqa: SIM905
MOST_WORDS = 50_000
ROUNDS = 3
# Estimates are drawn towards the average as if by this many observations.
PRIOR = 3.0


def harvest_shard(shard: Path, harvest: Path, shards: int) -> None:
    lexicon, room = bare_lexicon(), CHARACTERS_A_CORPUS // shards
    words: Counter[str] = Counter()
    definitions: set[tuple[str, str, str]] = set()
    for passage in shard_passages(shard):
        text = FoldedText(passage).text
        words.update(_LOWERCASE_WORD.findall(text))
        definitions.update(_plain_definitions(text, lexicon))
        if (room := room - len(text)) < 0:
            break
    write_json(harvest, {"words": words, "definitions": sorted(definitions)}, indent=None)


def _plain_definitions(passage: str, lexicon: Lexicon) -> Iterator[tuple[str, str, str]]:
    """Yield short form, long form and the word before, where every letter is accounted for."""
    proposals = propose(passage, lexicon)
    if not len(proposals.features):
        return
    text, rows = proposals.folded.text, proposals.features.view(FEATURES)[:, 0]
    is_plain = (
        (rows["layout"] <= Layout.FIRST_PART)
        & (rows["rank"] == 0)
        & (rows["matched_share"] == 1)
        & (rows["opens_on_first_letter"] == 1)
        & (rows["short_letters"] >= 2)
        & (rows["short_capitals"] >= 1)
        & (rows["score_a_letter"] >= 1.2)
        & (rows["holds_short_form"] + rows["stops"] + rows["first_is_function_word"] == 0)
    )
    for index in np.flatnonzero(is_plain):
        number, _, start, end = proposals.candidates[index].tolist()
        site = proposals.sites[number]
        before = _WORD_BEFORE.search(text, max(0, start - 30), start)
        if not site.unbracketed:
            short = text[site.short_start : site.short_end]
            yield short, text[start:end].lower(), before[1].lower() if before else ""


def bare_lexicon() -> Lexicon:
    return Lexicon(_word_table({}), np.zeros(1 << LETTER_BITS, np.int8))


def write_lexicon(harvests: list[Path], lexicon: Path) -> None:
    frequency: Counter[str] = Counter()
    before: dict[tuple[str, str], set[str]] = defaultdict(set)
    for harvest in map(read_json, harvests):
        frequency.update(harvest["words"])
        for short, long, word in harvest["definitions"]:
            before[short, long].add(word)
    # Each round aligns with the tables of the last, which settles which `c` of
    # `electrocardiogram` is the one in `ECG`.
    current = bare_lexicon()
    for _ in range(ROUNDS):
        roles, letters = _observe(before, current)
        current = Lexicon(_word_table(_word_statistics(frequency, roles)), letters)
    with whole_file(lexicon) as scratch:
        np.savez_compressed(scratch, **current._asdict())


def _observe(
    definitions: Mapping[tuple[str, str], Iterable[str]], lexicon: Lexicon
) -> tuple[dict[str, Counter[str]], NDArray[np.int8]]:
    """Count by distinct definition, so that a famous one weighs no more than a rare one."""
    roles: dict[str, Counter[str]] = defaultdict(Counter)
    seen, taken = np.zeros((2, 1 << LETTER_BITS))
    for (short, long), words_before in definitions.items():
        text = kernel.as_bytes(f"{long} {short}")
        tokens, used = _trace(text, len(long), len(long) + 1 + len(short), lexicon, seen, taken)
        words = [long[start:end] for start, end in tokens[["start", "end"]].tolist()]
        roles["before"].update(sorted(filter(None, words_before)))
        roles["first"].update(words[:1])
        roles["last"].update(words[-1:])
        roles["within"].update(words)
        roles["skipped"].update(word for word, gave in zip(words, used, strict=True) if not gave)
    rate = (taken.sum() + 1) / (seen.sum() + 1)
    odds = np.log((taken + PRIOR * rate) / (seen + PRIOR) / rate)
    return roles, np.clip((odds * SCALE).round(), -127, 127).astype(np.int8)


@compiled
def _trace(
    text: Bytes,
    long_end: int,
    short_end: int,
    lexicon: Lexicon,
    seen: NDArray[np.float64],
    taken: NDArray[np.float64],
) -> tuple[Tokens, NDArray[np.bool_]]:
    """Align one definition, tally its inner letters, and say which tokens gave a letter."""
    letters, misses = short_form_letters(text, long_end + 1, short_end)
    tokens = tokenise(text, 0, long_end, lexicon.words)
    matches = align(text, letters, misses, tokens, lexicon)
    used = np.zeros(len(tokens), np.bool_)
    index = best_from(0, matches, misses, tokens)[1]
    while index != NO_MATCH:
        match = matches[index]
        token = tokens[match.token]
        used[match.token] = True
        if not match.is_initial:
            taken[letter_slot(text, token.start, match.position, token.end)] += 1
        index = match.following
    for token in tokens:
        for position in range(token.start + 1, token.end):
            seen[letter_slot(text, token.start, position, token.end)] += 1
    return tokens, used


def _word_statistics(
    frequency: Counter[str], roles: Mapping[str, Counter[str]]
) -> dict[str, dict[str, float]]:
    totals = {role: counts.total() + 1 for role, counts in roles.items()}
    ten_millions = (frequency.total() + 1) / 1e7

    def share(word: str, role: str, *among: str) -> float:
        """The log odds that the word has `role` and not the others, against the average word."""
        count, all_counts = roles[role][word], totals.get(role, 1)
        others, all_others = (
            sum(roles[r][word] for r in among),
            sum(totals.get(r, 1) for r in among),
        )
        if "within" in among:
            others, all_others = others - count, max(1, all_others - all_counts)
        rate = all_counts / (all_counts + all_others)
        return log((count + PRIOR * rate) / (others + PRIOR * (1 - rate)) * (1 - rate) / rate)

    weight = frequency + Counter({word: 10 * count for word, count in roles["within"].items()})
    return {
        word: {
            "frequency": log1p(frequency[word] / ten_millions),
            "opens": share(word, "first", "before"),
            "belongs": share(word, "within", "before"),
            "skipped": share(word, "skipped", "within"),
            "closes": share(word, "last", "within"),
        }
        for word, _ in weight.most_common(MOST_WORDS)
    }


def _word_table(statistics: Mapping[str, Mapping[str, float]]) -> NDArray[Any]:
    digits = {word: str(at) for at, words in enumerate(NUMBER_WORDS) for word in words.split()}
    digits |= {element: symbol[0].lower() for symbol, element in LATIN_SYMBOLS.items()}
    words = dict.fromkeys([*FUNCTION_WORDS, *digits, *statistics])
    table = np.zeros(2 * len(words) + 1, WORD)
    for word in words:
        key = word_key(kernel.as_bytes(word), 0, len(word))
        entry = table[word_slot(table, key)]
        entry["key"], entry["is_function_word"] = key, word in FUNCTION_WORDS
        entry["digit"] = ord(digits.get(word, "\0"))
        for name, value in statistics.get(word, {}).items():
            entry[name] = max(-127, min(127, round(value * SCALE)))
    return table

"""Gathering word counts and plainly right definitions from a corpus, by rule and without labels."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from litmine.abbreviations.finder.features import FEATURES
from litmine.abbreviations.finder.folding import FoldedText
from litmine.abbreviations.finder.lexicon import Lexicon
from litmine.abbreviations.finder.lexicon_building import bare_lexicon
from litmine.abbreviations.finder.proposals import propose
from litmine.abbreviations.finder.sites import Layout
from litmine.corpus.shards import shard_passages
from litmine.files.atomic import write_json

# The lexicon keeps only common words, so more text than this changes little.
CHARACTERS_A_CORPUS = 500_000_000
_LOWERCASE_WORD = re.compile(r"\b[a-z]+\b")
_WORD_BEFORE = re.compile(r"([A-Za-z]+) $")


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

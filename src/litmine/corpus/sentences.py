"""Splitting text at sentence-ending periods and at commas."""

import re
from collections.abc import Iterator

# A period ends a sentence when what follows could start one: a capital, a digit, a bracket, or a
# name such as p53 or mRNA.
_CANDIDATE_END = re.compile(
    r"""\.["'”’)\]]*(?=\s+["'“‘]?(?:[^\Wa-z]|[(\[]|[a-z]{1,3}-?[A-Z0-9]))"""
)
_ENDS_IN_ABBREVIATION = re.compile(
    r"(?:^|[\s(\[])(?:(?i:al|approx|cf|e\.g|eqs?|figs?|i\.e|refs?|suppl|viz|vol)"
    r"|ca|no|No|pp|spp?|vs|Co|Drs?|Inc|Ltd|Mrs?|Prof|St|(?:[A-Z]\.)+[A-Z])$"
)
_LONGEST_ABBREVIATION = 12
_CLAUSE_END = re.compile(r",\s")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield each sentence's offsets, without the white space around it."""
    start = 0
    for end in _CANDIDATE_END.finditer(text):
        before = text[max(0, end.start() - _LONGEST_ABBREVIATION) : end.start()]
        if not _ENDS_IN_ABBREVIATION.search(before):
            yield from _trimmed(text, start, end.end())
            start = end.end()
    yield from _trimmed(text, start, len(text))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def clauses(sentence: str) -> list[str]:
    """Split at commas, except those inside a token, as in `2,4-dinitrophenol`."""
    return [clause for part in _CLAUSE_END.split(sentence) if (clause := part.strip())]


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if stripped := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(stripped)

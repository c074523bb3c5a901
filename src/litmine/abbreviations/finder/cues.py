"""The sites that cue words and glossaries offer, outside any bracket."""

import re
from collections.abc import Iterator

from litmine.abbreviations.finder.sites import (
    LONGEST_REGION,
    Layout,
    Site,
    Span,
    is_acronym,
    region_before,
    trimmed,
    word_before,
)

_WORD = r"\"?([A-Za-z0-9](?:[\w/&+.-]{0,22}[\w+])?)"
_SHORT_FORM_FOLLOWS = re.compile(
    r"(?:,? (?:(?:often|commonly|usually|also|which is|is|are) )*"
    r"(?:abbreviated|shortened|here(?:in)?after|henceforth|known as|also called|referred to as)"
    r"(?: (?:here|referred|called|termed|abbreviated|as|to|by|simply|the))*|, or(?: simply)?) "
    + _WORD
)
_LONG_FORM_FOLLOWS = re.compile(
    r",? (?:which |is )*(?:stands for|standing for|short for|denotes|means"
    r"|an? (?:abbreviation|acronym) (?:for|of)) (?:the )?"
)
_LONGEST_LEAD_IN = 30
_HEADINGS = ("bbreviations", "BBREVIATIONS", "cronyms", "CRONYMS", "lossary", "LOSSARY")
_GLOSSARY_CHARACTERS = 5000
_TOKEN = re.compile(r"[A-Za-z0-9][\w/&+]*(?:-[A-Z0-9][\w/&+]*)*")
_ENTRY_END = re.compile(r"[;\n]|\.(?:[ \n]|$)|$")
_PHRASE_END = re.compile(r"[;\n(]|[.,](?:[ \n]|$)|$")
MOST_WORDS = 12


def cue_sites(text: str, hint: int) -> Iterator[Site]:
    """The sites of a cue phrase, if the space at `hint` is part of one."""
    start, end = max(0, hint - _LONGEST_LEAD_IN), hint + LONGEST_REGION
    cue = _SHORT_FORM_FOLLOWS.search(text, start, hint + 3 * _LONGEST_LEAD_IN)
    if cue and cue.start() <= hint < cue.end() and is_acronym(text, *cue.span(1)):
        yield Site(
            *cue.span(1), *region_before(text, cue.start()), Layout.PLAIN, cue.start(1), True
        )
    cue = _LONG_FORM_FOLLOWS.search(text, start, hint + _LONGEST_LEAD_IN)
    if cue and cue.start() <= hint < cue.end():
        short = word_before(text, region_before(text, cue.start())[1])
        if is_acronym(text, *short):
            # Running text does not mark where the long form stops, so every word's end is tried.
            stop = _next(_PHRASE_END, text, cue.end(), end)
            ends = [at for at in range(cue.end(), stop) if text[at] == " "][:MOST_WORDS]
            yield from _ending_at(text, short, cue.end(), [*ends, stop])


def _marked_entries(text: str, marks: list[int]) -> Iterator[tuple[int, int, int]]:
    """Yield the short form and the start of the rest in `SF: ...`, `SF = ...` and `; SF, ...`."""
    for mark in marks:
        start, end = word_before(text, mark - (text[mark - 1] == " "))
        opens_item = start < 2 or text[start - 2] in ";:." or text[start - 1] == "\n"
        if (text[mark] != "," or opens_item) and is_acronym(text, start, end):
            yield start, end, mark + 1


def _headed_entries(text: str, is_headed: bool) -> Iterator[tuple[int, int, int]]:
    """Under a heading, any acronym may open an entry, as in a table that has lost its lines."""
    for heading in _HEADINGS if is_headed else ():
        start = text.find(heading)
        while start >= 0:
            end = start + _GLOSSARY_CHARACTERS
            for token in _TOKEN.finditer(text, start + len(heading), end):
                if text[token.end() : token.end() + 1] in " -" and is_acronym(text, *token.span()):
                    yield *token.span(), token.end()
            start = text.find(heading, end)


def glossary_sites(text: str, marks: list[int], is_headed: bool) -> Iterator[Site]:
    """`marks` are the offsets of the colons, commas and equals signs that may follow an acronym."""
    entries = sorted({*_marked_entries(text, marks), *_headed_entries(text, is_headed)})
    for number, (*short, start) in enumerate(entries):
        start += len(text[start : start + 4]) - len(text[start : start + 4].lstrip(" -="))
        stop = _next(_ENTRY_END, text, start, start + LONGEST_REGION)
        # The long form may itself hold an acronym, so the next entry is not the only end.
        following = [entry[0] for entry in entries[number + 1 : number + 3]]
        ends = [end - text.endswith(", ", 0, end) * 2 for end in following if start < end < stop]
        yield from _ending_at(text, (short[0], short[1]), start, [*ends, stop])


def _ending_at(text: str, short: Span, start: int, ends: list[int]) -> Iterator[Site]:
    for end in ends:
        region = trimmed(text, start, end)
        if region[0] < region[1]:
            yield Site(*short, *region, Layout.ENTRY, short[0], True)


def _next(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = pattern.search(text, start, end)
    return match.start() if match else start

"""Places in folded text where a definition might stand."""

import re
from enum import IntEnum
from typing import NamedTuple

Span = tuple[int, int]

LONGEST_SHORT_FORM = 24
LONGEST_REGION = 300
LATIN_SYMBOLS = {"Na": "sodium", "K": "potassium", "Ag": "silver", "Au": "gold", "Fe": "iron"}
LATIN_SYMBOLS |= {"Pb": "lead", "Hg": "mercury", "Sn": "tin", "Sb": "antimony", "W": "tungsten"}
_SHORT_FORM = re.compile(r"(?=[^A-Za-z]*[A-Za-z])[\w(\[+][^\s=<>%~;]*(?: [^\s=<>%~;]+){0,2}")


class Layout(IntEnum):
    """How the two forms stand. From REVERSED on, the short form comes first."""

    PLAIN = 0  # long form (SF)
    FIRST_PART = 1  # long form (SF; n = 12)
    FIRST_WORD = 2  # long form (SF version 12)
    LATER_PART = 3  # long form (EC 1.2.3; SF)
    INSIDE = 4  # (long form, SF)
    REVERSED = 5  # SF (long form)
    REVERSED_CUED = 6  # SF (for long form)
    REVERSED_INSIDE = 7  # (SF, long form)
    ENTRY = 8  # SF: long form


class Site(NamedTuple):
    """A short form and the region in which to look for its long form.

    Sites of one group exclude each other; a group is named by the offset of its bracket or short
    form. `unbracketed` sites are scored as if they were PLAIN, and never trained on.
    """

    short_start: int
    short_end: int
    region_start: int
    region_end: int
    layout: int
    group: int
    unbracketed: bool = False


def could_be_short_form(text: str, start: int, end: int) -> bool:
    return end - start <= LONGEST_SHORT_FORM and bool(_SHORT_FORM.fullmatch(text, start, end))


def trimmed(text: str, start: int, end: int) -> Span:
    """Drop spaces and quotes from both ends. A lone final apostrophe is a prime, and stays."""
    piece = text[start:end]
    inner = piece.lstrip(" \"'`")
    kept = inner.rstrip(" \"'" if "'" in piece[: len(piece) - len(inner)] else ' "')
    return end - len(inner), end - len(inner) + len(kept)


def region_before(text: str, end: int) -> Span:
    """The text that ends at `end`, less any closing quote, from the start of a word."""
    start = max(0, end - LONGEST_REGION)
    if start:
        start = text.find(" ", start, end) + 1 or end
    return start, start + len(text[start:end].rstrip(" \"'~"))


def word_before(text: str, end: int) -> Span:
    """The word that ends at `end`, without a bracket that it does not close. It may be empty."""
    window = text[max(0, end - LONGEST_SHORT_FORM - 1) : end]
    word = window[max(window.rfind(" "), window.rfind("\n"), window.rfind('"')) + 1 :]
    if ")" not in word and "]" not in word:
        word = word[max(word.rfind("("), word.rfind("[")) + 1 :]
    return end - len(word.lstrip("'")), end


def is_acronym(text: str, start: int, end: int) -> bool:
    """Without a bracket's evidence, only a word with a capital after its start will do."""
    rest = text[start + 1 : end]
    is_numeral = not rest.strip("IV") and text[start : start + 1] in "IVX"
    return rest != rest.lower() and not is_numeral and could_be_short_form(text, start, end)

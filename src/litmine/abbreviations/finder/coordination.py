"""Long forms that share words with a neighbour, as in `systolic (SBP) and diastolic pressure`.

Each way of putting the words together is written out as a plain definition, and put to the finder.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.forms import unwrapped

LEAST_SCORE = 0.9
MOST_OWN_WORDS = 3
MOST_SHARED_WORDS = 5
_LINK = re.compile(
    r"\)(?:,?\s+(?:and/or|and|or|versus|vs\.?)|,)\s+(?=[^().;]{1,90}\(([^\s(),;]{2,12})\))"
)
_BRACKETED = re.compile(r"\(([^\s(),;]{2,12})$")
_ADJECTIVE = re.compile(r"\w+(?:ial|ical|ral|ive|ic|ar|ior)")
_WORD = re.compile(r"[^\s(),;]+")
_SEAM = re.compile(r"\s+|(?<=\w)(?=-)")
Find = Callable[[str], list[Abbreviation]]


def with_shared_words(text: str, found: list[Abbreviation], find: Find) -> list[Abbreviation]:
    """`found`, with long forms assembled for the members of a list that lack words of their own."""
    lists: list[list[tuple[int, int]]] = []
    for link in _LINK.finditer(text):
        if before := _BRACKETED.search(text, max(0, link.start() - 13), link.start()):
            if not lists or lists[-1][-1] != before.span(1):
                lists.append([before.span(1)])
            lists[-1].append(link.span(1))
    if not lists:
        return found
    by_span = {each.short_span: each for each in found}
    for spans in lists:
        for order in (spans[::-1], spans):
            for neighbour, own in pairwise(order):
                if best := _assembled(text, own, neighbour, by_span, find):
                    by_span[own] = best
    return sorted(by_span.values(), key=lambda each: each.short_span)


def _assembled(
    text: str,
    span: tuple[int, int],
    neighbour: tuple[int, int],
    by_span: dict[tuple[int, int], Abbreviation],
    find: Find,
) -> Abbreviation | None:
    short, other = text[slice(*span)], text[slice(*neighbour)]
    takes_ending = span < neighbour
    letters = (
        zip(short[::-1], other[::-1], strict=False)
        if takes_ending
        else zip(short, other, strict=False)
    )
    alike = len(list(takewhile(lambda pair: pair[0] == pair[1], letters)))
    known, donor = by_span.get(span), by_span.get(neighbour)
    if (
        not donor
        or not alike
        or alike == len(short)
        or (known and (known.assembled or _is_whole(known)))
    ):
        return None
    best = None
    for own in _own_words(text, span[0] - 1):
        if not _has_initials(words := text[slice(*own)], short, alike, takes_ending):
            continue
        for shared in _shared_words(donor, takes_ending):
            long = f"{words} {shared}" if takes_ending else shared + " " * (words[0] != "-") + words
            for trial in find(f"The {(long := unwrapped(long))} ({short}) is."):
                if trial.long == long and trial.score >= (best.score if best else LEAST_SCORE):
                    best = replace(
                        trial, long=words, short_span=span, long_span=own, assembled=long
                    )
    return best


def _is_whole(found: Abbreviation) -> bool:
    """Whether every letter of the short form is in the long one, in order, and it is sure."""
    letters = iter(found.long.lower())
    wanted = [letter for letter in found.short.removesuffix("s").lower() if letter.isalnum()]
    is_listed = bool(re.search(r"\)|\band\b", found.long))
    # `partial (PR)` holds both letters, but as an adjective it cannot stand alone.
    is_adjective = found.short.isupper() and bool(_ADJECTIVE.fullmatch(found.long))
    return (
        found.score > 0.8
        and not is_adjective
        and not is_listed
        and all(letter in letters for letter in wanted)
    )


def _has_initials(words: str, short: str, alike: int, takes_ending: bool) -> bool:
    """The member's own words must open with the part of the short form that is its own."""
    own = (short[:-alike] if takes_ending else short[alike:]).lstrip("-").lower()
    return words.lstrip("-")[:1].lower() == own[:1] and len(words.split()) <= len(own)


def _own_words(text: str, bracket: int) -> Iterator[tuple[int, int]]:
    words = list(_WORD.finditer(text, max(0, bracket - 80), bracket))[-MOST_OWN_WORDS:]
    for word in reversed(words):
        if word[0] in ("and", "or") or re.search(r"[(),;]", text[word.start() : bracket]):
            return
        yield word.start(), words[-1].end()


def _shared_words(donor: Abbreviation, takes_ending: bool) -> Iterator[str]:
    long = unwrapped(donor.assembled or donor.long)
    seams = list(_SEAM.finditer(long))
    for seam in seams[-MOST_SHARED_WORDS:] if takes_ending else seams[:MOST_SHARED_WORDS]:
        yield long[seam.end() :].lstrip("-") if takes_ending else long[: seam.start()]

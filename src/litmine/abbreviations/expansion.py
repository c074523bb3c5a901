"""Inferring, from a corpus's dictionary, what a document means by a short form it never defines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.dictionary import Sense

# With no hint in the document, a sense must have this share of the short form's documents.
DOMINANT_SHARE = 0.8
_COMPOUND = re.compile(r"\w+(?:[-‐‑–/&]\w+)*")
_PART = re.compile(r"\w+")


class Inferred(NamedTuple):
    short: str
    long: str
    short_span: tuple[int, int]
    score: float
    """The share of the corpus's defining documents that give the short form this sense."""


class Expander:
    def __init__(self, senses: Iterable[Sense]) -> None:
        self._senses: dict[str, list[Sense]] = defaultdict(list)
        for sense in senses:
            # `T` or `Smo` alone is as likely to be an initial or a word.
            if sense.short[1:] != sense.short[1:].lower():
                self._senses[sense.short].append(sense)

    def infer(self, text: str, defined: Iterable[Abbreviation]) -> Iterator[Inferred]:
        """Yield the first use of each known short form that is undefined but unambiguous."""
        settled = {
            form for found in defined for form in (found.short, found.short.removesuffix("s"))
        }
        words = " ".join(_PART.findall(text.lower()))
        for entry, span in self._uses(text, settled):
            if entry not in settled:
                settled.add(entry)
                if chosen := _choose(self._senses[entry], words):
                    yield Inferred(text[slice(*span)], chosen[0], span, chosen[1])

    def _uses(self, text: str, settled: set[str]) -> Iterator[tuple[str, tuple[int, int]]]:
        """`IL-6` is looked up whole, and `HIV-infected` by its parts."""
        for compound in _COMPOUND.finditer(text):
            if compound[0].islower() or compound[0] in settled:
                continue
            parts = (
                [compound] if self._entry(compound[0]) else _PART.finditer(text, *compound.span())
            )
            yield from ((entry, part.span()) for part in parts if (entry := self._entry(part[0])))

    def _entry(self, word: str) -> str | None:
        return next((form for form in (word, word.removesuffix("s")) if form in self._senses), None)


def _choose(senses: list[Sense], words: str) -> tuple[str, float] | None:
    """Prefer senses that the document spells out somewhere; then require a dominant one."""
    spelled_out = [
        sense
        for sense in senses
        if any(
            f" {' '.join(_PART.findall(long.lower()))} " in f" {words} "
            for long in (sense.long, *sense.variants)
        )
    ]
    rivals = spelled_out or senses
    best = max(rivals, key=lambda sense: sense.documents)
    if best.documents < DOMINANT_SHARE * sum(sense.documents for sense in rivals):
        return None
    return best.long, best.documents / sum(sense.documents for sense in senses)

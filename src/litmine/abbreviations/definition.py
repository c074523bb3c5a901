"""The records that finding and linking return."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Abbreviation:
    """A definition. Spans are character offsets: `text[slice(*found.long_span)] == found.long`."""

    short: str
    long: str
    short_span: tuple[int, int]
    long_span: tuple[int, int]
    score: float
    """The model's probability that this is a definition with exactly this long form."""
    assembled: str | None = None
    """The whole long form, where `long` shares words with its neighbour in a list."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A use of a short form: `text[slice(*mention.span)] == mention.short`."""

    short: str
    long: str | None
    span: tuple[int, int]
    source: Literal["definition", "document", "dictionary", "unknown"]
    """Whether it is defined here, elsewhere in the text, only in the dictionary, or nowhere."""
    score: float
    """The probability of its definition or of the dictionary's sense; 0 if it is unknown."""

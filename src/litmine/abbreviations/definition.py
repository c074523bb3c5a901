"""The record that the finder returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Abbreviation:
    """A definition. Spans are character offsets: `text[slice(*found.long_span)] == found.long`."""

    short: str
    long: str
    short_span: tuple[int, int]
    long_span: tuple[int, int]
    score: float
    """The model's probability that this is a definition with exactly this long form."""

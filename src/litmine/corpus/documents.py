"""What every reader is given, and what it yields."""

import re
from dataclasses import dataclass

from litmine.errors import DamagedRecordError

_YEAR = re.compile(r"(?<!\d)(1[6-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")


@dataclass(frozen=True, slots=True)
class Document:
    """A text in passages (title, abstract, paragraphs). No sentence spans two passages."""

    id: str
    passages: tuple[str, ...]
    year: int | None = None

    @property
    def text(self) -> str:
        return "\n\n".join(self.passages)


# A reader yields a document with the place that it came from, or the damage that it found there.
Placed = tuple[str, Document] | DamagedRecordError


@dataclass(frozen=True)
class Reading:
    """A user's choices about how files are read. Columns are also the fields of JSON records."""

    id_column: str | None = None
    text_columns: tuple[str, ...] = ()
    lines: bool = False
    skip_bad: bool = False
    encoding: str | None = None
    year_column: str | None = None


def year_in(*dates: object) -> int | None:
    """The first year of four digits in any of `dates`, however the rest is spelled."""
    found = (_YEAR.search(str(date)) for date in dates if date)
    return next((int(match[1]) for match in found if match), None)

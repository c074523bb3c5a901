"""What every reader is given, and what it yields."""

from dataclasses import dataclass

from litmine.errors import DamagedRecordError


@dataclass(frozen=True, slots=True)
class Document:
    """A text in passages (title, abstract, paragraphs). No sentence spans two passages."""

    id: str
    passages: tuple[str, ...]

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

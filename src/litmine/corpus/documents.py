"""The unit that every reader yields."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Document:
    """A text in passages (title, abstract, paragraphs). No sentence spans two passages."""

    id: str
    passages: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(self.passages)

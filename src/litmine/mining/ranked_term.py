"""A row of a ranking."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RankedTerm:
    """A term near the query, and the evidence for it.

    `shared_documents` counts the documents that hold both, and `shared_doc_ids` names the first
    few. `bridges` are terms that keep company with both. `example` is a sentence with the term,
    and with the query too where one is found.
    """

    term: str
    cosine: float
    frequency: int
    shared_documents: int
    shared_doc_ids: tuple[str, ...]
    bridges: tuple[str, ...]
    synonyms: tuple[str, ...]
    example_doc_id: str
    example: str

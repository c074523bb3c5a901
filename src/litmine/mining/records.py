"""The records that a mined folder answers with."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RankedTerm:
    """A term near the query, and the evidence for it.

    `shared_documents` counts the documents that hold both, and `shared_doc_ids` names the first
    few. `bridges` are terms that keep company with both. `example` is a sentence with the term,
    and with the query too where one is found.
    """

    term: str
    cosine: float | None
    frequency: int
    shared_documents: int
    shared_doc_ids: tuple[str, ...]
    bridges: tuple[str, ...]
    synonyms: tuple[str, ...]
    example_doc_id: str
    example: str


@dataclass(frozen=True, slots=True)
class Quotation:
    """A sentence that holds two terms, or else one for each from the same document."""

    doc_id: str
    text: str
    marks: tuple[tuple[int, int], ...]
    """Where the terms stand in `text`."""


@dataclass(frozen=True, slots=True)
class Bridge:
    """A term that shares documents with both the query and a candidate."""

    term: str
    share: float
    """Its part of the candidate's score."""
    with_query: Quotation
    with_candidate: Quotation


@dataclass(frozen=True, slots=True)
class Lead:
    """A candidate, and what ties it to the query.

    `score` is the chance that a document reached through one of the query's bridges holds the
    candidate. `documents` counts those that hold the candidate, and `shared_documents` those that
    hold the query too. `direct` quotes the first few of the latter.
    """

    term: str
    score: float
    documents: int
    bridges: tuple[Bridge, ...]
    shared_documents: int = 0
    direct: tuple[Quotation, ...] = ()

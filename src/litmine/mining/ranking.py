"""Ranking a mined corpus's terms by their cosine to a query, or by the documents they share."""

from typing import Literal

import numpy as np

from litmine.errors import LitmineError
from litmine.mining.evidence import Evidence, Period
from litmine.mining.folder import MinedFolder
from litmine.mining.occurrences import Numbers
from litmine.mining.records import RankedTerm
from litmine.mining.selection import Candidates, Group, Query, groups_of, query_rows, warn_if_rare
from litmine.vectors.recipe import Matrix, unit

Order = Literal["cosine", "documents"]
NAMED_DOCUMENTS = 5
NAMED_SYNONYMS = 3


def ranking(
    mine: MinedFolder,
    query: Query,
    candidates: Candidates,
    top: int,
    unseen: bool,
    by: Order = "cosine",
    min_frequency: int = 1,
    before: int | None = None,
) -> tuple[list[RankedTerm], Matrix]:
    """The best rows, and the vectors of the query and then of each row."""
    _check(top, unseen, by, before)
    terms, own = mine.terms, query_rows(mine.terms, query)
    period = Period(mine.earlier_than(before), mine.period(before)[0].counts) if before else None
    evidence = Evidence(terms, mine.index, [terms[row] for row in own], period)
    warn_if_rare(terms, own, len(evidence.query_documents), before)
    # Mentions are not kept by year, so documents are counted in their place.
    counts = period.holding if period else np.array([term.frequency for term in terms])
    if candidates is None:
        groups, vectors = [(term.name, [row]) for row, term in enumerate(terms)], mine.vectors
        frequencies = counts
    else:
        groups, weights = groups_of(terms, candidates), counts.astype(np.float32)
        vectors = unit(np.array([weights[rows] @ mine.vectors[rows] for _, rows in groups]))
        frequencies = np.array([counts[rows].sum() for _, rows in groups])
    target = unit(mine.vectors[own].sum(axis=0)) if len(own) > 1 else mine.vectors[own[0]]
    cosines, is_kept = vectors @ target, frequencies >= min_frequency
    if by == "documents":
        shared = (
            _shared(mine, evidence, groups) if candidates is not None else evidence.shared_counts()
        )
        order, is_kept = np.lexsort((frequencies, -shared)), is_kept & (shared > 0)
    else:
        order = np.argsort(-cosines, kind="stable")
    barred = set(np.flatnonzero(evidence.shared_counts()).tolist() if unseen else own)
    best = [at for at in order[is_kept[order]].tolist() if barred.isdisjoint(groups[at][1])][:top]
    rows = [
        _row(mine, evidence, groups[at], None if period else cosines.item(at), frequencies.item(at))
        for at in best
    ]
    return rows, np.vstack([target, vectors[best]])


def _check(top: int, unseen: bool, by: str, before: int | None) -> None:
    if top < 1:
        raise LitmineError(f"top must be 1 or more, not {top}.")
    if by not in ("cosine", "documents"):
        raise LitmineError(f"by must be `cosine` or `documents`, not `{by}`.")
    if before is not None and by == "cosine":
        raise LitmineError("The vectors have seen every year, so --before needs --by documents.")
    if unseen and by == "documents":
        raise LitmineError("Unseen terms share no documents to rank by. Use `litmine discover`.")


def _shared(mine: MinedFolder, evidence: Evidence, groups: list[Group]) -> Numbers:
    held = np.zeros(mine.occurrences.size, bool)
    held[evidence.query_documents] = True
    return mine.occurrences.grouped([rows for _, rows in groups]).sums(held).astype(np.int64)


def _row(
    mine: MinedFolder, evidence: Evidence, group: Group, cosine: float | None, frequency: int
) -> RankedTerm:
    name, members = group[0], [mine.terms[row] for row in group[1]]
    documents = evidence.documents_with(members)
    shared = np.intersect1d(documents, evidence.query_documents, assume_unique=True)
    others = [s for term in members for s in term.spellings if s.casefold() != name.casefold()]
    example_doc_id, example = evidence.example(members, shared if len(shared) else documents)
    return RankedTerm(
        term=name,
        cosine=None if cosine is None else round(cosine, 4),
        frequency=frequency,
        shared_documents=len(shared),
        shared_doc_ids=tuple(mine.index.document(at).id for at in shared[:NAMED_DOCUMENTS]),
        bridges=evidence.bridges(members, documents),
        synonyms=tuple(others[:NAMED_SYNONYMS]),
        example_doc_id=example_doc_id,
        example=example,
    )

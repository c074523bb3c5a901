"""Ranking a mined corpus's terms by their cosine to a query."""

import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from litmine.errors import LitmineError
from litmine.mining.evidence import Evidence
from litmine.mining.folder import Mine
from litmine.mining.ranked_term import RankedTerm
from litmine.mining.term_lists import TermList, read_term_list
from litmine.mining.terms import Terms
from litmine.vectors.recipe import Matrix, unit

log = logging.getLogger(__name__)

Candidates = str | os.PathLike[str] | Iterable[str] | Mapping[str, Iterable[str]] | None
# A name, and the rows of the terms that it stands for.
Group = tuple[str, list[int]]
NAMED_DOCUMENTS = 5
NAMED_SYNONYMS = 3


def ranking(
    mine: Mine, query: str, candidates: Candidates, top: int, unseen: bool
) -> tuple[list[RankedTerm], Matrix]:
    """The best rows, and the vectors of the query and then of each row."""
    if top < 1:
        raise LitmineError(f"top must be 1 or more, not {top}.")
    terms, own = mine.terms, _query_row(mine.terms, query)
    if candidates is None:
        groups, vectors = [(term.name, [row]) for row, term in enumerate(terms)], mine.vectors
    else:
        groups = _groups(terms, _term_list(candidates))
        weights = np.array([term.frequency for term in terms], np.float32)
        vectors = unit(np.array([weights[rows] @ mine.vectors[rows] for _, rows in groups]))
    cosines, evidence = vectors @ mine.vectors[own], Evidence(terms, mine.index, terms[own])
    barred = set(np.flatnonzero(evidence.shared_counts()).tolist()) if unseen else {own}
    order = np.argsort(-cosines, kind="stable").tolist()
    best = [at for at in order if barred.isdisjoint(groups[at][1])][:top]
    rows = [_row(mine, evidence, groups[at], float(cosines[at])) for at in best]
    return rows, np.vstack([mine.vectors[own], vectors[best]])


def _query_row(terms: Terms, query: str) -> int:
    if (row := terms.row_of(query)) is not None:
        return row
    hint = f" Near spellings: {', '.join(near)}." if (near := terms.near(query)) else ""
    raise LitmineError(
        f"`{query}` is not a mined term.{hint} To add a rare one, mine again with --terms."
    )


def _term_list(candidates: Candidates) -> TermList:
    if isinstance(candidates, str | os.PathLike):
        return read_term_list(Path(candidates))
    if isinstance(candidates, Mapping):
        return [
            [name, *([others] if isinstance(others, str) else others)]
            for name, others in candidates.items()
        ]
    return [[name] for name in candidates or ()]


def _groups(terms: Terms, listed: TermList) -> list[Group]:
    """Candidates that turn out to be the same terms are ranked once, under the first name."""
    names: dict[tuple[int, ...], str] = {}
    absent = []
    for entry in listed:
        # A short synonym is matched exactly: loosely, `MAN` for mannose would bring in `man`.
        found = [terms.row_of(entry[0]), *(terms.row_of(s, exactly=len(s) < 5) for s in entry[1:])]
        if rows := sorted({row for row in found if row is not None}):
            names.setdefault(tuple(rows), entry[0])
        else:
            absent.append(entry[0])
    remedy = "Give the list to `litmine mine --terms` to add those that the corpus holds."
    if not names:
        raise LitmineError(f"None of the {len(listed):,} candidates is a mined term. {remedy}")
    if absent:
        share, examples = f"{len(absent):,} of {len(listed):,}", ", ".join(absent[:3])
        log.warning("%s candidates are not mined terms, such as %s. %s", share, examples, remedy)
    return [(name, list(rows)) for rows, name in names.items()]


def _row(mine: Mine, evidence: Evidence, group: Group, cosine: float) -> RankedTerm:
    name, members = group[0], [mine.terms[row] for row in group[1]]
    documents = mine.index.documents_with(term.number for term in members)
    shared = np.intersect1d(documents, evidence.query_documents, assume_unique=True)
    others = [s for term in members for s in term.spellings if s.casefold() != name.casefold()]
    example_doc_id, example = evidence.example(members, shared if len(shared) else documents)
    return RankedTerm(
        term=name,
        cosine=round(cosine, 4),
        frequency=sum(term.frequency for term in members),
        shared_documents=len(shared),
        shared_doc_ids=tuple(mine.index.document(at).id for at in shared[:NAMED_DOCUMENTS]),
        bridges=evidence.bridges(members, documents),
        synonyms=tuple(others[:NAMED_SYNONYMS]),
        example_doc_id=example_doc_id,
        example=example,
    )

"""Candidates that no document yet ties to a query, each with the sentences that suggest a tie."""

import numpy as np

from litmine.errors import LitmineError
from litmine.mining.evidence import quote, words_in
from litmine.mining.folder import MinedFolder
from litmine.mining.occurrences import Mask
from litmine.mining.records import Bridge, Lead, Quotation
from litmine.mining.selection import Candidates, Group, Query, groups_of, query_rows, warn_if_rare
from litmine.mining.walk import Walk

LEAD_BRIDGES = 3
EXPLAINED_BRIDGES = 10
DIRECT_QUOTATIONS = 5
# With no list, rarer terms are mostly noise.
FEWEST_DOCUMENTS = 2


class Leads:
    def __init__(self, mined: MinedFolder, query: Query, before: int | None) -> None:
        self._mined, self._own = mined, query_rows(mined.terms, query)
        self._terms, total = mined.period(before)
        self._query = self._terms.mask(self._own)
        warn_if_rare(mined.terms, self._own, int(self._query.sum()), before)
        self._walk = Walk(self._terms, self._query, total, self._own)
        self._with_query: dict[int, Quotation] = {}

    def best(self, candidates: Candidates, top: int) -> list[Lead]:
        if top < 1:
            raise LitmineError(f"top must be 1 or more, not {top}.")
        if candidates is None:
            groups, own, shared = None, self._terms, self._walk.shared
        else:
            groups = groups_of(self._mined.terms, candidates)
            own = self._terms.grouped([rows for _, rows in groups])
            shared = own.sums(self._query)
        scores = self._walk.scores(own)
        is_open = (shared == 0) & (scores > 0) & (own.counts >= (1 if groups else FEWEST_DOCUMENTS))
        found = np.flatnonzero(is_open)
        best = found[np.argsort(-scores[found], kind="stable")[:top]].tolist()
        chosen = [groups[at] if groups else (self._mined.terms[at].name, [at]) for at in best]
        return [self._lead(group, LEAD_BRIDGES) for group in chosen]

    def explain(self, other: str) -> Lead:
        rows = query_rows(self._mined.terms, other)
        if rows[0] in self._own:
            raise LitmineError(f"`{other}` is the same term as the query. Give two terms.")
        return self._lead((self._mined.terms[rows[0]].name, rows), EXPLAINED_BRIDGES)

    def _lead(self, group: Group, most: int) -> Lead:
        (name, rows), terms = group, self._mined.terms
        held = self._terms.mask(rows)
        parts = self._walk.contributions(held) * ~np.isin(self._walk.rows, rows)
        taken = {word for row in (*self._own, *rows) for word in words_in(terms[row])}
        bridges: list[Bridge] = []
        for at in np.argsort(-parts, kind="stable")[: np.count_nonzero(parts)].tolist():
            # `blood pressure` after `pressure` would show the same tie twice.
            if taken.isdisjoint(words := words_in(terms[row := int(self._walk.rows[at])])):
                taken |= words
                bridges.append(self._bridge(row, rows, held, parts[at] / parts.sum()))
                if len(bridges) == most:
                    break
        shared = np.flatnonzero(held & self._query)
        direct = [self._quote(self._own, rows, [at]) for at in shared[:DIRECT_QUOTATIONS].tolist()]
        score, documents = float(f"{parts.sum():.4g}"), int(held.sum())
        return Lead(name, score, documents, tuple(bridges), len(shared), tuple(direct))

    def _bridge(self, row: int, candidate: list[int], held: Mask, share: float) -> Bridge:
        own = np.sort(self._terms.of([row]))
        if row not in self._with_query:
            self._with_query[row] = self._quote(self._own, [row], own[self._query[own]].tolist())
        with_candidate = self._quote([row], candidate, own[held[own]].tolist())
        name = self._mined.terms[row].name
        return Bridge(name, round(float(share), 4), self._with_query[row], with_candidate)

    def _quote(self, first: list[int], second: list[int], documents: list[int]) -> Quotation:
        pair = ([self._mined.terms[row] for row in rows] for rows in (first, second))
        return quote(self._mined.index, documents, *pair)

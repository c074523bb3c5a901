"""Candidates that no document yet ties to a query, each with the sentences that suggest a tie."""

from itertools import islice

import numpy as np

from litmine.errors import LitmineError
from litmine.mining.evidence import quote, words_in
from litmine.mining.folder import MinedFolder
from litmine.mining.occurrences import Mask
from litmine.mining.records import Bridge, Lead, Quotation
from litmine.mining.selection import Candidates, Group, Query, groups_of, query_rows, warn_if_rare
from litmine.mining.term_lists import ordinary_words
from litmine.mining.walk import Walk
from litmine.stats.correlation import Floats

LEAD_BRIDGES = 3
EXPLAINED_BRIDGES = 10
DIRECT_QUOTATIONS = 5
# With no list, rarer terms are mostly noise. Commoner ones, such as `gene`, are no leads.
FEWEST_DOCUMENTS = 2
COMMONEST_SHARE, ALLOWED_DOCUMENTS = 0.005, 100


class Leads:
    def __init__(self, mined: MinedFolder, query: Query, before: int | None) -> None:
        self._mined, self._own = mined, query_rows(mined.terms, query)
        self._terms, total = mined.period(before)
        self._commonest = max(COMMONEST_SHARE * total, ALLOWED_DOCUMENTS)
        self._query = self._terms.mask(self._own)
        warn_if_rare(mined.terms, self._own, documents := int(self._query.sum()), before)
        self._shared = mined.shared_counts(self._query)
        self._walk = Walk(self._terms, self._shared, documents, total, self._own)
        # A bridge such as `type` counts toward a score, but is shown only if no other can be.
        names = [mined.terms[row].name for row in self._walk.rows]
        self._is_ordinary = np.array([name in ordinary_words() for name in names], bool)
        self._with_query: dict[int, Quotation] = {}

    def best(self, candidates: Candidates, top: int) -> list[Lead]:
        if top < 1:
            raise LitmineError(f"top must be 1 or more, not {top}.")
        if candidates is None:
            groups, own, shared = None, self._terms, self._shared
        else:
            groups = groups_of(self._mined.terms, candidates)
            own = self._terms.grouped([rows for _, rows in groups])
            shared = own.sums(self._query)
        scores = self._walk.scores(own)
        is_open = (shared == 0) & (scores > 0)
        if groups is None:
            is_open &= (own.counts >= FEWEST_DOCUMENTS) & (own.counts <= self._commonest)
        found = np.flatnonzero(is_open)
        order = found[np.argsort(-scores[found], kind="stable")].tolist()
        ranked = (groups[at] if groups else (self._mined.terms[at].name, [at]) for at in order)
        kept = (group for group in ranked if groups or group[0] not in ordinary_words())
        return self._leads(list(islice(kept, top)), LEAD_BRIDGES)

    def explain(self, other: str) -> Lead:
        rows = query_rows(self._mined.terms, other)
        if rows[0] in self._own:
            raise LitmineError(f"`{other}` is the same term as the query. Give two terms.")
        return self._leads([(self._mined.terms[rows[0]].name, rows)], EXPLAINED_BRIDGES)[0]

    def _leads(self, groups: list[Group], most: int) -> list[Lead]:
        masks = [self._terms.mask(rows) for _, rows in groups]
        every = zip(groups, masks, self._walk.contributions(masks), strict=True)
        return [self._lead(group, held, parts, most) for group, held, parts in every]

    def _lead(self, group: Group, held: Mask, parts: Floats, most: int) -> Lead:
        (name, rows), terms = group, self._mined.terms
        parts = parts * ~np.isin(self._walk.rows, rows)
        taken = {word for row in (*self._own, *rows) for word in words_in(terms[row])}
        bridges: list[Bridge] = []
        for at in np.lexsort((-parts, self._is_ordinary, parts == 0))[
            : np.count_nonzero(parts)
        ].tolist():
            # `blood pressure` after `pressure` would show the same tie twice.
            if taken.isdisjoint(words := words_in(terms[row := int(self._walk.rows[at])])):
                taken |= words
                bridges.append(self._bridge(row, rows, held, parts[at] / parts.sum()))
                if len(bridges) == most:
                    break
        bridges.sort(key=lambda bridge: -bridge.share)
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

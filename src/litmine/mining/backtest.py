"""Whether the leads of the past came true: rank from the years up to a cut, and look at the rest.

For each query, the candidates that share no document with it before the cut are ranked. A hit
is one that shares a document with it afterwards.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from litmine.errors import LitmineError
from litmine.mining.occurrences import Mask, Numbers, Occurrences
from litmine.mining.selection import Candidates, Group, groups_of
from litmine.mining.terms import Terms
from litmine.mining.walk import Walk
from litmine.stats.bootstrap import interval_of, resample_weights
from litmine.stats.correlation import Floats, centred_ranks

OURS, BASELINE = "discover", "frequency"
MEASURES = ("AUC", "Precision at 20", "Banded AUC")
TOP, BANDS, FEWEST_HITS = 20, 20, 3
FEWEST_PHRASES = 50
# From the rows of a query's terms, a score for each candidate.
Ranker = Callable[[list[int]], Floats]


class Choice(NamedTuple):
    """The documents before the cut that a term needs if it is listed, or if it is drawn."""

    kind: str
    listed_documents: int
    drawn_documents: int
    drawn: int


QUERIES, CANDIDATES = Choice("queries", 10, 20, 500), Choice("candidates", 3, 10, 3000)


class Result(NamedTuple):
    """A mean over queries, with its 95% interval and its paired lead over frequency."""

    years: str
    ranker: str
    measure: str
    value: float
    low: float
    high: float
    lead: float | None
    lead_low: float | None
    lead_high: float | None
    queries: int


class Backtest:
    def __init__(
        self,
        terms: Terms,
        occurrences: Occurrences,
        years: Numbers,
        cut: int,
        queries: Candidates,
        candidates: Candidates,
    ) -> None:
        """`years` has one for each document, or 0. Those of the year `cut` count as before it."""
        self._occurrences, self._years, self._cut = occurrences, years, cut
        dated = years[years > 0]
        if not dated.min() <= cut < dated.max():
            side = "up to" if cut < dated.min() else "after"
            raise LitmineError(
                f"No document is from {side} {cut}: the years run from {dated.min()} to "
                f"{dated.max()}. Choose a cut between them."
            )
        counts = occurrences.sums((years > 0) & (years <= cut))
        self.queries = _chosen(terms, counts, queries, QUERIES)
        self.candidates = _chosen(terms, counts, candidates, CANDIDATES)

    def results(
        self,
        others: Mapping[str, Ranker] | None = None,
        truth: Callable[[str], Mask] | None = None,
    ) -> Iterator[Result]:
        """`truth` gives a query's hits by its name, where later documents are not to decide."""
        real = list(self._measured(self._years, others or {}, truth))
        if not real:
            raise LitmineError(
                f"No query has {FEWEST_HITS} candidates that first meet it after {self._cut}. "
                "Choose an earlier cut, or longer lists."
            )
        yield from _summarised("real", real)
        if truth is None:
            shuffled, is_dated = self._years.copy(), self._years > 0
            shuffled[is_dated] = np.random.default_rng(0).permutation(shuffled[is_dated])
            yield from _summarised("shuffled", list(self._measured(shuffled, {}, None)))

    def _measured(
        self, years: Numbers, others: Mapping[str, Ranker], truth: Callable[[str], Mask] | None
    ) -> Iterator[dict[str, tuple[float, ...]]]:
        is_early = (years > 0) & (years <= self._cut)
        known = self._occurrences.within(is_early)
        every = self._occurrences.grouped([rows for _, rows in self.candidates])
        early, late = every.within(is_early), every.within(years > self._cut)
        for name, rows in self.queries:
            own = self._occurrences.mask(rows)
            is_open = (early.sums(own) == 0) & (early.counts > 0)
            is_open &= [set(rows).isdisjoint(theirs) for _, theirs in self.candidates]
            hits = (truth(name) if truth else late.sums(own) > 0)[is_open]
            if (1 if truth else FEWEST_HITS) <= hits.sum() < len(hits):
                walk = Walk(
                    known, known.sums(own), int((own & is_early).sum()), int(is_early.sum()), rows
                )
                scores = {OURS: walk.scores(early), BASELINE: early.counts.astype(float)}
                scores |= {other: ranker(rows) for other, ranker in others.items()}
                counts = early.counts[is_open]
                yield {key: measures(each[is_open], hits, counts) for key, each in scores.items()}


def _chosen(terms: Terms, counts: Floats, listed: Candidates, choice: Choice) -> list[Group]:
    """With no list, phrases are drawn, since single words are mostly not things."""
    if listed is not None:
        fewest = choice.listed_documents
        groups = [g for g in groups_of(terms, listed, choice.kind) if counts[g[1]].sum() >= fewest]
    else:
        rows = np.flatnonzero(counts >= (fewest := choice.drawn_documents)).tolist()
        phrases = [row for row in rows if " " in terms[row].name]
        drawn = np.random.default_rng(0).permutation(
            phrases if len(phrases) > FEWEST_PHRASES else rows
        )
        groups = [(terms[row].name, [row]) for row in drawn[: choice.drawn].tolist()]
    if not groups:
        raise LitmineError(
            f"None of the {choice.kind} is in {fewest} documents up to the cut. Choose a later one."
        )
    return groups


def measures(scores: Floats, hits: Mask, frequency: Numbers) -> tuple[float, float, float]:
    """MEASURES. The banded AUC compares only candidates of like frequency."""
    edges = np.quantile(frequency, np.arange(1, BANDS) / BANDS)
    bands = np.searchsorted(edges, frequency)
    ranks = centred_ranks(scores, np.ones((len(scores), 1)))[:, 0]
    # Ranking by band and then by score gives each band's own ranks, less their mean.
    within = centred_ranks(bands * 2.0 * len(scores) + ranks, np.ones((len(scores), 1)))[:, 0]
    sizes, found = np.bincount(bands), np.bincount(bands, hits)
    within -= (np.bincount(bands, within) / np.maximum(sizes, 1))[bands]
    banded = 0.5 + within[hits].sum() / max(1, found @ (sizes - found))
    top = min(TOP, len(scores))
    above, tied = scores > (last := np.sort(scores)[-top]), scores == last
    precision = (hits[above].sum() + hits[tied].mean() * (top - above.sum())) / top
    return 0.5 + ranks[hits].sum() / (hits.sum() * (~hits).sum()), precision, banded


def _summarised(years: str, queries: list[dict[str, tuple[float, ...]]]) -> Iterator[Result]:
    weights = resample_weights(len(queries)) / max(1, len(queries))
    means = {name: weights @ [own[name] for own in queries] for name in next(iter(queries), ())}
    for name, draws in means.items():
        for at, measure in enumerate(MEASURES):
            lead = interval_of(draws[:, at] - means[BASELINE][:, at]) if name != BASELINE else None
            numbers = [*(interval_of(draws[:, at]) or ()), *(lead or [None] * 3)]
            rounded = [None if x is None else round(x, 4) for x in numbers]
            yield Result._make([years, name, measure, *rounded, len(queries)])

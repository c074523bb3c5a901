"""`litmine.Mine`: a mined folder that is opened once and asked many times."""

import os
from pathlib import Path

from litmine.mining.folder import MinedFolder
from litmine.mining.leads import Leads
from litmine.mining.ranking import Order, ranking
from litmine.mining.records import Lead, RankedTerm
from litmine.mining.selection import Candidates, Query


class Mine:
    """A folder that `litmine mine` made.

    A query is a term, or several that count as one. `candidates` is a term list's file, some terms,
    or a mapping from terms to their synonyms. `before` keeps the documents of earlier years only.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._mined = MinedFolder(Path(folder))

    def rank(
        self,
        query: Query,
        *,
        candidates: Candidates = None,
        top: int = 20,
        unseen: bool = False,
        by: Order = "cosine",
        min_frequency: int = 1,
        before: int | None = None,
    ) -> list[RankedTerm]:
        """The terms most like the query, or `by="documents"`, those most often found with it."""
        return ranking(self._mined, query, candidates, top, unseen, by, min_frequency, before)[0]

    def discover(
        self,
        query: Query,
        *,
        candidates: Candidates = None,
        top: int = 20,
        before: int | None = None,
    ) -> list[Lead]:
        """The terms that share no document with the query, but share the most bridges."""
        return Leads(self._mined, query, before).best(candidates, top)

    def explain(self, term: Query, other: str, *, before: int | None = None) -> Lead:
        """What ties `other` to `term`: their bridges, and any documents that hold both."""
        return Leads(self._mined, term, before).explain(other)

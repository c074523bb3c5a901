"""What a corpus says about a term and a query: shared documents, bridges and an example."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.corpus.documents import Document
from litmine.corpus.sentences import sentence_spans
from litmine.corpus.spellings import TOKEN, Matcher, fold
from litmine.mining.index import Index
from litmine.mining.occurrences import Mask, Numbers
from litmine.mining.records import Quotation
from litmine.mining.terms import Term, Terms

BRIDGES = 5
BRIDGE_CANDIDATES = 200
# Bridges rest on an even sample of a common term's documents.
SAMPLED_DOCUMENTS = 1000
SEARCHED_DOCUMENTS = 10
LONGEST_EXAMPLE = 600
QUOTED_DOCUMENTS = 3


class Period(NamedTuple):
    """The documents that count, and how many of them hold each term."""

    documents: Mask
    holding: Numbers


class Evidence:
    def __init__(
        self, terms: Terms, index: Index, query: Sequence[Term], period: Period | None = None
    ) -> None:
        self._terms, self._index, self._query = terms, index, query
        self._numbers = terms.numbers
        self._kept = period.documents if period else None
        self._total = int(period.documents.sum()) if period else terms.documents
        self._holding = np.maximum(period.holding if period else [t.documents for t in terms], 1)
        self.query_documents = self.documents_with(query)
        self._query_strength = self._strength(self.query_documents)

    def documents_with(self, group: Sequence[Term]) -> Numbers:
        found = self._index.documents_with(term.number for term in group)
        return found if self._kept is None else found[self._kept[found]]

    def shared_counts(self) -> Numbers:
        """For each term, how many documents it shares with the query."""
        return self._counts(self.query_documents)

    def bridges(self, group: Sequence[Term], documents: Numbers) -> tuple[str, ...]:
        """Terms whose weaker tie to the two is strongest, as in Swanson's A-B-C model."""
        strength = np.minimum(self._query_strength, self._strength(documents))
        taken = {word for term in (*self._query, *group) for word in words_in(term)}
        found: list[str] = []
        for row in np.argsort(-strength, kind="stable")[:BRIDGE_CANDIDATES].tolist():
            words = words_in(self._terms[row])
            if strength[row] > 0 and len(found) < BRIDGES and not words & taken:
                found.append(self._terms[row].name)
                taken |= words
        return tuple(found)

    def example(self, group: Sequence[Term], documents: Numbers) -> tuple[str, str]:
        """A document's id and a sentence of it, with the query too if the first few have one."""
        spellings = [spelling for term in group for spelling in term.spellings]
        matcher = Matcher(
            [
                *((s, 0) for term in self._query for s in term.spellings),
                *((s, 1) for s in spellings),
            ]
        )
        openings = {re.split(r"[-' ]", spelling.lower())[0] for spelling in spellings}
        best = (-1, "", "")
        for document in map(self._index.document, islice(documents, SEARCHED_DOCUMENTS)):
            for sentence in _sentences_with(document, openings):
                if 1 in (found := matcher.numbers_in(sentence)):
                    merit = len(found) + 2 * (len(sentence) <= LONGEST_EXAMPLE)
                    best = max(best, (merit, document.id, sentence), key=lambda each: each[0])
                    if merit == 4:
                        return best[1:]
        return best[1], best[2][:LONGEST_EXAMPLE]

    def _counts(self, documents: Numbers) -> Numbers:
        return self._index.term_counts(documents, self._terms.lexicon_size).take(self._numbers)

    def _strength(self, documents: Numbers) -> NDArray[np.float64]:
        """Each term's normalised mutual information with `documents`; 0 if it rests on just one."""
        if not len(documents):
            return np.zeros(len(self._numbers))
        sample = documents[:: -(-len(documents) // SAMPLED_DOCUMENTS)]
        counts, total = self._counts(sample), self._total + 1
        together = np.maximum(counts * len(documents) / len(sample), 1e-9)
        information = np.log(together * total / (len(documents) * self._holding))
        return np.where(counts >= min(2, len(sample)), information / np.log(total / together), 0)


def quote(index: Index, documents: list[int], *pair: Sequence[Term]) -> Quotation:
    """A sentence with both sides of `pair` from the first few documents, or else one for each."""
    spellings = [[s for term in side for s in term.spellings] for side in pair]
    matcher = Matcher((s, side) for side, own in enumerate(spellings) for s in own)
    keys = [{max(re.split(r"[-' ]", s.lower()), key=len) for s in own} for own in spellings]
    tried = []
    for document in map(index.document, documents[:QUOTED_DOCUMENTS]):
        tried.append(document)
        for sentence in _sentences_with(document, *keys):
            sides, marks = _marks(sentence, matcher)
            if len(sides) == len(pair) and len(sentence) <= LONGEST_EXAMPLE:
                return Quotation(document.id, sentence, marks)
    document = tried[0]
    text, marks = "", tuple[tuple[int, int], ...]()
    for side, own in enumerate(keys):
        for sentence in _sentences_with(document, own):
            sides, found = _marks(sentence := sentence[: 2 * LONGEST_EXAMPLE], matcher)
            if side in sides and sentence != text:
                text += " … " * bool(text)
                marks += tuple((start + len(text), end + len(text)) for start, end in found)
                text += sentence
            if side in sides:
                break
    return Quotation(document.id, text, marks)


def _marks(text: str, matcher: Matcher) -> tuple[set[int], tuple[tuple[int, int], ...]]:
    """The matcher's numbers that `text` holds, and the spans of their mentions, apart."""
    words = list(TOKEN.finditer(text))
    tokens = list(map(fold, map(re.Match.group, words)))
    found = matcher.matches(tokens)
    compounds = [(at, token) for at, token in enumerate(tokens) if "-" in token]
    found += [(at, at + 1, n) for at, token in compounds for n in matcher.inside_compounds([token])]
    spans: list[tuple[int, int]] = []
    for first, last, _ in sorted(found):
        start, end = words[first].start(), words[last - 1].end()
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return {number for _, _, number in found}, tuple(spans)


def words_in(term: Term) -> set[str]:
    return {w.removesuffix("s") for s in term.spellings[:3] for w in re.split("[- ]", s.lower())}


def _sentences_with(document: Document, *wanted: set[str]) -> Iterator[str]:
    """Those that hold one of the strings of each set. There are one or two sets."""

    def may_hold(text: str) -> bool:
        holds = text.lower().__contains__
        return any(map(holds, wanted[0])) and any(map(holds, wanted[-1]))

    for passage in filter(may_hold, document.passages):
        # Splitting at every period is rough, but spares most passages the real thing.
        if len(wanted) == 1 or any(map(may_hold, passage.split(". "))):
            own = (passage[start:end] for start, end in sentence_spans(passage))
            yield from (" ".join(each.split()) for each in filter(may_hold, own))

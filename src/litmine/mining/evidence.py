"""What a corpus says about a term and a query: shared documents, bridges and an example."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from litmine.corpus.documents import Document
from litmine.corpus.sentences import sentences
from litmine.corpus.spellings import Matcher
from litmine.mining.index import Index, Numbers
from litmine.mining.terms import Term, Terms

BRIDGES = 5
BRIDGE_CANDIDATES = 200
# Bridges rest on an even sample of a common term's documents.
SAMPLED_DOCUMENTS = 1000
SEARCHED_DOCUMENTS = 10
LONGEST_EXAMPLE = 600


class Evidence:
    def __init__(self, terms: Terms, index: Index, query: Term) -> None:
        self._terms, self._index, self._query = terms, index, query
        self._numbers = np.array([term.number for term in terms])
        self._holding = np.array([term.documents for term in terms])
        self.query_documents = index.documents_with([query.number])
        self._query_strength = self._strength(self.query_documents)

    def shared_counts(self) -> Numbers:
        """For each term, how many documents it shares with the query."""
        return self._counts(self.query_documents)

    def bridges(self, group: Sequence[Term], documents: Numbers) -> tuple[str, ...]:
        """Terms whose weaker tie to the two is strongest, as in Swanson's A-B-C model."""
        strength = np.minimum(self._query_strength, self._strength(documents))
        taken = {word for term in (self._query, *group) for word in _words(term)}
        found: list[str] = []
        for row in np.argsort(-strength, kind="stable")[:BRIDGE_CANDIDATES].tolist():
            words = _words(self._terms[row])
            if strength[row] > 0 and len(found) < BRIDGES and not words & taken:
                found.append(self._terms[row].name)
                taken |= words
        return tuple(found)

    def example(self, group: Sequence[Term], documents: Numbers) -> tuple[str, str]:
        """A document's id and a sentence of it, with the query too if the first few have one."""
        spellings = [spelling for term in group for spelling in term.spellings]
        matcher = Matcher([*((s, 0) for s in self._query.spellings), *((s, 1) for s in spellings)])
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
        sample = documents[:: -(-len(documents) // SAMPLED_DOCUMENTS)]
        counts, total = self._counts(sample), self._terms.documents + 1
        together = np.maximum(counts * len(documents) / len(sample), 1e-9)
        information = np.log(together * total / (len(documents) * self._holding))
        return np.where(counts >= min(2, len(sample)), information / np.log(total / together), 0)


def _words(term: Term) -> set[str]:
    return {w.removesuffix("s") for s in term.spellings[:3] for w in re.split("[- ]", s.lower())}


def _sentences_with(document: Document, openings: set[str]) -> Iterator[str]:
    def may_hold(text: str) -> bool:
        return any(map(text.lower().__contains__, openings))

    for passage in filter(may_hold, document.passages):
        yield from (" ".join(each.split()) for each in filter(may_hold, sentences(passage)))

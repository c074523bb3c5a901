"""One shard's terms: an index of them, their counts, and the text that word2vec trains on."""

import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from litmine.corpus.documents import Document
from litmine.corpus.normalise import NUMBER
from litmine.corpus.sentences import clauses, sentences
from litmine.corpus.shards import read_shard
from litmine.files.atomic import whole_file, write_json
from litmine.mining.index import write_index
from litmine.mining.lexicon import Entry, load_lexicon
from litmine.mining.spellings import Matcher, tokens_of


def training_key(term: int) -> str:
    return f"t{term}"


def tag_shard(shard: Path, lexicon: Path, index: Path, text: Path, counts: Path) -> None:
    tagger = _Tagger(load_lexicon(lexicon))
    with whole_file(text) as scratch, scratch.open("w", encoding="ascii") as lines:
        tagged = ((document, tagger.tag(document, lines)) for document in read_shard(shard))
        documents = write_index(index, tagged)
    write_json(counts, {"documents": documents, **tagger.counts()}, indent=None)


class _Tagger:
    """A term counts wherever it occurs, but word2vec sees only the longest at each place.

    Phrases are joined in just half of the sentences, so that their words keep contexts too.
    """

    def __init__(self, lexicon: list[Entry]) -> None:
        self._spellings = [spelling for entry in lexicon for spelling in entry.spellings]
        self._terms = [term for term, entry in enumerate(lexicon) for _ in entry.spellings]
        self._is_phrase = [lexicon[term].kind == "phrase" for term in self._terms]
        self._keys = list(map(training_key, self._terms))
        self._matcher = Matcher((spelling, at) for at, spelling in enumerate(self._spellings))
        self._spelled: Counter[int] = Counter()
        self._mentions: Counter[int] = Counter()
        self._holding: Counter[int] = Counter()
        self._trained: Counter[str] = Counter()

    def tag(self, document: Document, lines: IO[str]) -> set[int]:
        spelled: list[int] = []
        mentions: list[int] = []
        for sentence in (each for passage in document.passages for each in sentences(passage)):
            joins, keys = bool(zlib.crc32(sentence.encode()) & 1), list[str]()
            for tokens in map(tokens_of, clauses(sentence)):
                matches = self._matcher.matches(tokens)
                spelled += [number for _, _, number in matches]
                mentions += self._distinct_mentions(matches)
                mentions += [self._terms[n] for n in self._matcher.inside_compounds(tokens)]
                keys += self._training_keys(tokens, matches, joins)
            if keys:
                self._trained.update(keys)
                lines.write(" ".join(keys) + "\n")
        self._spelled.update(spelled)
        self._mentions.update(mentions)
        self._holding.update(held := set(mentions))
        return held

    def counts(self) -> dict[str, object]:
        return {
            "spelled": {self._spellings[number]: n for number, n in self._spelled.items()},
            "mentions": self._mentions,
            "holding": self._holding,
            "trained": self._trained,
        }

    def _distinct_mentions(self, matches: list[tuple[int, int, int]]) -> Iterator[int]:
        """`insulin human` holds two spellings of one term, but mentions it once."""
        ends: dict[int, int] = {}
        for start, end, number in matches:
            if ends.get(term := self._terms[number], 0) <= start:
                yield term
            ends[term] = end

    def _training_keys(
        self, tokens: list[str], matches: list[tuple[int, int, int]], joins: bool
    ) -> Iterator[str]:
        longest = {
            start: (end, number)
            for start, end, number in matches
            if joins or not self._is_phrase[number]
        }
        at = 0
        while at < len(tokens):
            if at in longest:
                at, number = longest[at]
                yield self._keys[number]
            else:
                if tokens[at][0].isdigit() and tokens[at][-1].isdigit():
                    yield NUMBER
                at += 1

"""Finding the terms in each shard, and choosing by their counts those that get a vector."""

import logging
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from litmine.corpus.documents import Document
from litmine.corpus.normalise import NUMBER
from litmine.corpus.sentences import clauses, sentences
from litmine.corpus.shards import read_shard
from litmine.corpus.spellings import Matcher, tokens_of
from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json
from litmine.mining.build.vocabulary import Entry, load_lexicon
from litmine.mining.index import write_index
from litmine.mining.terms import Term, Terms
from litmine.vectors.word2vec import text_writer

log = logging.getLogger(__name__)

FEWEST_TERMS = 3


def training_key(term: int) -> str:
    return f"t{term}"


def tag_shard(shard: Path, lexicon: Path, index: Path, text: Path, counts: Path) -> None:
    tagger = _Tagger(load_lexicon(lexicon))
    with text_writer(text, tagger.trained) as write:
        tagged = ((document, tagger.tag(document, write)) for document in read_shard(shard))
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
        self.trained: Counter[str] = Counter()

    def tag(self, document: Document, write: Callable[[list[str]], None]) -> set[int]:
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
            write(keys)
        self._spelled.update(spelled)
        self._mentions.update(mentions)
        self._holding.update(held := set(mentions))
        return held

    def counts(self) -> dict[str, object]:
        return {
            "spelled": {self._spellings[number]: n for number, n in self._spelled.items()},
            "mentions": self._mentions,
            "holding": self._holding,
            "trained": self.trained,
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


def select_terms(
    lexicon: Path,
    counts: list[Path],
    terms: Path,
    max_terms: int,
    min_count: int,
    listed_min_count: int,
) -> None:
    """Keep the `max_terms` commonest, and every listed term that the corpus holds."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    documents = 0
    for part in map(read_json, counts):
        documents += part.pop("documents")
        for name, values in part.items():
            totals[name].update(values)
    entries, found = load_lexicon(lexicon), []
    for number, entry in enumerate(entries):
        fewest = listed_min_count if entry.listed_as else min_count
        frequency, trained = (
            totals["mentions"][str(number)],
            totals["trained"][training_key(number)],
        )
        # A term that is nearly always part of a longer one has too few contexts of its own.
        if frequency >= fewest and trained >= (1 if entry.listed_as else fewest / 2):
            spellings = sorted(entry.spellings, key=lambda spelling: -totals["spelled"][spelling])
            if entry.listed_as:
                spellings = list(dict.fromkeys([entry.spellings[0], *spellings]))
            holding = totals["holding"][str(number)]
            found.append(Term(spellings, number, frequency, holding, entry.listed_as))
    found.sort(key=lambda term: (-term.frequency, term.name))
    kept = [term for at, term in enumerate(found) if at < max_terms or term.listed_as]
    if len(kept) < FEWEST_TERMS:
        raise LitmineError(
            f"Only {len(kept)} terms occur {min_count} times. Add text, or lower --min-count."
        )
    log.warning("Keeping %s of %s terms.", f"{len(kept):,}", f"{len(found):,}")
    if listed := sum(bool(entry.listed_as) for entry in entries):
        held = sum(bool(term.listed_as) for term in kept)
        log.warning("The corpus holds %s of the %s listed terms.", f"{held:,}", f"{listed:,}")
    if documents == 1:
        log.warning("The corpus is one document. If each line is one, use --lines.")
    Terms(kept, documents, len(entries)).save(terms)

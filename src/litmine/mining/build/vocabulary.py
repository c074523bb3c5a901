"""Every term of a corpus with its spellings: listed terms, abbreviations, phrases and words.

Each shard is surveyed alone, and the terms are chosen from the surveys together.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from litmine.abbreviations.finder.inference import Finder
from litmine.abbreviations.forms import singular, variant_key
from litmine.corpus.shards import read_shard
from litmine.corpus.spellings import (
    TOKEN,
    fold,
    is_content,
    spelling_of,
    tokens_of,
)
from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json
from litmine.files.datasets import dataset_paths
from litmine.mining.term_lists import TermList, read_term_list, without_ordinary_words

MOST_RUNS = 4_000_000
_TOKEN_OR_BREAK = re.compile(rf"{TOKEN.pattern}|[^\w\s]")
Kind = Literal["listed", "abbreviation", "phrase", "word"]
PHRASE_NPMI = 0.45
SENSE_SHARE = 0.9
SAME_SENSE_LIKENESS = 0.8
DEFINED_SHARE = 0.1
WELL_DEFINED_DOCUMENTS = 5
# Shorter words in capitals are abbreviations, not headings: AIDS is not aids.
SHORTEST_HEADING = 5


def write_listed(listed: Path, entries: TermList, dataset: Path | None = None) -> None:
    paths = dataset_paths(dataset) if dataset else []
    write_json(listed, entries + [entry for path in paths for entry in read_term_list(path)])


def survey_shard(shard: Path, survey: Path) -> None:
    words: Counter[str] = Counter()
    runs: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    definitions: Counter[str] = Counter()
    content: dict[str, bool] = {}
    finder, rarest = Finder.shipped(), 1
    for document in read_shard(shard):
        tokens = list(map(fold, _TOKEN_OR_BREAK.findall(" . ".join(document.passages))))
        distinct = set(tokens)
        content |= {token: is_content(token) for token in distinct if token not in content}
        words.update(tokens)
        documents.update(token for token in distinct if not token.islower())
        kept = [token if content[token] else "" for token in tokens]
        runs.update(f"{a} {b}" for a, b in pairwise(kept) if a and b)
        triples = zip(kept, kept[1:], kept[2:], strict=False)
        runs.update(f"{a} {b} {c}" for a, b, c in triples if a and b and c)
        definitions.update(
            {
                f"{spelling_of(singular(found.short, long))}\t{spelling_of(long)}"
                for found in finder.find(document.text)
                for long in [found.assembled or found.long]
            }
        )
        if len(runs) > MOST_RUNS:
            runs, rarest = without_rare(runs, rarest), rarest + 1
    counts = {"words": words, "documents": documents, "definitions": definitions}
    write_json(survey, counts | {"runs": without_rare(runs, 1)}, indent=None)


def without_rare(counts: Counter[str], rarest: int) -> Counter[str]:
    return Counter({key: count for key, count in counts.items() if count > rarest})


class Entry(NamedTuple):
    """`listed_as` is the name that the user's list gives it."""

    kind: Kind
    spellings: list[str]
    listed_as: str | None = None


def load_lexicon(lexicon: Path) -> list[Entry]:
    return [Entry(*entry) for entry in read_json(lexicon)]


def write_lexicon(surveys: list[Path], listed: Path, lexicon: Path, min_count: int) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    rarest = 2
    for survey in map(read_json, surveys):
        for name, part in survey.items():
            counts[name].update(part)
        if len(counts["runs"]) > 2 * MOST_RUNS:
            counts["runs"], rarest = without_rare(counts["runs"], rarest), rarest + 1
    words, terms = counts["words"], _Terms()
    _add_listed(terms, without_ordinary_words(read_json(listed), words.__contains__), words)
    for short, longs in unambiguous(counts["definitions"], counts["documents"]):
        plurals = [f"{short}s"] if f"{short}s" in words else []
        terms.join("abbreviation", [*longs, short, *plurals])
    for phrase in phrases(words, counts["runs"], 2 * min_count):
        terms.join("phrase", [phrase])
    for word, count in words.most_common():
        is_heading = len(word) >= SHORTEST_HEADING and word.isupper() and word.isalpha()
        spellings = [word.lower(), word] if is_heading and words[word.lower()] > count else [word]
        if count >= min_count and is_content(spellings[0]):
            terms.join("word", spellings)
    if not any(words[entry.spellings[0].split()[0]] for entry in terms.entries):
        raise LitmineError(f"No word occurs {min_count} times. Add text, or lower --min-count.")
    write_json(lexicon, terms.entries, indent=None)


class _Terms:
    """A spelling belongs to the first term that claims it."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._owners: dict[str, Entry] = {}

    def join(self, kind: Kind, spellings: list[str]) -> None:
        """Add to the term that already has one of `spellings`, or else start one."""
        entry = next((self._owners[s] for s in spellings if s in self._owners), None)
        self.extend(entry or self.start(Entry(kind, [])), spellings)

    def start(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        return entry

    def extend(self, entry: Entry, spellings: Iterable[str]) -> None:
        for spelling in spellings:
            if spelling and spelling not in self._owners:
                self._owners[spelling] = entry
                entry.spellings.append(spelling)


def _add_listed(terms: _Terms, listed: TermList, words: Counter[str]) -> None:
    """Names are claimed before synonyms, and a synonym of two terms belongs to neither."""
    commonest = {word.casefold(): word for word, _ in reversed(words.most_common())}

    def spelled(text: str) -> list[str]:
        tokens = tokens_of(text)
        usual = [
            t if not t.islower() and len(t) < SHORTEST_HEADING else commonest.get(t.casefold(), t)
            for t in tokens
        ]
        forms = [tokens] if all(token in words for token in tokens) else [usual, tokens]
        return [" ".join(form) for form in forms]

    entries = [Entry("listed", [], name) for name, *_ in listed]
    synonyms = [dict.fromkeys(s for text in row[1:] for s in spelled(text)) for row in listed]
    claims = Counter(spelling for own in synonyms for spelling in own)
    for entry, (name, *_) in zip(entries, listed, strict=True):
        terms.extend(entry, spelled(name))
    for entry, own in zip(entries, synonyms, strict=True):
        terms.extend(entry, (spelling for spelling in own if claims[spelling] == 1))
        if entry.spellings:
            terms.start(entry)


def unambiguous(
    definitions: Counter[str], documents: Counter[str]
) -> Iterator[tuple[str, list[str]]]:
    """Short forms that the corpus defines often enough, and nearly always in one way."""
    senses: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for pair, count in definitions.most_common():
        short, long = pair.split("\t")
        if documents[short] and is_content(short) and long and short not in long.split():
            senses[short][variant_key(long)][long] = count
    for short, by_key in senses.items():
        main = max(by_key, key=lambda key: by_key[key].total())
        alike = sum(longs.total() for key, longs in by_key.items() if _same_sense(main, key))
        is_usual = alike >= DEFINED_SHARE * documents[short] or (
            len(short) > 2 and alike >= WELL_DEFINED_DOCUMENTS
        )
        if is_usual and alike >= SENSE_SHARE * sum(longs.total() for longs in by_key.values()):
            yield short, list(by_key[main])


def _same_sense(main: str, other: str) -> bool:
    return main in other or SequenceMatcher(None, main, other).ratio() >= SAME_SENSE_LIKENESS


def phrases(words: Counter[str], runs: Counter[str], min_count: int) -> Iterator[str]:
    """Runs that hold together at every split, by normalised mutual information (Bouma 2009)."""
    total = words.total()
    for run, count in runs.most_common():
        if count < min_count:
            return
        tokens = run.split()
        splits = [(" ".join(tokens[:at]), " ".join(tokens[at:])) for at in range(1, len(tokens))]
        chance = max(
            math.prod(max(count, words[part], runs[part]) for part in split) for split in splits
        )
        if math.log(count * total / chance) >= PHRASE_NPMI * math.log(total / count):
            yield run

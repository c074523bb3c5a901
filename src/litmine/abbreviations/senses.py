"""Gathering a corpus's definitions into senses, each with the words that tend to surround it."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.definition import Abbreviation
from litmine.abbreviations.forms import is_same_sense, short_key, singular, unwrapped, variant_key
from litmine.abbreviations.uses import find_uses
from litmine.corpus.sentences import sentence_spans

EXAMPLE_REACH = 150
# An abstract is one context. A longer text is cut into contexts of about this many characters.
CONTEXT_CHARACTERS = 2500
CONTEXTS_KEPT = 100
CONTEXT_WORDS = 100
# The rarest senses of a short form are compared only with this many of its commonest.
MERGED_AGAINST = 100
# A short form inside a long form is tried in this many of its own senses.
INNER_SENSES = 4
_NOT_WORD = {code: " " for code in range(128) if not chr(code).isalnum()}
_JOINED_WORD = re.compile(r"/|(?:^|[-‐‑–])(?!alpha|beta|gamma)[a-z]{3,}\b")
_INNER_SHORT_FORM = re.compile(r"\s*\([^() ]+\)|\b\w*[A-Z]\w*[A-Z]\w*")


class Sense(NamedTuple):
    """One meaning of a short form. `long` is its commonest spelling, and `variants` the others."""

    short: str
    long: str
    definitions: int
    documents: int
    variants: list[str]
    example_doc_id: str
    example: str
    uses: int | None = None
    """How many documents use the short form, in any sense. None if there is no context data."""
    context: Sequence[str] = ()
    """Words that surround this sense, each with its weight, as in `insulin 31`."""


class Sighting(NamedTuple):
    short: str
    long: str
    example: str
    context: int


class Survey(NamedTuple):
    """What a document adds to a dictionary. `contexts` holds the words of those with a sighting."""

    doc_id: str
    sightings: list[Sighting]
    contexts: dict[int, set[str]]
    used: set[str]


def context_number(text: str, position: int) -> int:
    return position * max(1, round(len(text) / CONTEXT_CHARACTERS)) // len(text)


def context_text(text: str, number: int) -> str:
    count = max(1, round(len(text) / CONTEXT_CHARACTERS))
    return text[number * len(text) // count : (number + 1) * len(text) // count]


def words_of(text: str) -> list[str]:
    return text.lower().translate(_NOT_WORD).split()


def survey(doc_id: str, text: str, definitions: list[Abbreviation]) -> Survey:
    sightings = [_sighting(text, found) for found in definitions]
    contexts = {n: set(words_of(context_text(text, n))) for n in {s.context for s in sightings}}
    used = {short_key(text[use.start : use.end]) for use in find_uses(text, knows=_is_name)}
    used |= {key.removesuffix("s") for key in used}
    used |= {short_key(singular(each.short, each.long)) for each in sightings}
    return Survey(doc_id, sightings, contexts, used)


def _is_name(short: str, is_doubtful: bool) -> bool:
    return not is_doubtful and not _JOINED_WORD.search(short)


def _sighting(text: str, found: Abbreviation) -> Sighting:
    """A definition with its sentence, or as much of the sentence as is near."""
    first, last = min(found.short_span + found.long_span), max(found.short_span + found.long_span)
    offset = max(0, first - EXAMPLE_REACH, text.rfind("\n\n", max(0, first - EXAMPLE_REACH), first))
    window = text[offset : last + EXAMPLE_REACH]
    touched = [
        (a, b) for a, b in sentence_spans(window) if a < last - offset and first - offset < b
    ]
    forms = found.short, found.assembled or found.long, window[touched[0][0] : touched[-1][1]]
    short, long, example = map(unwrapped, forms)
    return Sighting(short, long, example, context_number(text, first))


@dataclass(slots=True)
class _Tally:
    example_doc_id: str
    example: str
    documents: "array[int]" = field(default_factory=lambda: array("I"))
    spellings: Counter[str] = field(default_factory=Counter)
    contexts: list[NDArray[np.int32]] = field(default_factory=list)

    @property
    def long(self) -> str:
        return max(self.spellings, key=self.spellings.__getitem__)


def gather_senses(surveys: Iterable[Survey]) -> Iterator[Sense]:
    """By short form, and within it the sense of most documents first."""
    tallies: dict[str, dict[str, _Tally]] = defaultdict(dict)
    shorts: dict[str, Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    vocabulary = _Vocabulary()
    for number, each in enumerate(surveys):
        uses.update(each.used)
        contexts = {at: vocabulary.add(words) for at, words in each.contexts.items()}
        for short, long, example, context in each.sightings:
            key = short_key(short := singular(short, long))
            shorts[key][short] += 1
            tally = tallies[key].setdefault(variant_key(long), _Tally(each.doc_id, example))
            tally.spellings[long] += 1
            if number not in tally.documents[-1:]:
                tally.documents.append(number)
                tally.contexts += [contexts[context]] * (len(tally.contexts) < CONTEXTS_KEPT)
    describe = vocabulary.describer()
    ranked = {
        key: sorted(own.values(), key=lambda tally: -len(tally.documents))
        for key, own in tallies.items()
    }
    for short, key in sorted((own.most_common(1)[0][0], key) for key, own in shorts.items()):
        senses = []
        for group in _merged(key, ranked):
            spellings = sum((tally.spellings for tally in group), Counter[str]())
            long, *variants = [spelling for spelling, _ in spellings.most_common()]
            documents = len({number for tally in group for number in tally.documents})
            words = describe([each for tally in group for each in tally.contexts])
            first = group[0].example_doc_id, group[0].example
            counts = spellings.total(), documents
            senses.append(Sense(short, long, *counts, variants, *first, uses[key], words))
        yield from sorted(senses, key=lambda sense: -sense.documents)


def _merged(key: str, ranked: dict[str, list[_Tally]]) -> list[list[_Tally]]:
    """Each tally joins the commonest that means the same, as written or when spelled out."""

    def spelled_out(rank: int, inner: re.Match[str]) -> str:
        own = ranked.get(inner_key, []) if (inner_key := short_key(inner[0])) != key else []
        return "" if inner[0].endswith(")") else own[rank].long if rank < len(own) else inner[0]

    groups: list[tuple[set[str], list[_Tally]]] = []
    for tally in ranked[key]:
        spelled = (
            _INNER_SHORT_FORM.sub(partial(spelled_out, rank), tally.long)
            for rank in range(INNER_SENSES)
        )
        keys = set(map(variant_key, {tally.long, *spelled}))
        for theirs, group in groups[:MERGED_AGAINST]:
            if any(is_same_sense(a, b) for a in keys for b in theirs):
                group.append(tally)
                break
        else:
            groups.append((keys, [tally]))
    return [group for _, group in groups]


class _Vocabulary:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._holding: Counter[str] = Counter()
        self._contexts = 0

    def add(self, words: set[str]) -> NDArray[np.int32]:
        self._holding.update(words)
        self._contexts += 1
        numbers = self._numbers
        return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)

    def describer(self) -> Callable[[list[NDArray[np.int32]]], list[str]]:
        words = sorted(self._numbers)
        places = np.argsort([self._numbers[word] for word in words])
        holding = np.array([self._holding[word] for word in words])
        rarity = np.log((self._contexts + 10) / (holding + 1))
        rarity *= [len(word) > 2 and word[0].isalpha() for word in words]
        # A word that was seen once is unlikely to be seen again.
        rarity[holding == 1] /= 2

        def describe(contexts: list[NDArray[np.int32]]) -> list[str]:
            """The heaviest words of the contexts' mean TF-IDF vector, at a length of 100."""
            held, counts = np.unique(places[np.concatenate(contexts)], return_counts=True)
            weights = counts**0.75 * rarity[held]
            best = np.argsort(-weights, kind="stable")[:CONTEXT_WORDS]
            scaled = np.rint(100 * weights[best] / (np.linalg.norm(weights[best]) or 1))
            pairs = zip(held[best].tolist(), scaled.astype(int).tolist(), strict=True)
            return [f"{words[at]} {weight}" for at, weight in pairs if weight]

        return describe

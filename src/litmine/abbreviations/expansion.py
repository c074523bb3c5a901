"""Inferring, from a corpus's dictionary, what a document means by a short form it never defines."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.proposals import group_probabilities
from litmine.abbreviations.finder.trees import Forest
from litmine.abbreviations.forms import short_key
from litmine.abbreviations.senses import Sense, context_number, context_text, words_of

SHIPPED_EXPANDER = Path(__file__).with_name("expander.npz")
LEAST_PROBABILITY = 0.8
# Without context data, a sense must have this share of the short form's documents.
DOMINANT_SHARE = 0.8
MOST_RIVALS = 8
MOST_SPELLINGS = 5
# Each feature, and the way in which it may move a sense's score.
FEATURES = {
    "documents": 1,
    "share": 1,
    "defined_share": 1,
    "senses_a_document": -1,
    "likeness": 1,
    "likeness_lead": 1,
    "shared_words": 1,
    "own_words": 1,
    "spelled_out": 1,
    "focus": 0,
    "short_length": 0,
    "long_words": 0,
    "context_size": 0,
    "dictionary_size": 0,
}
_PART = re.compile(r"\w+")


class Inference(NamedTuple):
    long: str
    score: float


class Context:
    """The words around a use."""

    def __init__(self, text: str) -> None:
        self._words = words_of(text)
        self.words = set(self._words)

    @cached_property
    def line(self) -> str:
        return f" {' '.join(self._words)} "


class _Rival:
    def __init__(self, sense: Sense) -> None:
        self.sense, self.words = sense, set(words_of(sense.long))
        pairs = (entry.partition(" ") for entry in sense.context)
        self.weights = {word: int(weight or 10) for word, _, weight in pairs}
        # A sense with a topic of its own is unlikely where that topic is absent.
        self.focus = sum(sorted(self.weights.values())[-5:])
        spellings = (sense.long, *sense.variants)[:MOST_SPELLINGS]
        self.lines = [f" {' '.join(words_of(spelling))} " for spelling in spellings]


@cache
def shipped_forest() -> Forest:
    with np.load(SHIPPED_EXPANDER) as arrays:
        return Forest(*(arrays[name] for name in Forest._fields))


class Expander:
    def __init__(self, senses: Iterable[Sense], forest: Forest | None = None) -> None:
        self._forest = forest
        self._senses: dict[str, list[Sense]] = defaultdict(list)
        for sense in senses:
            self._senses[short_key(sense.short)].append(sense)
        self._size = sum(sense.documents for own in self._senses.values() for sense in own)
        self._rivals: dict[str, list[_Rival]] = {}

    def knows(self, short: str, is_doubtful: bool) -> bool:
        """A row with no context data may be a user's own, and is taken at its word."""
        key = self.key_of(short)
        return key is not None and (not is_doubtful or self._is_counted(key))

    def _is_counted(self, key: str) -> bool:
        return any(sense.uses is None for sense in self._senses[key])

    def key_of(self, short: str) -> str | None:
        key = short_key(short)
        return next((each for each in (key, key.removesuffix("s")) if each in self._senses), None)

    def infer(
        self, text: str, places: dict[str, int], least: float | None = None
    ) -> dict[str, Inference]:
        """The sense of each key that is sure enough, from the text around its place."""
        contexts: dict[int, Context] = {}
        rows: list[tuple[float, ...]] = []
        rivals: list[tuple[int, str, Sense]] = []
        chosen, counted = {}, None
        for group, (key, place) in enumerate(places.items()):
            if self._is_counted(key):
                counted = counted or _ByCounts(text)
                if (found := counted.choose(self._senses[key])) and found.score >= (least or 0):
                    chosen[key] = found
                continue
            if (number := context_number(text, place)) not in contexts:
                contexts[number] = Context(context_text(text, number))
            for sense, row in self.describe(key, contexts[number]):
                rivals.append((group, key, sense))
                rows.append(row)
        if rows:
            scores = kernel.score(np.array(rows, np.float32), *self._forest or shipped_forest())
            odds = group_probabilities(scores, np.array([rival[0] for rival in rivals])).tolist()
            for (_, key, sense), probability in zip(rivals, odds, strict=True):
                rival = chosen[key].score if key in chosen else 0
                if probability >= max(rival, LEAST_PROBABILITY if least is None else least):
                    chosen[key] = Inference(sense.long, probability)
        return chosen

    def describe(self, key: str, context: Context) -> Iterator[tuple[Sense, tuple[float, ...]]]:
        """The short form's commonest senses, each with its FEATURES."""
        senses = self._senses[key]
        if key not in self._rivals:
            ranked = sorted(senses, key=lambda sense: -sense.documents)
            self._rivals[key] = list(map(_Rival, ranked[:MOST_RIVALS]))
        rivals, total = self._rivals[key], sum(sense.documents for sense in senses)
        shared = [context.words.intersection(rival.weights) for rival in rivals]
        scale = 100 * math.sqrt(len(context.words) + 1)
        likeness = [
            sum(map(rival.weights.__getitem__, words)) / scale
            for rival, words in zip(rivals, shared, strict=True)
        ]
        second, first = sorted([0.0, *likeness])[-2:]
        for rival, words, own in zip(rivals, shared, likeness, strict=True):
            sense, held = rival.sense, len(rival.words & context.words) / max(1, len(rival.words))
            yield (
                sense,
                (
                    *(
                        sense.documents,
                        sense.documents / total,
                        total / max(total, sense.uses or 0),
                    ),
                    *(len(senses) / total, own, own - (second if own == first else first)),
                    *(len(words), held, held > 0.4 and any(s in context.line for s in rival.lines)),
                    *(rival.focus, len(key), len(rival.words), len(context.words), self._size),
                ),
            )


class _ByCounts:
    """The rule for a dictionary with no context data."""

    def __init__(self, text: str) -> None:
        self._words = _PART.findall(text.lower())
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self._words):
            self._places[word].append(place)

    def choose(self, senses: Sequence[Sense]) -> Inference | None:
        """Prefer senses that the document spells out somewhere; then require a dominant one."""
        spelled = [s for s in senses if any(map(self._holds, (s.long, *s.variants)))]
        rivals = spelled or senses
        best = max(rivals, key=lambda sense: sense.documents)
        if best.documents < DOMINANT_SHARE * sum(sense.documents for sense in rivals):
            return None
        return Inference(best.long, best.documents / sum(sense.documents for sense in senses))

    def _holds(self, long: str) -> bool:
        if not (words := _PART.findall(long.lower())):
            return False
        rarest = min(range(len(words)), key=lambda at: len(self._places.get(words[at], ())))
        starts = (place - rarest for place in self._places.get(words[rarest], ()))
        return any(self._words[start : start + len(words)] == words for start in starts)

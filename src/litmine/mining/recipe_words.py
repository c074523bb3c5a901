"""The words on which recipes are tried, with BERT's layers and word2vec for each."""

from collections.abc import Container
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.files.atomic import read_json
from litmine.mining.recipe import REFERENCE_TERMS, Matrix, Recipe
from litmine.mining.spellings import spelling_of
from litmine.mining.survey import is_content
from litmine.mining.terms import Term, Terms
from litmine.stats.correlation import Floats
from litmine.vectors.benchmarks import RatedPair, load_benchmark
from litmine.vectors.files import load_vectors

# BERT reads only one in so many of the reference terms, which is enough for their statistics.
REFERENCE_STEP = 6


class Rated(NamedTuple):
    """Pairs as rows of a `Words`, with their ratings."""

    first: NDArray[np.int64]
    second: NDArray[np.int64]
    ratings: Floats

    def cosines(self, unit_vectors: Matrix) -> Floats:
        cosines: Floats = (unit_vectors[self.first] * unit_vectors[self.second]).sum(
            axis=1, dtype=float
        )
        return cosines


def write_extra_terms(vocabulary: Path, checks: list[Path], terms: Path) -> None:
    """The words that BERT must read beyond the study's own: reference terms, and the checks'."""
    counts = read_json(vocabulary)
    checked = [
        word
        for record in checks
        for pair in _covered(load_benchmark(record), counts)
        for word in pair[:2]
    ]
    words = dict.fromkeys([*_reference(counts)[::REFERENCE_STEP], *checked])
    Terms([Term([word], at, counts[word], 0) for at, word in enumerate(words)], 0, 0).save(terms)


def _reference(counts: dict[str, int]) -> list[str]:
    words = (word for word in counts if is_content(word) and spelling_of(word) == word)
    return list(islice(words, REFERENCE_TERMS))


def _covered(pairs: list[RatedPair], words: Container[str]) -> list[RatedPair]:
    return [pair for pair in pairs if pair.first in words and pair.second in words]


class Words:
    """The extra words and then the study's own."""

    def __init__(
        self,
        means: Path,
        layout: Path,
        extra: Path,
        terms: Path,
        static: Path,
        vocabulary: Path,
        n: int,
    ) -> None:
        extra_words, own = [term.name for term in Terms.load(terms)], read_json(layout)["words"]
        own_means = np.load(means, mmap_mode="r")[read_json(layout)["sizes"].index(n)]
        with np.load(extra) as stored:
            self.layers = np.hstack([stored["means"][: len(own_means)], own_means])
        words, reference = [*extra_words, *own], _reference(read_json(vocabulary))
        self.rows = {word: row for row, word in enumerate(words)}
        table = dict(zip(*load_vectors(static, {*words, *reference}.__contains__), strict=True))
        self.static = np.array([table[word] for word in words + reference])
        self._bert_reference = np.arange(len(reference[::REFERENCE_STEP]))
        self._static_reference = len(words) + np.arange(len(reference))
        self._parts: dict[tuple[int, ...], Matrix] = {}

    def rated(self, pairs: list[RatedPair]) -> Rated:
        kept = _covered(pairs, self.rows)
        first, second = (np.array([self.rows[pair[at]] for pair in kept], int) for at in (0, 1))
        return Rated(first, second, np.array([pair.rating for pair in kept]))

    def cosines(self, recipes: list[Recipe], rated: Rated) -> Floats:
        """By recipe and pair. A fused cosine is the weighted mean of its two parts' cosines."""
        known: dict[tuple[int, ...], Floats] = {}
        rows = []
        for recipe in recipes:
            bert = (recipe.first_layer, recipe.last_layer, recipe.bert_components)
            static = (recipe.static_components,)
            for key in {bert, static} - known.keys():
                known[key] = rated.cosines(self._part(recipe, key))
            rows.append(recipe.bert_share * known[bert] + (1 - recipe.bert_share) * known[static])
        return np.array(rows)

    def _part(self, recipe: Recipe, key: tuple[int, ...]) -> Matrix:
        if key not in self._parts:
            self._parts[key] = (
                recipe.static_part(self.static, self._static_reference)
                if len(key) == 1
                else recipe.bert_part(self.layers, len(self.layers) - 1, self._bert_reference)
            )
        return self._parts[key]

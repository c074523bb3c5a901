"""Choosing the recipe, and scoring it on pairs that had no part in the choice."""

from collections.abc import Container
from dataclasses import asdict
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.corpus.spellings import is_content, spelling_of
from litmine.experiments.embeddings.pairs import load_benchmark
from litmine.files.atomic import read_json, write_json
from litmine.mining.terms import Term, Terms
from litmine.stats.bootstrap import interval_of, resample_weights
from litmine.stats.correlation import Floats, weighted_spearman
from litmine.stats.folds import FOLDS, out_of_fold, training_scores
from litmine.vectors.recipe import RECIPE, REFERENCE_TERMS, Matrix, Recipe, unit
from litmine.vectors.similarity import RatedPair
from litmine.vectors.storage import load_vectors

# BERT reads only one in so many of the reference terms, which is enough for their statistics.
REFERENCE_STEP = 6
LAYER_SPANS = ((0, 4), (0, 8), (0, 12), (2, 8), (4, 8), (6, 9))
COMPONENTS = (0, 2, 5, 10, 20)
SHARES = (0.3, 0.4, 0.5, 0.6, 0.7)
GRID = [
    Recipe(first, last, bert, static, share)
    for (first, last), bert, static, share in product(LAYER_SPANS, COMPONENTS, COMPONENTS, SHARES)
]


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


def summarise_recipe(
    means: Path,
    layout: Path,
    extra: Path,
    terms: Path,
    static: Path,
    vocabulary: Path,
    coverage: Path,
    checks: list[Path],
    summary: Path,
    n: int,
) -> None:
    words = Words(means, layout, extra, terms, static, vocabulary, n)
    sets = {
        name: words.rated([RatedPair(p["first"], p["second"], p["rating"]) for p in each["pairs"]])
        for name, each in read_json(coverage).items()
    }
    cosines = [words.cosines(GRID, rated) for rated in sets.values()]
    folds, training = word_disjoint_folds(list(sets.values()))
    merits = [
        training_scores(own, rated.ratings, np.vstack([masks, np.ones_like(masks[0])]))
        for own, rated, masks in zip(cosines, sets.values(), training, strict=True)
    ]
    *choices, overall = np.mean(merits, axis=0).argmax(axis=0).tolist()
    results = {
        name: _scores(words, rated, out_of_fold(own, own_folds, np.array(choices)))
        for (name, rated), own, own_folds in zip(sets.items(), cosines, folds, strict=True)
    }
    for record in checks:
        rated = words.rated(load_benchmark(record))
        results.setdefault(read_json(record)["name"], _scores(words, rated, None))
    chosen = {"by_fold": [asdict(GRID[at]) for at in choices], "overall": asdict(GRID[overall])}
    write_json(
        summary, {"benchmarks": results, "tried": len(GRID), "shipped": asdict(RECIPE)} | chosen
    )


def word_disjoint_folds(sets: list[Rated]) -> tuple[list[Any], list[NDArray[np.bool_]]]:
    """For each set, its pairs' folds, and by fold the pairs that share no word with that fold."""
    random = np.random.default_rng(0)
    folds = [random.permutation(len(rated.ratings)) % FOLDS for rated in sets]
    tested = [
        np.concatenate(
            [side[own == fold] for r, own in zip(sets, folds, strict=True) for side in r[:2]]
        )
        for fold in range(FOLDS)
    ]
    return folds, [
        np.array([~(np.isin(rated.first, held) | np.isin(rated.second, held)) for held in tested])
        for rated in sets
    ]


def _scores(words: Words, rated: Rated, unseen: Floats | None) -> dict[str, Any]:
    """Where the pairs guided the choice, `unseen` holds their cosines as chosen without them."""
    weights = resample_weights(len(rated.ratings))

    def draws(cosines: Floats) -> Floats:
        return weighted_spearman(cosines, rated.ratings, weights)

    parts = [Recipe(**asdict(RECIPE) | {"bert_share": share}) for share in (0, 1)]
    layers = np.array([draws(rated.cosines(unit(layer))) for layer in words.layers])
    systems = {"w2v": draws(rated.cosines(unit(words.static))), "layer": np.fmax.reduce(layers)}
    shipped = map(draws, words.cosines([*parts, RECIPE], rated))
    systems |= dict(zip(("word2vec", "bert", "fused"), shipped, strict=True))
    if unseen is not None:
        systems["unseen"] = draws(unseen)
    baseline = np.fmax(systems["w2v"], systems["layer"])
    systems["lead"] = systems.get("unseen", systems["fused"]) - baseline
    return {
        "pairs": len(rated.ratings),
        "best_layer": int(np.nan_to_num(layers[:, 0], nan=-1).argmax()),
        "rho": {name: interval_of(each) for name, each in systems.items()},
    }

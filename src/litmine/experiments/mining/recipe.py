"""Choosing the recipes, and scoring them on pairs that had no part in the choice."""

from dataclasses import asdict, replace
from itertools import chain, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.experiments.abbreviations.gold import is_held_out
from litmine.experiments.embeddings.pairs import pairs_as_written
from litmine.experiments.mining.backtests import approved_drugs
from litmine.files.atomic import read_json, write_json
from litmine.files.datasets import dataset_paths
from litmine.mining.build.learning import static_vectors
from litmine.mining.terms import Terms
from litmine.stats.bootstrap import interval_of, resample_weights
from litmine.stats.correlation import Floats, weighted_spearman
from litmine.stats.folds import FOLDS, out_of_fold, training_scores
from litmine.vectors.recipe import RECIPE, REFERENCE_TERMS, SENTENCE_RECIPE, Matrix, Recipe, unit
from litmine.vectors.similarity import RatedPair

# BERT reads only one in so many of the reference terms, which is enough for their statistics.
REFERENCE_STEP = 6
LAYER_SPANS = ((0, 4), (0, 8), (0, 12), (2, 8), (4, 8), (6, 9), (12, 12))
COMPONENTS = (0, 2, 5, 10, 20)
SHARES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
LAST_WEIGHTS = (3, 6, 12)
MIXES = [*((*span, 1) for span in LAYER_SPANS), *((0, 12, weight) for weight in LAST_WEIGHTS)]
GRID = [
    Recipe(first, last, bert, static, share, weight)
    for (first, last, weight), bert, static, share in product(MIXES, COMPONENTS, COMPONENTS, SHARES)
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


def write_rated_terms(benchmarks: list[Path], listed: Path) -> None:
    """Listed, as with `--terms`, so that phrases and rare words get vectors too."""
    write_json(listed, [[term] for term in _rated_terms(benchmarks)])


def write_terms_for_bert(terms: Path, benchmarks: list[Path], read: Path) -> None:
    """Some of the reference terms, and then the rated ones."""
    every = Terms.load(terms)
    _save_rows(every, [*_reference(every)[::REFERENCE_STEP], *_rated_rows(every, benchmarks)], read)


def write_terms_to_name(
    terms: Path, benchmarks: list[Path], links: list[Path], named: Path, guide: Path
) -> None:
    """The sentence encoder's terms, and the pairs of diseases and drugs that also guide it.

    Everyday words favour shallow layers, which judge a medical term by its spelling. So the guide
    rates approved pairs 1, and the same terms paired at random 0. It has no term of any benchmark.
    """
    every = Terms.load(terms)
    rated = dict.fromkeys(_rated_rows(every, benchmarks))
    approved = [
        (disease, drug)
        for path in links
        for disease, names in sorted(approved_drugs(dataset_paths(path)[0], every).items())
        if disease not in rated and not is_held_out(every[disease].name)
        for drug in map(every.row_of, sorted(names))
        if drug is not None and drug not in rated
    ]
    order = np.random.default_rng(0).permutation(len(approved))
    shuffled = {(pair[0], approved[at][1]) for pair, at in zip(approved, order, strict=True)}
    pairs = dict.fromkeys(sorted(shuffled), 0) | dict.fromkeys(approved, 1)
    write_json(guide, [[every[a].name, every[b].name, n] for (a, b), n in pairs.items()], None)
    _save_rows(every, [*_reference(every), *rated, *chain.from_iterable(pairs)], named)


def _rated_rows(terms: Terms, benchmarks: list[Path]) -> list[int]:
    return [row for row in map(terms.row_of, _rated_terms(benchmarks)) if row is not None]


def _save_rows(terms: Terms, rows: list[int], path: Path) -> None:
    Terms([terms[row] for row in dict.fromkeys(rows)], 0, 0).save(path)


def _rated_terms(benchmarks: list[Path]) -> list[str]:
    return sorted(
        {term for each in benchmarks for pair in pairs_as_written(each) for term in pair[:2]}
    )


def _reference(terms: Terms) -> range:
    return range(min(REFERENCE_TERMS, len(terms)))


class Ingredients:
    """Vectors of the terms that BERT read. The cheaper kinds go on to all that were named."""

    def __init__(
        self, terms: Path, static: Path, named: Path, names: Path, read: Path, means: Path
    ) -> None:
        self._terms, own, more = Terms.load(terms), list(Terms.load(read)), list(Terms.load(named))
        rows, reference = (
            {term.number: row for row, term in enumerate(more)},
            _reference(self._terms),
        )
        self._places = {number: len(own) + row for number, row in rows.items()}
        self._places |= {term.number: at for at, term in enumerate(own)}
        self._reference = len(own) + np.arange(len(reference))
        self.static = static_vectors(static, own + more)
        self.names = np.load(names)[:, [rows[term.number] for term in own + more]]
        with np.load(means) as stored:
            self.layers = stored["means"]
        self._encoded = {
            "fused": (self.layers, np.arange(len(reference[::REFERENCE_STEP]))),
            "sentence": (self.names, self._reference),
        }
        self._parts: dict[tuple[Any, ...], Matrix] = {}

    def rated(self, pairs: list[RatedPair]) -> Rated:
        kept = [pair for pair in pairs if None not in map(self._place, pair[:2])]
        first = np.array([self._place(pair.first) for pair in kept], np.int64)
        second = np.array([self._place(pair.second) for pair in kept], np.int64)
        return Rated(first, second, np.array([pair.rating for pair in kept]))

    def _place(self, term: str) -> int | None:
        row = self._terms.row_of(term)
        return None if row is None else self._places[self._terms[row].number]

    def cosines(self, method: str, recipes: list[Recipe], rated: Rated) -> Floats:
        """By recipe and pair. A joined cosine is the weighted mean of its two parts' cosines."""
        known: dict[tuple[Any, ...], Floats] = {}
        rows = []
        for recipe in recipes:
            bert = (
                method,
                recipe.first_layer,
                recipe.last_layer,
                recipe.last_weight,
                recipe.bert_components,
            )
            static = ("word2vec", recipe.static_components)
            for key in {bert, static} - known.keys():
                known[key] = rated.cosines(self._part(recipe, key))
            rows.append(recipe.bert_share * known[bert] + (1 - recipe.bert_share) * known[static])
        return np.array(rows)

    def _part(self, recipe: Recipe, key: tuple[Any, ...]) -> Matrix:
        if key not in self._parts and key[0] == "word2vec":
            self._parts[key] = recipe.static_part(self.static, self._reference)
        elif key not in self._parts:
            layers, reference = self._encoded[key[0]]
            self._parts[key] = recipe.bert_part(layers, len(layers) - 1, reference)
        return self._parts[key]


def summarise_recipe(
    terms: Path,
    static: Path,
    named: Path,
    names: Path,
    read: Path,
    means: Path,
    benchmarks: list[Path],
    checks: list[Path],
    guide: Path,
    summary: Path,
) -> None:
    ingredients = Ingredients(terms, static, named, names, read, means)
    sets = {
        read_json(each)["name"]: ingredients.rated(pairs_as_written(each)) for each in benchmarks
    }
    linked = ingredients.rated([RatedPair(*pair) for pair in read_json(guide)])
    fused, fused_unseen = _choose(ingredients, "fused", RECIPE, sets)
    sentence, sentence_unseen = _choose(ingredients, "sentence", SENTENCE_RECIPE, sets, linked)
    results = {
        name: _scores(
            ingredients,
            rated,
            {"unseen": fused_unseen[name], "sentence_unseen": sentence_unseen[name]},
        )
        for name, rated in sets.items()
    }
    for each in checks:
        results.setdefault(
            read_json(each)["name"],
            _scores(ingredients, ingredients.rated(pairs_as_written(each)), {}),
        )
    write_json(summary, {"benchmarks": results, "sentence": sentence} | fused)


def _choose(
    ingredients: Ingredients,
    method: str,
    shipped: Recipe,
    sets: dict[str, Rated],
    guide: Rated | None = None,
) -> tuple[dict[str, Any], dict[str, Floats]]:
    """What was chosen, and each set's cosines by the recipes that were chosen without them."""
    folds, training = word_disjoint_folds(list(sets.values()))
    cosines = [ingredients.cosines(method, GRID, rated) for rated in sets.values()]
    merits = [
        training_scores(own, rated.ratings, np.vstack([masks, np.ones_like(masks[0])]))
        for own, rated, masks in zip(cosines, sets.values(), training, strict=True)
    ]
    if guide and len(guide.ratings):
        every_fold = np.ones((FOLDS + 1, len(guide.ratings)), bool)
        merits.append(
            training_scores(ingredients.cosines(method, GRID, guide), guide.ratings, every_fold)
        )
    *choices, overall = np.mean(merits, axis=0).argmax(axis=0).tolist()
    chosen = {
        "tried": len(GRID),
        "guide": len(guide.ratings) if guide else 0,
        "shipped": asdict(shipped),
        "by_fold": [asdict(GRID[at]) for at in choices],
        "overall": asdict(GRID[overall]),
    }
    return chosen, {
        name: out_of_fold(own, own_folds, np.array(choices))
        for name, own, own_folds in zip(sets, cosines, folds, strict=True)
    }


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


def _scores(ingredients: Ingredients, rated: Rated, unseen: dict[str, Floats]) -> dict[str, Any]:
    """Where the pairs guided the choice, `unseen` holds their cosines as chosen without them."""
    weights = resample_weights(len(rated.ratings))

    def draws(cosines: Floats) -> Floats:
        return weighted_spearman(cosines, rated.ratings, weights)

    def by_recipe(method: str, recipe: Recipe, **changes: Any) -> Floats:
        return draws(ingredients.cosines(method, [replace(recipe, **changes)], rated)[0])

    layers = np.array([draws(rated.cosines(unit(layer))) for layer in ingredients.layers])
    alone = {
        "w2v": draws(rated.cosines(unit(ingredients.static))),
        "layer": np.fmax.reduce(layers),
        "bare": draws(rated.cosines(unit(ingredients.names[-1]))),
        "word2vec": by_recipe("fused", RECIPE, bert_share=0),
        "bert": by_recipe("fused", RECIPE, bert_share=1),
        "bare_cleaned": by_recipe("sentence", SENTENCE_RECIPE, bert_share=1),
    }
    joined = {
        "fused": by_recipe("fused", RECIPE),
        "sentence": by_recipe("sentence", SENTENCE_RECIPE),
    }
    joined |= {name: draws(cosines) for name, cosines in unseen.items()}
    leads = {
        "lead": joined.get("unseen", joined["fused"]) - np.fmax(alone["w2v"], alone["layer"]),
        "sentence_lead": joined.get("sentence_unseen", joined["sentence"])
        - np.fmax.reduce(list(alone.values())),
    }
    return {
        "pairs": len(rated.ratings),
        "best_layer": int(np.nan_to_num(layers[:, 0], nan=-1).argmax()),
        "rho": {name: interval_of(each) for name, each in (alone | joined | leads).items()},
    }

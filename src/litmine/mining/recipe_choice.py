"""Choosing the recipe, and scoring it on pairs that had no part in the choice."""

from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.files.atomic import read_json, write_json
from litmine.mining.recipe import RECIPE, Recipe, unit
from litmine.mining.recipe_words import Rated, Words
from litmine.stats.bootstrap import interval_of, resample_weights
from litmine.stats.correlation import Floats, weighted_spearman
from litmine.stats.selection import FOLDS, out_of_fold, training_scores
from litmine.vectors.benchmarks import RatedPair, load_benchmark

LAYER_SPANS = ((0, 4), (0, 8), (0, 12), (2, 8), (4, 8), (6, 9))
COMPONENTS = (0, 2, 5, 10, 20)
SHARES = (0.3, 0.4, 0.5, 0.6, 0.7)
GRID = [
    Recipe(first, last, bert, static, share)
    for (first, last), bert, static, share in product(LAYER_SPANS, COMPONENTS, COMPONENTS, SHARES)
]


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

"""Every system's rho on the pairs that all share, each with its choice made on other pairs."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json
from litmine.stats.bootstrap import interval_of, resample_weights
from litmine.stats.correlation import FEWEST_PAIRS, Floats, weighted_spearman
from litmine.stats.folds import FOLDS, out_of_fold, training_scores

Systems = dict[str, dict[str, Floats]]


def summarise_comparison(cosines: list[Path], pairs: Path, summary: Path) -> None:
    """The first system in `cosines` is the baseline of the paired leads."""
    systems: Systems = defaultdict(dict)
    for path in cosines:
        with np.load(path) as stored:
            for (system, choice), row in zip(
                stored["labels"].tolist(), stored["cosines"], strict=True
            ):
                systems[system][choice] = row.astype(float)
    covers: dict[str, Any] = {
        name: np.isfinite(list(own.values())).all(axis=0) for name, own in systems.items()
    }
    results, start = {}, 0
    for benchmark, rated in read_json(pairs)["benchmarks"].items():
        own, start = np.arange(start, start + len(rated)), start + len(rated)
        is_shared = np.all([cover[own] for cover in covers.values()], axis=0)
        if is_shared.sum() < FEWEST_PAIRS:
            count, name = min((cover[own].sum(), name) for name, cover in covers.items())
            raise LitmineError(
                f"The systems share {is_shared.sum()} of {benchmark}'s {len(own)} pairs, too few "
                f"to score; {name} covers {count}. Use a larger corpus, or leave a system out."
            )
        scores = _scores(systems, own[is_shared], np.array(rated)[is_shared, 2])
        results[benchmark] = {"pairs": int(is_shared.sum()), "total": len(own), "systems": scores}
    write_json(summary, {"baseline": next(iter(systems)), "benchmarks": results})


def _scores(systems: Systems, shared: Any, ratings: Floats) -> dict[str, Any]:
    folds = np.random.default_rng(0).permutation(len(shared)) % FOLDS
    training, weights = folds != np.arange(FOLDS)[:, None], resample_weights(len(shared))
    draws, usual = {}, {}
    for name, choices in systems.items():
        cosines = np.array(list(choices.values()))[:, shared]
        chosen = training_scores(cosines, ratings, training).argmax(axis=0)
        draws[name] = weighted_spearman(out_of_fold(cosines, folds, chosen), ratings, weights)
        usual[name] = list(choices)[Counter(chosen.tolist()).most_common(1)[0][0]]
    baseline = next(iter(draws.values()))
    return {
        name: {"rho": interval_of(own), "lead": interval_of(own - baseline), "choice": usual[name]}
        for name, own in draws.items()
    }

"""Scoring any vectors against rated pairs."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from litmine.corpus.spellings import spelling_of
from litmine.errors import LitmineError
from litmine.mining.folder import VECTORS, MinedFolder, is_mined
from litmine.stats.bootstrap import interval_of, resample_weights
from litmine.stats.correlation import weighted_spearman
from litmine.vectors.recipe import Matrix
from litmine.vectors.similarity import cosine, read_benchmark
from litmine.vectors.storage import key_of, load_vectors

DECIMALS = 4


class Evaluation(NamedTuple):
    """rho and its 95% interval are None where too few pairs have both vectors."""

    benchmark: str
    rho: float | None
    low: float | None
    high: float | None
    pairs_scored: int
    pairs_total: int


def evaluate_vectors(vectors: Path, benchmarks: list[Path]) -> list[Evaluation]:
    rated = [read_benchmark(path) for path in benchmarks]
    found = vectors_of({term for pairs in rated for pair in pairs for term in pair[:2]}, vectors)
    results = []
    for path, pairs in zip(benchmarks, rated, strict=True):
        rows = [(cosine(found.get(a), found.get(b)), rating) for a, b, rating in pairs]
        cosines, ratings = np.array([row for row in rows if row[0] is not None]).reshape(-1, 2).T
        interval = interval_of(weighted_spearman(cosines, ratings, resample_weights(len(cosines))))
        rho, low, high = (round(x, DECIMALS) for x in interval) if interval else (None,) * 3
        results.append(Evaluation(path.stem, rho, low, high, len(cosines), len(pairs)))
    if all(result.rho is None for result in results):
        scored = ", ".join(f"{r.pairs_scored} of {r.pairs_total} in {r.benchmark}" for r in results)
        raise LitmineError(f"{vectors} covers too few distinct pairs to score: {scored}.")
    return results


def vectors_of(terms: Iterable[str], path: Path) -> dict[str, Matrix]:
    if path.is_dir() or (path.name == VECTORS and is_mined(path.parent)):
        mine = MinedFolder(path if path.is_dir() else path.parent)
        rows = {term: mine.terms.row_of(term) for term in terms}
        return {term: mine.vectors[row] for term, row in rows.items() if row is not None}
    keys = {
        term: [
            key for form in (term, spelling_of(term), term.lower()) for key in (form, key_of(form))
        ]
        for term in terms
    }
    wanted = {key for own in keys.values() for key in own}
    table = dict(zip(*load_vectors(path, wanted.__contains__), strict=True))
    held = {term: [key for key in own if key in table] for term, own in keys.items()}
    return {term: table[own[0]] for term, own in held.items() if own}

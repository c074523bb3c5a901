"""Whether vectors learned before an event rank first the candidates that it later singled out."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, write_json
from litmine.files.datasets import dataset_paths
from litmine.mining.index import Index
from litmine.mining.term_lists import read_term_list
from litmine.mining.terms import Terms
from litmine.mining.walk import Walk
from litmine.stats.bootstrap import Draws, interval_of, resample_weights
from litmine.stats.correlation import Floats, weighted_auc
from litmine.vectors.storage import load_vectors

TOP = 50
BAND_EDGES = (20, 100)
BANDS = ("under 20", "20 to 99", "100 or more")
BASELINES = ("frequency", "co-occurrence")
SHOWN_CANDIDATES = 10


def summarise_discovery(
    terms: Path,
    shards: list[Path],
    vectors: list[Path],
    relevant: Path,
    corpus: Path,
    summary: Path,
    query: str,
) -> None:
    """Each of `vectors` is named after its method."""
    mined = Terms.load(terms)
    if (own := mined.row_of(query)) is None:
        raise LitmineError(f"`{query}` is too rare in the corpus. Change `discovery.query`.")
    rows = [row for row, term in enumerate(mined) if term.listed_as and row != own]
    names = [str(mined[row].listed_as) for row in rows]
    wanted = {e[0].casefold() for path in dataset_paths(relevant) for e in read_term_list(path)}
    hits = np.array([name.casefold() in wanted for name in names], bool)
    if hits.all() or not hits.any():
        raise LitmineError(
            f"{hits.sum()} of the {len(hits)} ranked candidates are in `discovery.relevant`. "
            "Scoring needs some that are and some that are not."
        )
    frequency = np.array([mined[row].frequency for row in rows], float)
    occurrences = Index(shards).occurrences([term.number for term in mined])
    with_query = occurrences.sums(occurrences.mask([own]))
    walk = Walk(occurrences, with_query, mined[own].documents, mined.documents, [own])
    shared, scores = with_query[rows], {"discover": walk.scores(occurrences)[rows]}
    for path in vectors:
        matrix = load_vectors(path).matrix
        scores[path.stem] = (matrix[rows] @ matrix[own]).astype(float)
    scores |= {"frequency": frequency, "co-occurrence": shared}
    scores["co-occurrence share"] = shared / [mined[row].documents for row in rows]
    bands = np.digitize(frequency, BAND_EDGES)
    write_json(
        summary,
        {
            "query": query,
            "excluded": read_json(corpus)["excluded"],
            "candidates": len(rows),
            "hits": int(hits.sum()),
            "bands": {
                name: [int((bands == band).sum()), int(hits[bands == band].sum())]
                for band, name in enumerate(BANDS)
            },
            "systems": _compared(scores, hits, bands),
            "first": {
                system: [[names[at], bool(hits[at])] for at in np.argsort(-own)[:SHOWN_CANDIDATES]]
                for system, own in scores.items()
            },
        },
    )


def _compared(
    scores: dict[str, Floats], hits: NDArray[np.bool_], bands: NDArray[np.intp]
) -> dict[str, Any]:
    weights = resample_weights(len(hits))
    draws = {name: measures(own, hits, bands, weights) for name, own in scores.items()}
    for name in draws.keys() - BASELINES:
        for baseline in BASELINES:
            draws[name][f"AUC less {baseline}'s"] = draws[name]["AUC"] - draws[baseline]["AUC"]
    return {name: {key: interval_of(d) for key, d in own.items()} for name, own in draws.items()}


def measures(
    scores: Floats, hits: NDArray[np.bool_], bands: NDArray[np.intp], weights: Floats
) -> dict[str, Draws]:
    masks = [bands == band for band in range(len(BANDS))]
    within = np.array([weighted_auc(scores[m], hits[m], weights[:, m]) for m in masks])
    pairs = np.array([(weights @ (m & hits)) * (weights @ (m & ~hits)) for m in masks])
    with np.errstate(invalid="ignore"):
        pooled = np.nansum(within * pairs, axis=0) / pairs.sum(axis=0)
    return {
        "AUC": weighted_auc(scores, hits, weights),
        "AUC within bands": pooled,
        f"Precision at {TOP}": _precision(scores, hits, weights),
        **{f"AUC, {name}": auc for name, auc in zip(BANDS, within, strict=True)},
    }


def _precision(scores: Floats, hits: NDArray[np.bool_], weights: Floats) -> Draws:
    """Candidates that tie across the cut share the places that are left."""
    order = np.argsort(-scores, kind="stable")
    starts = np.unique(-scores[order], return_index=True)[1]
    sizes = np.add.reduceat(weights[:, order], starts, axis=1)
    found = np.add.reduceat((weights * hits)[:, order], starts, axis=1)
    places = np.clip(TOP - (sizes.cumsum(axis=1) - sizes), 0, sizes)
    precision: Draws = (found * places / np.maximum(sizes, 1)).sum(axis=1) / places.sum(axis=1)
    return precision

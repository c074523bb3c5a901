"""How many passes word2vec needs on a small corpus, judged by where it ranks a disease's drugs.

The diseases are split in two. One half guides the choice, and the other is reported.
"""

import heapq
from collections import defaultdict
from pathlib import Path

import numpy as np

from litmine.corpus.shards import read_shard
from litmine.errors import LitmineError
from litmine.experiments.abbreviations.gold import document_hash, is_held_out
from litmine.experiments.mining.backtests import approved_drugs, term_vectors, training_text
from litmine.files.atomic import write_json
from litmine.files.datasets import dataset_paths
from litmine.mining.selection import groups_of
from litmine.mining.terms import Terms
from litmine.stats.bootstrap import interval_of, resample_weights
from litmine.stats.correlation import weighted_auc
from litmine.vectors.recipe import RECIPE, REFERENCE_TERMS, unit

DOCUMENTS = 5000
TRIED = (5, 12, 25, 50)
MIN_COUNT = 5


def compare_passes(
    shards: list[Path],
    lexicon: Path,
    terms: Path,
    candidates: Path,
    links: Path,
    summary: Path,
    seed: int,
    threads: int,
) -> None:
    every = (document for shard in shards for document in read_shard(shard))
    drawn = heapq.nsmallest(DOCUMENTS, every, key=lambda document: document_hash(document.id))
    mined = Terms.load(terms)
    drugs = groups_of(mined, dataset_paths(candidates)[0])
    approved = approved_drugs(dataset_paths(links)[0], mined)
    scores: dict[str, dict[int, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    with training_text(drawn, lexicon, summary.parent) as (text, tokens):
        for passes in TRIED:
            vectors, _ = term_vectors(text, mined, passes, MIN_COUNT, seed, threads)
            is_seen = np.abs(vectors).sum(axis=1) > 0
            cleaned = RECIPE.static_part(vectors, np.flatnonzero(is_seen)[:REFERENCE_TERMS])
            seen = [
                (name.casefold(), [row for row in rows if is_seen[row]]) for name, rows in drugs
            ]
            names = [name for name, rows in seen if rows]
            matrix = unit(np.array([cleaned[rows].sum(axis=0) for _, rows in seen if rows]))
            for disease, listed in approved.items():
                if is_seen[disease] and (hits := np.isin(names, list(listed))).any():
                    cosines = (matrix @ cleaned[disease]).astype(float)
                    [auc] = weighted_auc(cosines, hits, np.ones((1, len(hits))))
                    half = "Held-out" if is_held_out(mined[disease].name) else "Development"
                    scores[half][passes].append((auc, 1 / (cosines >= cosines[hits].max()).sum()))
    if len(scores) < 2:
        raise LitmineError("The corpus holds too few diseases with an approved drug to test on.")
    halves = {}
    for half, own in scores.items():
        weights = resample_weights(count := len(own[TRIED[0]])) / count
        means = {passes: map(interval_of, (weights @ rows).T) for passes, rows in own.items()}
        halves[half] = {"diseases": count, "passes": {key: list(two) for key, two in means.items()}}
    write_json(summary, {"halves": halves, "documents": len(drawn), "tokens": tokens})

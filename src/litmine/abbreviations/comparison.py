"""The finder against Ab3P, BERT and the reranker, under the one scorer."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from litmine.abbreviations.gold import is_held_out
from litmine.abbreviations.labelled import LabelledAnswers
from litmine.abbreviations.records import Candidate, Found, load_records
from litmine.abbreviations.reranking import design_matrix, fit_logistic
from litmine.abbreviations.scorer import Tally, f_of_totals, score, tally
from litmine.files.atomic import read_json, write_json
from litmine.stats.bootstrap import interval_of, resample_weights

POOLED = "Pooled"
VARIANTS = ("finder", "finder+freq", "finder+bert", "finder+both")


def summarise_comparison(
    gold: list[Path],
    questions: list[Path],
    candidates: list[Path],
    predictions: list[Path],
    summary: Path,
) -> None:
    sets = [LabelledAnswers.load(*files) for files in zip(gold, questions, candidates, strict=True)]
    tallies = [
        {"ab3p": labelled.tally_ab3p(), "bert": labelled.tally_bert(), "reranker": reranked}
        | {variant: _tally_found(labelled, path, variant) for variant in VARIANTS}
        for labelled, reranked, path in zip(
            sets, _reranked(sets, candidates), predictions, strict=True
        )
    ]
    names = [read_json(record)["name"] for record in gold]
    held_out = [
        np.array([is_held_out(name) for name in dict.fromkeys(p.document for p in each.passages)])
        for each in sets
    ]
    result = {}
    for scope, masks in (("held_out", held_out), ("whole", [np.ones_like(m) for m in held_out])):
        parts = {
            name: {system: counts[mask] for system, counts in systems.items()}
            for name, systems, mask in zip(names, tallies, masks, strict=True)
        }
        pooled = {
            system: np.concatenate([p[system] for p in parts.values()]) for system in tallies[0]
        }
        result[scope] = {name: _scores(part) for name, part in {POOLED: pooled, **parts}.items()}
    write_json(summary, result)


def _scores(tallies: dict[str, Tally]) -> dict[str, Any]:
    weights = resample_weights(len(tallies["ab3p"]))
    f = {system: f_of_totals(weights @ counts) for system, counts in tallies.items()}
    return {
        system: score(counts)._asdict()
        | {"f": interval_of(f[system])}
        | ({"over_ab3p": interval_of(f[system] - f["ab3p"])} if system != "ab3p" else {})
        | ({"over_finder": interval_of(f[system] - f["finder"])} if system in VARIANTS[1:] else {})
        for system, counts in tallies.items()
    }


def _tally_found(labelled: LabelledAnswers, predictions: Path, variant: str) -> Tally:
    pairs = []
    for found in load_records(predictions, Found):
        text = labelled.passages[found.passage].text
        if found.system == variant:
            pair = (
                text[found.short_start : found.short_end],
                text[found.long_start : found.long_end],
            )
            pairs.append((found.passage, pair))
    return tally(labelled.passages, pairs)


def _reranked(sets: list[LabelledAnswers], candidates: list[Path]) -> Iterator[Tally]:
    """The three-feature reranker, fitted like the finder: on the other sets' other documents."""
    designs = [
        design_matrix(labelled, [each.freq for each in load_records(path, Candidate)])
        for labelled, path in zip(sets, candidates, strict=True)
    ]
    design, correct = np.concatenate(designs), np.concatenate([each.correct for each in sets])
    documents = np.concatenate([labelled.documents for labelled in sets])
    for labelled, own in zip(sets, designs, strict=True):
        others = ~np.isin(documents, [passage.document for passage in labelled.passages])
        fit = fit_logistic(design[others], correct[others], documents[others].tolist())
        yield labelled.tally_best(own @ fit.coefficients)

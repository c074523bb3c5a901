"""Scoring the finder on gold sets that it never saw, against Ab3P, BERT and the reranker."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.inference import load_lexicon
from litmine.experiments.abbreviations.answers import LabelledAnswers
from litmine.experiments.abbreviations.gold import (
    GoldPassage,
    Tally,
    f_of_totals,
    is_held_out,
    load_gold,
    score,
    tally,
)
from litmine.experiments.abbreviations.offsets import Candidate, Found, load_records, save_records
from litmine.experiments.abbreviations.reranking import design_matrix, fit_logistic
from litmine.experiments.finder.evidence import bert_features, frequency_features, with_evidence
from litmine.experiments.finder.training import Examples, Trained, distinct_documents, train
from litmine.files.atomic import read_json, write_json
from litmine.stats.bootstrap import interval_of, resample_weights

POOLED = "Pooled"
VARIANTS = ("finder", "finder+freq", "finder+bert", "finder+both")


def write_unseen_predictions(
    gold: list[Path],
    lexicon: Path,
    questions: list[Path],
    answers: list[Path],
    patterns: Path,
    corpus_counts: list[Path],
    gold_counts: Path,
    predictions: Path,
    benchmark: str,
    corpora_hold_gold: bool,
    seed: int,
) -> None:
    """Everything fitted, thresholds included, comes from the other sets' other documents."""
    sets = [load_gold(record) for record in gold]
    own = sets[[read_json(record)["name"] for record in gold].index(benchmark)]
    trained = train_without(own, sets, lexicon, seed)
    examples = Examples(own, trained.finder.lexicon)
    scores = kernel.score(examples.features, *trained.finder.forest)
    both = (trained.examples, examples)
    frequency = frequency_features(both, patterns, corpus_counts, gold_counts, corpora_hold_gold)
    bert = bert_features(both, sets, questions, answers)
    variants = {"finder": (scores, trained.finder.threshold)}
    for name, (known, new) in (
        ("finder+freq", frequency),
        ("finder+bert", bert),
        ("finder+both", [np.hstack(pair) for pair in zip(frequency, bert, strict=True)]),
    ):
        variants[name] = with_evidence(trained, scores, known, new, seed)
    found = (
        Found(name, at, *each.short_span, *each.long_span, each.assembled or "")
        for name, variant in variants.items()
        for at, plain in enumerate(examples.found(*variant))
        for each in trained.finder.assemble(own[at].text, plain)
    )
    save_records(predictions, Found, found)


def train_without(
    own: list[GoldPassage], sets: Sequence[list[GoldPassage]], lexicon: Path, seed: int
) -> Trained:
    others = distinct_documents(sets, left_out={passage.document for passage in own})
    return train(others, load_lexicon(lexicon), seed)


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
    for scope, masks in (
        ("held_out", held_out),
        ("development", [~mask for mask in held_out]),
        ("whole", [np.ones_like(mask) for mask in held_out]),
    ):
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
                found.assembled or text[found.long_start : found.long_end],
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

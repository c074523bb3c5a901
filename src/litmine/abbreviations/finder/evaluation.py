"""Scoring the finder on a gold set that it never saw, alone and with outside evidence added."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.evidence import bert_features, frequency_features, with_evidence
from litmine.abbreviations.finder.examples import Examples
from litmine.abbreviations.finder.model import load_lexicon
from litmine.abbreviations.finder.training import Trained, distinct_documents, train
from litmine.abbreviations.gold import GoldPassage, load_gold
from litmine.abbreviations.records import Found, save_records
from litmine.files.atomic import read_json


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
    examples = Examples(own, trained.model.lexicon)
    scores = kernel.score(examples.features, *trained.model.forest)
    both = (trained.examples, examples)
    frequency = frequency_features(both, patterns, corpus_counts, gold_counts, corpora_hold_gold)
    bert = bert_features(both, sets, questions, answers)
    variants = {"finder": (scores, trained.model.threshold)}
    for name, (known, new) in (
        ("finder+freq", frequency),
        ("finder+bert", bert),
        ("finder+both", [np.hstack(pair) for pair in zip(frequency, bert, strict=True)]),
    ):
        variants[name] = with_evidence(trained, scores, known, new, seed)
    found = (
        Found(name, int(examples.passage[row]), *examples.spans[row][0], *examples.spans[row][1])
        for name, variant in variants.items()
        for row in examples.chosen(*variant)
    )
    save_records(predictions, Found, found)


def train_without(
    own: list[GoldPassage], sets: Sequence[list[GoldPassage]], lexicon: Path, seed: int
) -> Trained:
    others = distinct_documents(sets, left_out={passage.document for passage in own})
    return train(others, load_lexicon(lexicon), seed)

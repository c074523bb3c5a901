"""The paper's two sources of evidence, corpus frequency and BERT's spans, added to the finder.

They are only measured here. The shipped finder uses neither.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.finder import kernel
from litmine.abbreviations.finder.features import FEATURES
from litmine.abbreviations.finder.inference import load_lexicon
from litmine.abbreviations.finder.proposals import Floats
from litmine.abbreviations.finder.sites import Span
from litmine.experiments.abbreviations.frequency import pattern_of, read_counts
from litmine.experiments.abbreviations.gold import GoldPassage, load_gold
from litmine.experiments.abbreviations.offsets import Answer, Question, load_records, save_records
from litmine.experiments.finder.training import Examples, Trained, cross_validate, fit_forest
from litmine.files.atomic import write_json

Evidence = NDArray[np.float32]

TREES = 100
SMALL_TREES = {"max_depth": 3, "learning_rate": 0.05, "feature_fraction": 1.0, "extra_trees": False}
# BERT is slow, so it is spared the sites that are hopeless and those with three or more initials
# and nothing amiss.
LOWEST_ASKED_SCORE = 0.0
UNASKED, UNRANKED = -99.0, -50.0


def write_finder_questions(gold: Path, lexicon: Path, questions: Path) -> None:
    """Ask about the finder's own sites, so that no answer carries a hint from Ab3P."""
    examples = Examples(load_gold(gold), load_lexicon(lexicon))
    rows = examples.features.view(FEATURES)[:, 0]
    is_obvious = (rows["initials"] >= 3) & (rows["initials"] == rows["short_letters"])
    is_obvious &= rows["skipped_words"] == 0
    is_open = np.bincount(examples.groups, is_obvious)[examples.groups] == 0
    asked = {
        (int(examples.passage[row]), examples.spans[row][0]): examples.spans[row][1]
        for row in np.flatnonzero(
            is_open & (rows["rank"] == 0) & (rows["score"] >= LOWEST_ASKED_SCORE)
        )
    }
    found = (Question(passage, *short, *long) for (passage, short), long in asked.items())
    save_records(questions, Question, found)


def write_finder_patterns(gold: list[Path], lexicon: Path, patterns: Path) -> None:
    every: set[str] = set()
    for record in gold:
        examples = Examples(load_gold(record), load_lexicon(lexicon))
        every |= {pattern_of(*examples.pair(row)) for row in range(len(examples.spans))}
    write_json(patterns, sorted(every), indent=0)


def frequency_features(
    sets: Sequence[Examples], patterns: Path, corpus: list[Path], gold: Path, holds_gold: bool
) -> list[Evidence]:
    """The count outside the gold sets: as it is, and against its rivals' and longer forms'.

    Self-counts are left out, since every candidate that stands before a bracket has one.
    """
    counts = read_counts(patterns, corpus, gold, holds_gold)
    evidence = []
    for examples in sets:
        pairs = [examples.pair(row) for row in range(len(examples.spans))]
        logs = np.log1p([counts[pattern_of(*pair)][1] for pair in pairs])
        rivals = defaultdict(list)
        for group, (short, long), count in zip(examples.groups, pairs, logs, strict=True):
            rivals[group, short].append((len(long), count))
        rows = []
        for group, (short, long), count in zip(examples.groups, pairs, logs, strict=True):
            longer = [other for length, other in rivals[group, short] if length > len(long)]
            commonest = max(other for _, other in rivals[group, short])
            rows.append((count, commonest, commonest - count, count - max(longer, default=0)))
        evidence.append(np.array(rows, np.float32).reshape(-1, 4))
    return evidence


def bert_features(
    sets: Sequence[Examples],
    gold: Sequence[list[GoldPassage]],
    questions: list[Path],
    answers: list[Path],
) -> list[Evidence]:
    """The span's score if it is among BERT's five best, the best score, and their difference."""
    spans: dict[tuple[str, Span], dict[Span, float]] = defaultdict(dict)
    for passages, asked_path, answers_path in zip(gold, questions, answers, strict=True):
        asked = load_records(asked_path, Question)
        for answer in load_records(answers_path, Answer):
            question = asked[answer.question]
            place = passages[question.passage].text, (question.short_start, question.short_end)
            spans[place][answer.start, answer.end] = answer.score
    evidence = []
    for examples in sets:
        rows = np.full((len(examples.spans), 3), UNASKED, np.float32)
        for row, (short, long) in enumerate(examples.spans):
            if scored := spans.get((examples.passages[examples.passage[row]].text, short)):
                own, best = scored.get(long, UNRANKED), max(scored.values())
                rows[row] = own, best, own - best
        evidence.append(rows)
    return evidence


def with_evidence(
    trained: Trained, scores: Floats, known: Evidence, new: Evidence, seed: int
) -> tuple[Floats, float]:
    """Correct new examples' `scores` with small trees fitted on the finder's unseen scores."""
    examples, base = trained.examples, trained.unseen_scores
    known, new = (
        np.column_stack(both).astype(np.float32) for both in ((known, base), (new, scores))
    )
    forest, _, threshold = cross_validate(
        examples,
        known,
        lambda rows: fit_forest(examples, known, rows, seed, base, TREES, **SMALL_TREES),
        base,
    )
    return scores + kernel.score(new, *forest), threshold

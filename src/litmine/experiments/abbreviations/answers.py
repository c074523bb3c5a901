"""BERT's answers on a gold set, marked right or wrong, and the figures behind Tables 1 to 3."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litmine.experiments.abbreviations.gold import (
    GoldPassage,
    Pair,
    Tally,
    f_of_totals,
    load_gold,
    tally,
)
from litmine.experiments.abbreviations.offsets import Answer, Question, load_records
from litmine.files.atomic import read_json, write_json
from litmine.stats.bootstrap import Draws, interval_of, resample_weights


class LabelledAnswers:
    def __init__(
        self,
        passages: Sequence[GoldPassage],
        questions: Sequence[Question],
        answers: Sequence[Answer],
    ) -> None:
        self.passages, self.questions, self.answers = passages, questions, answers
        self.pairs = [self._pair(questions[a.question], a.start, a.end) for a in answers]
        self.documents = [passages[at].document for at, _ in self.pairs]
        self.rank = np.array([answer.rank for answer in answers], int)
        self.correct = np.array([pair in passages[at].pairs for at, pair in self.pairs], bool)
        self.charmatch = np.array([charmatch(*pair) for _, pair in self.pairs], bool)

    @classmethod
    def load(cls, gold: Path, questions: Path, answers: Path) -> "LabelledAnswers":
        return cls(
            load_gold(gold), load_records(questions, Question), load_records(answers, Answer)
        )

    def tally_ab3p(self) -> Tally:
        return tally(
            self.passages, (self._pair(q, q.long_start, q.long_end) for q in self.questions)
        )

    def tally_bert(self) -> Tally:
        return self.tally_best(-self.rank.astype(float))

    def tally_best(self, preference: NDArray[np.float64]) -> Tally:
        """Score each question's most preferred answer. BERT's own order breaks ties."""
        chosen: dict[int, int] = {}
        for index in np.lexsort((self.rank, -preference)).tolist():
            chosen.setdefault(self.answers[index].question, index)
        return tally(self.passages, (self.pairs[index] for index in chosen.values()))

    def f_draws(self, counts: Tally) -> Draws:
        """F in each resample of the set's documents. All systems get the same resamples."""
        return f_of_totals(self._weights @ counts)

    def weights_of(self, documents: Sequence[str]) -> Draws:
        return self._weights[:, [self._rows[document] for document in documents]]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {
            name: row for row, name in enumerate(dict.fromkeys(p.document for p in self.passages))
        }

    @cached_property
    def _weights(self) -> Draws:
        # The size is the seed, so that different sets are resampled independently.
        return resample_weights(len(self._rows), seed=len(self._rows))

    def _pair(self, question: Question, start: int, end: int) -> tuple[int, Pair]:
        text = self.passages[question.passage].text
        return question.passage, (text[question.short_start : question.short_end], text[start:end])


def charmatch(short: str, long: str) -> bool:
    return short[:1].casefold() == long[:1].casefold()


def summarise_systems(
    gold: list[Path], questions: list[Path], answers: list[Path], summary: Path
) -> None:
    sets = {
        read_json(files[0])["name"]: _summary(LabelledAnswers.load(*files))
        for files in zip(gold, questions, answers, strict=True)
    }
    write_json(summary, sets)


def _summary(labelled: LabelledAnswers) -> dict[str, Any]:
    ab3p, top = labelled.tally_ab3p(), labelled.rank == 0
    by_match = [labelled.correct[top & (labelled.charmatch == match)] for match in (False, True)]
    ranks = range(labelled.rank.max(initial=0) + 1)
    return {
        "documents": len(ab3p),
        "gold_pairs": sum(len(passage.pairs) for passage in labelled.passages),
        "questions": len(labelled.questions),
        "ab3p": interval_of(labelled.f_draws(ab3p)),
        "bert": interval_of(labelled.f_draws(labelled.tally_bert())),
        "correct_given_charmatch": [float(c.mean()) if len(c) else None for c in by_match],
        "correct_by_rank": [int(labelled.correct[labelled.rank == rank].sum()) for rank in ranks],
    }

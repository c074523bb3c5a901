"""BERT's answers on one gold set, as strings marked right or wrong."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.gold import GoldPassage, Pair, load_gold
from litmine.abbreviations.records import Answer, Question, load_records
from litmine.abbreviations.scorer import Tally, f_of_totals, tally
from litmine.stats.bootstrap import Draws, resample_weights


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

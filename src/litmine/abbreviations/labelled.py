"""BERT's answers on one gold set, as strings marked right or wrong."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litmine.abbreviations.gold import GoldPassage, Pair, load_gold
from litmine.abbreviations.records import Answer, Question, load_records
from litmine.abbreviations.scorer import Tally, tally


class LabelledAnswers:
    def __init__(
        self,
        passages: Sequence[GoldPassage],
        questions: Sequence[Question],
        answers: Sequence[Answer],
    ) -> None:
        self.passages, self.questions, self._answers = passages, questions, answers
        self._pairs = [self._pair(questions[a.question], a.start, a.end) for a in answers]
        self.documents = [passages[at].document for at, _ in self._pairs]
        self.rank = np.array([answer.rank for answer in answers], int)
        self.correct = np.array([pair in passages[at].pairs for at, pair in self._pairs], bool)
        self.charmatch = np.array([charmatch(*pair) for _, pair in self._pairs], bool)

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
            chosen.setdefault(self._answers[index].question, index)
        return tally(self.passages, (self._pairs[index] for index in chosen.values()))

    def _pair(self, question: Question, start: int, end: int) -> tuple[int, Pair]:
        text = self.passages[question.passage].text
        return question.passage, (text[question.short_start : question.short_end], text[start:end])


def charmatch(short: str, long: str) -> bool:
    return short[:1].casefold() == long[:1].casefold()

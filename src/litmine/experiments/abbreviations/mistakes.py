"""The wrong answers of BERT and of Ab3P, each in its sentence, and what kind of error it is."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from litmine.corpus.sentences import sentence_spans
from litmine.experiments.abbreviations.answers import LabelledAnswers
from litmine.experiments.abbreviations.offsets import Question
from litmine.files.atomic import read_json, write_json

BERT, AB3P = "BERT-SQuAD", "Ab3P"
LEFT, RIGHT = "one word off at the left", "one word off at the right"
OTHER, UNDEFINED = "another span", "no gold definition"


class Mistake(NamedTuple):
    """`answer` is the span given, and `before` and `after` the rest of its sentence."""

    system: str
    document: str
    kind: str
    short: str
    gold: str
    before: str
    answer: str
    after: str


def write_mistakes(
    gold: list[Path], questions: list[Path], candidates: list[Path], mistakes: Path
) -> None:
    rows = [
        {"set": read_json(files[0])["name"], **mistake._asdict()}
        for files in zip(gold, questions, candidates, strict=True)
        for mistake in find_mistakes(LabelledAnswers.load(*files))
    ]
    write_json(mistakes, rows, indent=None)


def find_mistakes(labelled: LabelledAnswers) -> Iterator[Mistake]:
    asked = labelled.questions
    given = [(BERT, asked[a.question], a.start, a.end) for a in labelled.answers if a.rank == 0]
    given += [(AB3P, question, question.long_start, question.long_end) for question in asked]
    for system, question, start, end in given:
        passage = labelled.passages[question.passage]
        short = passage.text[question.short_start : question.short_end]
        answer = passage.text[start:end]
        longs = [long for other, long in passage.pairs if other == short]
        if answer not in longs:
            kinds = {error_kind(answer, long): long for long in reversed(longs)}
            kind = next((each for each in (LEFT, RIGHT, OTHER) if each in kinds), UNDEFINED)
            before, after = _surroundings(passage.text, question, start, end)
            gold = kinds.get(kind, "")
            yield Mistake(system, passage.document, kind, short, gold, before, answer, after)


def error_kind(answer: str, gold: str) -> str:
    shorter, longer = sorted((answer.split(), gold.split()), key=len)
    return LEFT if longer[1:] == shorter else RIGHT if longer[:-1] == shorter else OTHER


def _surroundings(text: str, question: Question, start: int, end: int) -> tuple[str, str]:
    first, last = min(start, question.short_start), max(end, question.short_end)
    touched = [(a, b) for a, b in sentence_spans(text) if a < last and first < b]
    return text[touched[0][0] : start], text[end : touched[-1][1]]

import numpy as np
import pytest

from litmine.experiments.abbreviations.answers import LabelledAnswers
from litmine.experiments.abbreviations.gold import GoldPassage, score, tally
from litmine.experiments.abbreviations.offsets import Answer, Question
from litmine.experiments.abbreviations.reranking import fit_logistic

HR, BP = ("HR", "heart rate"), ("BP", "blood pressure")
GOLD = [GoldPassage("a", "", (HR,)), GoldPassage("a", "", (HR, HR, BP)), GoldPassage("b", "", ())]


@pytest.mark.parametrize(
    ("predictions", "counts", "expected"),
    [
        ([(0, HR), (1, HR), (1, HR), (1, BP)], [[4, 4, 4], [0, 0, 0]], (1, 1, 1)),
        ([(1, HR)], [[1, 1, 4], [0, 0, 0]], (1, 1 / 4, 2 / 5)),
        ([(0, HR), (0, HR)], [[1, 2, 4], [0, 0, 0]], (1 / 2, 1 / 4, 1 / 3)),
        ([(0, BP), (2, HR), (1, BP)], [[1, 2, 4], [0, 1, 0]], (1 / 3, 1 / 4, 2 / 7)),
        ([(0, ("HR", "Heart rate")), (0, ("HR", "rate"))], [[0, 2, 4], [0, 0, 0]], (0, 0, 0)),
        ([], [[0, 0, 4], [0, 0, 0]], (0, 0, 0)),
    ],
    ids=["all", "one of two", "repeated", "wrong passage", "inexact", "none"],
)
def test_cases_worked_by_hand(predictions, counts, expected):
    assert tally(GOLD, predictions).tolist() == counts
    assert score(tally(GOLD, predictions)) == pytest.approx(expected)


def test_reranking_picks_the_preferred_answer_and_breaks_ties_by_rank():
    passages = [GoldPassage("a", "mean heart rate (HR)", (HR,))]
    answers = [Answer(0, rank, start, 15, 0.0) for rank, start in enumerate([0, 5, 11])]
    labelled = LabelledAnswers(passages, [Question(0, 17, 19, 5, 15)], answers)
    assert labelled.correct.tolist() == labelled.charmatch.tolist() == [False, True, False]
    assert score(labelled.tally_ab3p()).f == 1
    assert score(labelled.tally_bert()).f == 0
    assert score(labelled.tally_best(np.array([0.0, 1, 1]))).f == 1


def test_a_logistic_fit_is_unpenalised_and_flags_separation():
    design = np.column_stack([np.ones(8), [0] * 4 + [1] * 4])
    fit = fit_logistic(design, np.array([1, 0, 0, 0, 1, 1, 1, 0], bool), list("abcdefgh"))
    assert fit.errors is not None
    assert fit.coefficients == pytest.approx([np.log(1 / 3), np.log(9)])
    assert (
        fit_logistic(design, np.array([0, 0, 0, 0, 1, 1, 1, 0], bool), list("abcdefgh")).errors
        is None
    )


def test_errors_do_not_shrink_when_a_document_repeats_itself():
    random = np.random.default_rng(0)
    design = np.column_stack([np.ones(200), random.normal(size=200)])
    correct, documents = random.random(200) < 0.5, list(map(str, range(200)))
    repeated = fit_logistic(np.tile(design, (9, 1)), np.tile(correct, 9), documents * 9)
    assert repeated.errors == pytest.approx(
        fit_logistic(design, correct, documents).errors, rel=0.01
    )

import copy

import numpy as np
import pytest
import torch
import transformers

from litmine.encoders.encoder import Encoder
from litmine.experiments.abbreviations import questions
from litmine.experiments.abbreviations.offsets import Question
from litmine.experiments.abbreviations.questions import Prompt, ask, best_spans, defining_sentence


@pytest.fixture(scope="module")
def model(answerer_folder):
    network = transformers.AutoModelForQuestionAnswering.from_pretrained(answerer_folder).eval()
    return network, transformers.AutoTokenizer.from_pretrained(answerer_folder)


@pytest.fixture
def answerer(model):
    return Encoder(copy.deepcopy(model[0]), model[1])


def test_spans_include_their_last_piece_and_differ_in_text():
    starts, ends = np.array([[5, 0, 4], [4, 3, 4.5]], np.float32)
    spans = best_spans("ab cd ab", [(0, 2), (3, 5), (6, 8)], starts, ends)
    assert spans == [(9.5, 0, 8), (9, 0, 2), (8, 0, 5), (4.5, 3, 8), (3, 3, 5)]


def test_batched_answers_equal_an_exhaustive_search(model, answerer):
    network, tokenizer = model
    prompts = [
        Prompt("VG", "the β virus gene (VG)"),
        Prompt("B", "blood (B)"),
        Prompt("B", "of a B"),
    ]
    for prompt, spans in zip(prompts, ask(answerer, prompts), strict=True):
        encoded = tokenizer(
            f"What does {prompt.short} stand for?", prompt.context, return_tensors="pt"
        )
        with torch.no_grad():
            output = network(**encoded)
        inside = [at for at, part in enumerate(encoded.sequence_ids()) if part == 1]
        scores = {
            (encoded.token_to_chars(i).start, encoded.token_to_chars(j).end): float(
                output.start_logits[0, i] + output.end_logits[0, j]
            )
            for i in inside
            for j in inside
            if i <= j
        }
        assert [span[1:] for span in spans] == sorted(scores, key=scores.get, reverse=True)[:5]


def test_windows_reach_the_end_of_a_long_passage(answerer, monkeypatch):
    monkeypatch.setattr(questions, "WINDOW_PIECES", 64)
    virus = answerer.tokenizer.convert_tokens_to_ids("virus")

    def point_at_virus(pieces):
        assert pieces.lengths.max() <= 64
        return np.array([pieces.ids == virus] * 2, np.float32).T

    monkeypatch.setattr(answerer, "span_logits", point_at_virus)
    context = "the cell " * 200 + "virus"
    [spans] = ask(answerer, [Prompt("V", context)])
    assert (spans[0].start, spans[0].end) == (len(context) - 5, len(context))


def test_the_defining_sentence_is_not_an_earlier_mention():
    text = "HR in athletes. We took the heart rate (HR) at rest. It was low."
    start, end = defining_sentence(text, Question(0, 40, 42, 28, 38))
    assert text[start:end] == "We took the heart rate (HR) at rest."

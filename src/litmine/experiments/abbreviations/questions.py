"""Asking BERT-SQuAD what each of Ab3P's short forms stands for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.corpus.sentences import sentence_spans
from litmine.encoders import Precision
from litmine.encoders.encoder import Encoder
from litmine.encoders.models import ModelRecord
from litmine.encoders.pieces import Pieces
from litmine.experiments.abbreviations.gold import load_gold
from litmine.experiments.abbreviations.offsets import Answer, Question, load_records, save_records

CANDIDATES = 5
LONGEST_ANSWER_PIECES = 30
WINDOW_PIECES = 512


class Prompt(NamedTuple):
    short: str
    context: str


class ScoredSpan(NamedTuple):
    score: float
    start: int
    end: int


def write_answers(
    gold: Path,
    questions: Path,
    model: Path,
    answers: Path,
    context: Literal["sentence", "passage"],
    shard: int,
    shards: int,
    precision: Precision,
    gpu: int,
    threads: int,
    insist_on_gpu: bool = False,
    earlier_questions: Path | None = None,
    earlier_answers: Path | None = None,
) -> None:
    """Answer the questions on every `shards`th passage, copying any that were answered earlier."""
    passages = load_gold(gold)
    asked = {
        number: question
        for number, question in enumerate(load_records(questions, Question))
        if question.passage % shards == shard
    }
    known = _by_short_form(earlier_questions, earlier_answers)
    prompts = {
        question[:3]: prompt_for(passages[question.passage].text, question, context)
        for question in asked.values()
        if question[:3] not in known
    }
    with Encoder.open(
        ModelRecord.load(model),
        precision,
        gpu,
        threads,
        insist_on_gpu=insist_on_gpu,
        for_questions=True,
    ) as encoder:
        best = ask(encoder, [prompt for prompt, _ in prompts.values()])
    for (place, (_, start)), spans in zip(prompts.items(), best, strict=True):
        known[place] = [ScoredSpan(s.score, start + s.start, start + s.end) for s in spans]
    found = (
        Answer(number, rank, span.start, span.end, span.score)
        for number, question in asked.items()
        for rank, span in enumerate(known[question[:3]])
    )
    save_records(answers, Answer, found)


def _by_short_form(
    questions: Path | None, answers: Path | None
) -> dict[tuple[int, ...], list[ScoredSpan]]:
    if not questions or not answers:
        return {}
    spans = defaultdict(list)
    for answer in load_records(answers, Answer):
        spans[answer.question].append(ScoredSpan(answer.score, answer.start, answer.end))
    return {q[:3]: spans[number] for number, q in enumerate(load_records(questions, Question))}


def prompt_for(
    text: str, question: Question, context: Literal["sentence", "passage"]
) -> tuple[Prompt, int]:
    """The prompt, and where its context starts in the passage."""
    start, end = defining_sentence(text, question) if context == "sentence" else (0, len(text))
    return Prompt(text[question.short_start : question.short_end], text[start:end]), start


def defining_sentence(text: str, question: Question) -> tuple[int, int]:
    """The sentence that holds the short form. Ab3P's long form gives no hint."""
    touched = [
        (start, end)
        for start, end in sentence_spans(text)
        if start < question.short_end and question.short_start < end
    ]
    return touched[0][0], touched[-1][1]


def ask(encoder: Encoder, prompts: Sequence[Prompt]) -> list[list[ScoredSpan]]:
    """Each prompt's best spans, best first, with distinct texts and offsets into its context."""
    distinct = list(dict.fromkeys(prompts))
    if not distinct:
        return []
    window = min(WINDOW_PIECES, encoder.config.max_position_embeddings)
    encoded = encoder.tokenizer(
        [f"What does {prompt.short} stand for?" for prompt in distinct],
        [prompt.context for prompt in distinct],
        truncation="only_second",
        max_length=window,
        stride=window // 4,
        return_overflowing_tokens=True,
    )
    pieces = Pieces.of(encoded.encodings)
    logits = np.split(encoder.span_logits(pieces), pieces.starts[1:-1])
    spans: dict[Prompt, list[ScoredSpan]] = {prompt: [] for prompt in distinct}
    for number, scores in zip(pieces.order.tolist(), logits, strict=True):
        prompt, own = distinct[encoded["overflow_to_sample_mapping"][number]], encoded[number]
        inside = np.equal(own.sequence_ids, 1)
        offsets = np.array(own.offsets)[inside].tolist()
        spans[prompt] += best_spans(prompt.context, offsets, *scores[inside].T)
    return [_first_distinct(p.context, sorted(spans[p], reverse=True)) for p in prompts]


def best_spans(
    context: str,
    offsets: Sequence[tuple[int, int]],
    start_logits: NDArray[np.float32],
    end_logits: NDArray[np.float32],
) -> list[ScoredSpan]:
    """The best spans of one window. A span includes the piece at its end index."""
    firsts, lasts = np.triu_indices(len(offsets))
    allowed = lasts - firsts < LONGEST_ANSWER_PIECES
    firsts, lasts = firsts[allowed], lasts[allowed]
    scores = start_logits[firsts] + end_logits[lasts]
    ranked = (
        ScoredSpan(float(scores[at]), offsets[firsts[at]][0], offsets[lasts[at]][1])
        for at in np.argsort(-scores, kind="stable")
    )
    return _first_distinct(context, ranked)


def _first_distinct(context: str, ranked: Iterable[ScoredSpan]) -> list[ScoredSpan]:
    by_text: dict[str, ScoredSpan] = {}
    for span in ranked:
        by_text.setdefault(context[span.start : span.end], span)
        if len(by_text) == CANDIDATES:
            break
    return list(by_text.values())

"""Asking BERT-SQuAD what each of Ab3P's short forms stands for."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from litmine.abbreviations.gold import load_gold
from litmine.abbreviations.records import Answer, Question, load_records, save_records
from litmine.corpus.sentences import sentence_spans
from litmine.errors import LitmineError
from litmine.inference.batching import Batcher, Encoded
from litmine.inference.devices import claim_device
from litmine.inference.hub import ModelRecord
from litmine.inference.models import load_model
from litmine.inference.precision import Precision, with_precision
from litmine.inference.states import hidden_states
from litmine.inference.tokenizers import load_tokenizer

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
    record = ModelRecord.load(model)
    with claim_device(gpu, threads) as device:
        network = load_model(
            record, transformers.AutoModelForQuestionAnswering, device, "question answering"
        )
        if not isinstance(getattr(network, "qa_outputs", None), torch.nn.Linear):
            raise LitmineError(
                f"{record.name} lacks BERT's kind of span head. Choose another model."
            )
        network = with_precision(network, precision)
        best = ask(network, load_tokenizer(record), [prompt for prompt, _ in prompts.values()])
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


@torch.inference_mode()
def ask(network: Any, tokenizer: Any, prompts: Sequence[Prompt]) -> list[list[ScoredSpan]]:
    """Each prompt's best spans, best first, with distinct texts and offsets into its context."""
    distinct = list(dict.fromkeys(prompts))
    if not distinct:
        return []
    window = min(WINDOW_PIECES, network.config.max_position_embeddings)
    encoded = tokenizer(
        [f"What does {prompt.short} stand for?" for prompt in distinct],
        [prompt.context for prompt in distinct],
        truncation="only_second",
        max_length=window,
        stride=window // 4,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
    )
    spans: dict[Prompt, list[ScoredSpan]] = {prompt: [] for prompt in distinct}
    lengths = [len(ids) for ids in encoded["input_ids"]]
    for batch, logits in Batcher(network.device).run(lengths, partial(_logits, network, encoded)):
        for index, (start_logits, end_logits) in zip(batch, logits, strict=True):
            prompt = distinct[encoded["overflow_to_sample_mapping"][index]]
            inside = [at for at, part in enumerate(encoded.sequence_ids(index)) if part == 1]
            offsets = [encoded["offset_mapping"][index][at] for at in inside]
            spans[prompt] += best_spans(
                prompt.context, offsets, start_logits[inside], end_logits[inside]
            )
    return [_first_distinct(p.context, sorted(spans[p], reverse=True)) for p in prompts]


def _logits(network: Any, encoded: Encoded, batch: list[int]) -> list[NDArray[np.float32]]:
    """Each sequence's start logits and end logits."""
    lengths = [len(encoded["input_ids"][index]) for index in batch]
    every_piece = torch.arange(sum(lengths), device=network.device)
    layers = hidden_states(network, encoded, batch, every_piece, network.config.num_hidden_layers)
    logits = network.qa_outputs(deque(layers, maxlen=1)[0]).float().cpu()
    return [part.T.numpy() for part in logits.split(lengths)]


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

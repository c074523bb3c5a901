"""Asking BERT-SQuAD what each of Ab3P's short forms stands for."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from litmine.abbreviations.gold import load_gold
from litmine.abbreviations.records import Answer, Question, load_records, save_records
from litmine.corpus.sentences import sentence_spans
from litmine.inference.batching import length_sorted_batches, padded_inputs
from litmine.inference.devices import claim_device
from litmine.inference.hub import ModelRecord
from litmine.inference.models import load_model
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
    gpu: int,
    threads: int,
) -> None:
    passages = load_gold(gold)
    prompts, starts = [], []
    for question in load_records(questions, Question):
        text = passages[question.passage].text
        start, end = defining_sentence(text, question) if context == "sentence" else (0, len(text))
        prompts.append(Prompt(text[question.short_start : question.short_end], text[start:end]))
        starts.append(start)
    record = ModelRecord.load(model)
    with claim_device(gpu, threads) as device:
        network = load_model(
            record, transformers.AutoModelForQuestionAnswering, device, "question answering"
        )
        best = ask(network, load_tokenizer(record), prompts)
    found = (
        Answer(index, rank, start + span.start, start + span.end, span.score)
        for index, (start, spans) in enumerate(zip(starts, best, strict=True))
        for rank, span in enumerate(spans)
    )
    save_records(answers, Answer, found)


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
    for batch in length_sorted_batches([len(ids) for ids in encoded["input_ids"]], network.device):
        output = network(**padded_inputs(encoded, batch, tokenizer.pad_token_id, network.device))
        logits = torch.stack([output.start_logits, output.end_logits], dim=1).float().cpu().numpy()
        for index, (start_logits, end_logits) in zip(batch, logits, strict=True):
            prompt = distinct[encoded["overflow_to_sample_mapping"][index]]
            inside = [at for at, part in enumerate(encoded.sequence_ids(index)) if part == 1]
            offsets = [encoded["offset_mapping"][index][at] for at in inside]
            spans[prompt] += best_spans(
                prompt.context, offsets, start_logits[inside], end_logits[inside]
            )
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

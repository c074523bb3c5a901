"""The finder, suffix-array counts, and BERT's questions."""

import os
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from ahocorasick_rs import BytesAhoCorasick

from benchmarks import peers
from benchmarks.setting import RECORD, SHARDS, THREADS, Bench, Row, in_turns
from litmine import find_abbreviations
from litmine.corpus.shards import read_shard, shard_passages
from litmine.encoders.encoder import Encoder
from litmine.encoders.models import ModelRecord
from litmine.experiments.abbreviations.ab3p import ab3p_engine
from litmine.experiments.abbreviations.answers import LabelledAnswers
from litmine.experiments.abbreviations.frequency import pattern_of
from litmine.experiments.abbreviations.questions import ScoredSpan, ask, best_spans, prompt_for
from litmine.experiments.abbreviations.suffix_array import SEPARATOR, build_index, count_patterns
from litmine.experiments.setup.settings import Abbreviations

DOCUMENTS = 5000
TIMED_QUESTIONS = 16
BATCH_QUESTIONS = 2
LONGEST_TIMED = 480


def finder(bench: Bench) -> Iterator[Row]:
    """Documents a second on one core."""
    shards = bench.made(*(f"corpora/pubmed/documents/{shard}.parquet" for shard in SHARDS))
    texts = [" ".join(document.passages) for shard in shards for document in read_shard(shard)]
    texts = random.Random(0).sample(texts, min(DOCUMENTS, len(texts)))
    ab3p, terminal = ab3p_engine().get_abbrs, os.dup(2)
    # Ab3P prints parts of its input there.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        seconds, _ = in_turns(
            lambda: list(map(find_abbreviations, texts)), lambda: list(map(ab3p, texts)), rounds=5
        )
    finally:
        os.dup2(terminal, 2)
    yield Row("abbreviations", len(texts) / seconds[0], len(texts) / seconds[1], is_rate=True)


def frequency(bench: Bench) -> Iterator[Row]:
    """Seconds to count all the study's patterns in its corpora, on one core."""
    corpora = ("pubmed", "cord19")
    shards = bench.made(*(f"corpora/{c}/documents/{s}.parquet" for c in corpora for s in SHARDS))
    passages = [passage for shard in shards for passage in shard_passages(shard)]
    patterns = sorted({pattern_of(*pair) for each in _recorded(bench) for _, pair in each.pairs})

    def scanned() -> list[int]:
        automaton = BytesAhoCorasick([pattern.encode() for pattern in patterns])
        text = SEPARATOR.join(passage.encode() for passage in passages)
        found = [match[0] for match in automaton.find_matches_as_indexes(text, overlapping=True)]
        return np.bincount(found, minlength=len(patterns)).tolist()

    with tempfile.TemporaryDirectory() as folder:
        (building,), _ = in_turns(partial(build_index, passages, index := Path(folder) / "index"))
        (counting, theirs), counts = in_turns(
            lambda: count_patterns(index, patterns).tolist(), scanned, rounds=3
        )
    remark = f"{len(patterns):,} patterns; counts {'agree' if counts[0] == counts[1] else 'DIFFER'}"
    yield Row("frequency", building + counting, theirs, remark=remark)
    yield Row("frequency_indexed", counting, theirs)


def questions(bench: Bench) -> Iterator[Row]:
    """Questions a second, on whole passages."""
    asked = [
        prompt_for(each.passages[question.passage].text, question, "passage")[0]
        for each in _recorded(bench)
        for question in each.questions
    ]
    record = ModelRecord.load(*bench.made("models/questions.json"))
    tokenizer = record.tokenizer()
    # The peers would cut a longer passage, where we read it in windows.
    short = [prompt for prompt in asked if len(tokenizer.tokenize(prompt.context)) < LONGEST_TIMED]
    prompts = random.Random(0).sample(short, TIMED_QUESTIONS)
    pairs = [(f"What does {prompt.short} stand for?", prompt.context) for prompt in prompts]
    torch.set_num_threads(THREADS)
    load = partial(record.network, "AutoModelForQuestionAnswering", "timing")
    others = [peers.in_transformers(load()), peers.in_onnx_int8(load())]

    def answered(run: peers.Runner) -> list[list[ScoredSpan]]:
        best = {}
        for numbers, batch in peers.sorted_batches(tokenizer, pairs, BATCH_QUESTIONS):
            logits = run(batch)
            for at, (number, own) in enumerate(zip(numbers, batch.encodings, strict=True)):
                inside = np.equal(own.sequence_ids, 1)
                offsets = np.array(own.offsets)[inside].tolist()
                best[number] = best_spans(pairs[number][1], offsets, *logits[:, at, inside])
        return [best[number] for number in range(len(pairs))]

    seconds, answers = in_turns(
        partial(ask, Encoder(load(), tokenizer, "low"), prompts),
        *(partial(answered, run) for run in others),
        rounds=2,
    )
    ours, batched, onnx = (len(prompts) / each for each in seconds)
    tops = np.array([[spans[0][1:] for spans in each] for each in answers])
    same = (tops == tops[1]).all(axis=-1).sum(axis=1)
    yield Row("questions", ours, batched, True)
    remark = f"top answers as in float32: ours {same[0]}, ONNX's {same[2]}, of {len(prompts)}"
    yield Row("questions_onnx", ours, onnx, True, remark)


def _recorded(bench: Bench) -> list[LabelledAnswers]:
    return [
        LabelledAnswers.load(
            *bench.made(f"data/{name}.json"),
            *(
                RECORD / f"questions-{name}/abbreviations/{kind}/{name}.parquet"
                for kind in ("questions", "candidates")
            ),
        )
        for name in Abbreviations().gold_sets
    ]

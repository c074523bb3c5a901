"""The finder, suffix-array counts, and BERT's questions."""

import os
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.setting import RECORD, SHARDS, THREADS, Bench, Row, in_turns
from litmine import find_abbreviations
from litmine.abbreviations.ab3p import ab3p_engine
from litmine.abbreviations.frequency import pattern_of
from litmine.abbreviations.labelled import LabelledAnswers
from litmine.abbreviations.suffix_array import SEPARATOR, build_index, count_patterns
from litmine.corpus.shards import read_shard, shard_passages
from litmine.study.settings import Abbreviations

DOCUMENTS = 5000
SCANNED_PATTERNS = 100
TIMED_QUESTIONS = 100
SCORED_QUESTIONS = 1000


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
    text = SEPARATOR.join(passage.encode() for passage in passages)
    patterns = sorted({pattern_of(*pair) for each in _recorded(bench) for _, pair in each.pairs})
    scanned = random.Random(0).sample(range(len(patterns)), SCANNED_PATTERNS)

    def indexed() -> list[int]:
        with tempfile.TemporaryDirectory() as folder:
            build_index(passages, Path(folder) / "index")
            return list(count_patterns(Path(folder) / "index", patterns)[scanned])

    seconds, counts = in_turns(
        indexed, lambda: [text.count(patterns[at].encode()) for at in scanned]
    )
    remark = f"{len(patterns):,} patterns; counts {'agree' if counts[0] == counts[1] else 'DIFFER'}"
    yield Row("frequency", seconds[0], seconds[1] * len(patterns) / len(scanned), remark=remark)


def questions(bench: Bench) -> Iterator[Row]:
    """Questions a second. Accuracy is set against the float32 answers in the record."""
    import torch
    import transformers

    from litmine.abbreviations.questions import ask, prompt_for
    from litmine.encoders.models import ModelRecord
    from litmine.encoders.precision import with_precision

    sets = _recorded(bench)
    asked = [
        (each.passages[question.passage], question, correct)
        for each in sets
        for answer, correct in zip(each.answers, each.correct, strict=True)
        if answer.rank == 0 and (question := each.questions[answer.question])
    ]
    # With the number of questions fixed, F is proportional to the share answered correctly.
    f_scale = 2 * len(asked) / (len(asked) + sum(len(p.pairs) for s in sets for p in s.passages))
    asked = random.Random(0).sample(asked, SCORED_QUESTIONS)
    prompts = [prompt_for(passage.text, question, "sentence")[0] for passage, question, _ in asked]
    timed, record = (
        prompts[:TIMED_QUESTIONS],
        ModelRecord.load(*bench.made("models/questions.json")),
    )
    torch.set_num_threads(THREADS)
    head, tokenizer = transformers.AutoModelForQuestionAnswering, record.tokenizer()
    plain, fast = (load_model(record, head, torch.device("cpu"), "questions") for _ in range(2))
    fast = with_precision(fast, "low")

    @torch.inference_mode()
    def one_at_a_time() -> list[Any]:
        pairs = ((f"What does {short} stand for?", context) for short, context in timed)
        return [plain(**tokenizer(*pair, truncation=True, return_tensors="pt")) for pair in pairs]

    seconds, (spans, _) = in_turns(lambda: ask(fast, tokenizer, timed), one_at_a_time)
    spans += ask(fast, tokenizer, prompts[len(timed) :])
    gained = sum(
        ((short, context[best[0].start : best[0].end]) in passage.pairs) - int(was_correct)
        for (short, context), best, (passage, _, was_correct) in zip(
            prompts, spans, asked, strict=True
        )
    )
    remark = f"F moves by {f_scale * gained / len(asked):+.4f}"
    yield Row("questions", len(timed) / seconds[0], len(timed) / seconds[1], True, remark)


def _recorded(bench: Bench) -> list[LabelledAnswers]:
    return [
        LabelledAnswers.load(
            *bench.made(f"data/{name}.json"),
            *(
                RECORD / f"abbreviations/{kind}/{name}.parquet"
                for kind in ("questions", "candidates")
            ),
        )
        for name in Abbreviations().gold_sets
    ]

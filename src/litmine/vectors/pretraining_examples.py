"""Masked sentence pairs, made as BERT's own pre-training script makes them."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from litmine.corpus.shards import count_row_groups, read_row_group
from litmine.errors import LitmineError

MASKED_SHARE = 0.15
MOST_MASKED = 20
SHORT_PAIR_SHARE = 0.1
# Examples come from a pool of row groups that is drawn again at intervals, which bounds memory.
POOL_ROW_GROUPS = 16
POOL_STEPS = 200


class Example(NamedTuple):
    input_ids: list[int]
    token_type_ids: list[int]
    masked_positions: list[int]
    masked_ids: list[int]
    is_random_pair: bool


def example_batches(
    shards: Sequence[Path], tokenizer: Any, batch_size: int, pieces: int, seed: int, first: int = 0
) -> Iterator[list[Example]]:
    """Yield batches from step `first` on. Each depends only on the corpus, seed and step."""
    groups = [(shard, group) for shard in shards for group in range(count_row_groups(shard))]
    for pool_number in count(first // POOL_STEPS):
        chosen = np.random.default_rng([seed, pool_number]).permutation(len(groups))
        documents = [
            document.passages
            for index in chosen[:POOL_ROW_GROUPS]
            for document in read_row_group(*groups[index])
            if len(document.passages) > 1
        ]
        if len(documents) < 2:
            raise LitmineError(
                "Pre-training needs two documents of two or more sentences. Use a larger corpus."
            )
        pool = _Pool(documents, tokenizer)
        for step in range(max(0, first - pool_number * POOL_STEPS), POOL_STEPS):
            random = np.random.default_rng([seed, pool_number, step + 1])
            yield [pool.example(pieces, random) for _ in range(batch_size)]


class _Pool:
    def __init__(self, documents: list[tuple[str, ...]], tokenizer: Any) -> None:
        self._documents, self._tokenizer = documents, tokenizer
        starts = np.array([len(sentences) - 1 for sentences in documents])
        self._chances = starts / starts.sum()

    def example(self, pieces: int, random: np.random.Generator) -> Example:
        room = pieces - 3
        target = int(random.integers(2, room + 1)) if random.random() < SHORT_PAIR_SHARE else room
        document = int(random.choice(len(self._documents), p=self._chances))
        run = self._run(document, target, 2, random)
        cut = int(random.integers(1, len(run)))
        first, rest = [piece for sentence in run[:cut] for piece in sentence], run[cut:]
        is_random_pair = bool(random.random() < 0.5)
        if is_random_pair:
            other = (document + int(random.integers(1, len(self._documents)))) % len(
                self._documents
            )
            rest = self._run(other, target - len(first), 1, random)
        second = [piece for sentence in rest for piece in sentence]
        while len(first) + len(second) > room:
            max(second, first, key=len).pop(0 if random.random() < 0.5 else -1)
        return self._masked(first, second, is_random_pair, random)

    def _run(
        self, document: int, target: int, fewest: int, random: np.random.Generator
    ) -> list[list[int]]:
        """Consecutive sentences from a random start, until they hold `target` pieces."""
        sentences = self._documents[document]
        run: list[list[int]] = []
        for sentence in sentences[random.integers(len(sentences) - fewest + 1) :]:
            pieces = self._tokenizer.encode(sentence, add_special_tokens=False)
            run.append(pieces or [self._tokenizer.unk_token_id])
            if len(run) >= fewest and sum(map(len, run)) >= target:
                break
        return run

    def _masked(
        self, first: list[int], second: list[int], is_random_pair: bool, random: np.random.Generator
    ) -> Example:
        tokenizer = self._tokenizer
        ids = [tokenizer.cls_token_id, *first, tokenizer.sep_token_id]
        ids += [*second, tokenizer.sep_token_id]
        segments = [0] * (len(first) + 2) + [1] * (len(second) + 1)
        maskable = [at for at in range(1, len(ids) - 1) if at != len(first) + 1]
        wanted = min(MOST_MASKED, max(1, round(MASKED_SHARE * len(ids))))
        positions = sorted(random.permutation(maskable)[:wanted].tolist())
        originals = [ids[at] for at in positions]
        for at in positions:
            draw = random.random()
            if draw < 0.8:
                ids[at] = tokenizer.mask_token_id
            elif draw < 0.9:
                ids[at] = int(random.integers(tokenizer.vocab_size))
        return Example(ids, segments, positions, originals, is_random_pair)

"""Masked sentence pairs, made as BERT's own pre-training script makes them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from litmine.corpus.shards import count_row_groups, read_row_group
from litmine.errors import LitmineError

MASKED_SHARE = 0.15
MOST_MASKED = 20
SHORT_PAIR_SHARE = 0.1
# Examples come from a pool of row groups that is drawn again at intervals, which bounds memory.
POOL_ROW_GROUPS = 16
POOL_STEPS = 200
# The label that cross-entropy passes over.
UNMASKED = -100


class _Example(NamedTuple):
    input_ids: list[int]
    token_type_ids: list[int]
    masked_positions: list[int]
    masked_ids: list[int]
    is_random_pair: bool


class PairBatch(NamedTuple):
    """Examples in arrays whose shapes are the same at every step."""

    input_ids: NDArray[np.int64]
    token_type_ids: NDArray[np.int64]
    is_piece: NDArray[np.bool_]
    masked_positions: NDArray[np.int64]
    masked_ids: NDArray[np.int64]
    is_random_pair: NDArray[np.int64]


class PairBatches:
    """Each step's batch, which depends only on the corpus, the seed and the step."""

    def __init__(
        self, shards: Sequence[Path], tokenizer: Any, batch_size: int, pieces: int, seed: int
    ) -> None:
        self._groups = [(s, group) for s in shards for group in range(count_row_groups(s))]
        self._tokenizer, self._size, self._pieces, self._seed = tokenizer, batch_size, pieces, seed
        self._pool_number, self._pool = 0, self._drawn_pool(0)

    def at(self, step: int) -> PairBatch:
        number, within = divmod(step, POOL_STEPS)
        if number != self._pool_number:
            self._pool_number, self._pool = number, self._drawn_pool(number)
        random = np.random.default_rng([self._seed, number, within + 1])
        examples = [self._pool.example(self._pieces, random) for _ in range(self._size)]
        ids, types, positions, originals, is_random_pair = zip(*examples, strict=True)
        return PairBatch(
            _padded(ids, self._pieces, self._tokenizer.pad_token_id),
            _padded(types, self._pieces, 0),
            np.arange(self._pieces) < np.array([[len(row)] for row in ids]),
            _padded(positions, MOST_MASKED, 0),
            _padded(originals, MOST_MASKED, UNMASKED),
            np.array(is_random_pair, np.int64),
        )

    def _drawn_pool(self, number: int) -> "_Pool":
        chosen = np.random.default_rng([self._seed, number]).permutation(len(self._groups))
        documents = [
            document.passages
            for index in chosen[:POOL_ROW_GROUPS]
            for document in read_row_group(*self._groups[index])
            if len(document.passages) > 1
        ]
        if len(documents) < 2:
            raise LitmineError(
                "Pre-training needs two documents of two or more sentences. Use a larger corpus."
            )
        return _Pool(documents, self._tokenizer)


def _padded(rows: Sequence[list[int]], width: int, filler: int) -> NDArray[np.int64]:
    return np.array([row + [filler] * (width - len(row)) for row in rows], np.int64)


class _Pool:
    def __init__(self, documents: list[tuple[str, ...]], tokenizer: Any) -> None:
        self._documents, self._tokenizer = documents, tokenizer
        starts = np.array([len(sentences) - 1 for sentences in documents])
        self._chances = starts / starts.sum()

    def example(self, pieces: int, random: np.random.Generator) -> _Example:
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
    ) -> _Example:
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
        return _Example(ids, segments, positions, originals, is_random_pair)

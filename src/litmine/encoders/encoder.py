"""A transformer on a device: sums of its vectors for mentions, and its scores for answer spans."""

import copy
import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from litmine.encoders import PoolingName, Precision
from litmine.encoders.batching import Batcher, prepared_ahead
from litmine.encoders.devices import claim_device
from litmine.encoders.models import ModelRecord
from litmine.encoders.pieces import Contexts, Pieces, Pooling, sent
from litmine.encoders.precision import with_precision
from litmine.encoders.resume import Progress
from litmine.encoders.states import hidden_states, join_projections
from litmine.errors import LitmineError

log = logging.getLogger(__name__)

# Tokenised text is bulky, so contexts are tokenised and sorted by length this many at a time.
CHUNK_CONTEXTS = 20_000
PROGRESS_SECONDS = 60


class Encoder:
    def __init__(self, network: Any, tokenizer: Any, precision: Precision = "float32") -> None:
        """Takes over `network`, whose layers it rebuilds for speed."""
        self.device: torch.device = network.device
        self.tokenizer, self.config = tokenizer, network.config
        self.layers: int = self.config.num_hidden_layers
        # A saved tokenizer may pad or cut by default, which would move the pieces.
        self._plain_tokenizer = copy.deepcopy(tokenizer.backend_tokenizer)
        self._plain_tokenizer.no_padding()
        self._plain_tokenizer.no_truncation()
        join_projections(network)
        self._network, self._batcher = with_precision(network, precision), Batcher(self.device)

    @classmethod
    @contextmanager
    def open(
        cls,
        model: ModelRecord,
        precision: Precision,
        gpu: int,
        threads: int,
        *,
        insist_on_gpu: bool = False,
        for_questions: bool = False,
    ) -> Iterator["Encoder"]:
        """Load `model` onto a device that is held until the block ends."""
        with claim_device(gpu, threads, insist_on_gpu) as device:
            tokenizer = model.tokenizer()
            if for_questions:
                network = model.network("AutoModelForQuestionAnswering", "question answering")
            else:
                network = model.network("AutoModel", "word vectors")
            if network.config.is_encoder_decoder or not tokenizer.is_fast:
                raise LitmineError(
                    f"{model.name} is not a plain encoder with a fast tokenizer. Choose one like "
                    "BERT."
                )
            if for_questions and not hasattr(getattr(network, "qa_outputs", None), "weight"):
                raise LitmineError(
                    f"{model.name} lacks BERT's kind of span head. Choose another model."
                )
            yield cls(network.to(device), tokenizer, precision)

    @torch.inference_mode()
    def sum_mentions(
        self,
        contexts: Contexts,
        slots: int,
        depth: int,
        progress: Progress | None = None,
        poolings: Sequence[PoolingName] = ("mean",),
    ) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Return sums by layer (0 to `depth`) and slot, and how many mentions each slot got.

        The sums of several `poolings` lie side by side.
        """
        state = (progress and progress.restore()) or {
            "totals": torch.zeros(depth + 1, slots, self.config.hidden_size * len(poolings)),
            "counts": torch.zeros(slots, dtype=torch.float64),
            "done": 0,
        }
        state["totals"], counts = state["totals"].to(self.device), state["counts"].numpy()
        skip, reported = state["done"] % CHUNK_CONTEXTS, time.monotonic()
        firsts = range(state["done"] - skip, len(contexts), CHUNK_CONTEXTS)
        chunks = [range(first, first + CHUNK_CONTEXTS) for first in firsts]
        tokenise = partial(contexts.tokenised, tokenizer=self._plain_tokenizer)
        for pieces, pooling in prepared_ahead(tokenise, chunks, self.device):
            pool = partial(self._pool, pieces, pooling, poolings, depth)
            for batch, (own, vectors) in self._batcher.run(pieces.lengths, pool, skip):
                state["totals"].index_add_(1, sent(pooling.slots[own], self.device), vectors)
                np.add.at(counts, pooling.slots[own], pooling.shares[own])
                state["done"] += len(batch)
                if progress:
                    progress.save_if_due(lambda: state)
                if time.monotonic() - reported > PROGRESS_SECONDS:
                    log.info("Encoded %d of %d contexts", state["done"], len(contexts))
                    reported = time.monotonic()
            skip = 0
        return state["totals"].cpu().numpy(), counts.round().astype(np.int64)

    def span_logits(self, pieces: Pieces) -> NDArray[np.float32]:
        """Each piece's score as an answer's start, and as its end."""
        parts, reported = [], time.monotonic()
        for batch, logits in self._batcher.run(pieces.lengths, partial(self._logits, pieces)):
            parts.append(logits)
            if time.monotonic() - reported > PROGRESS_SECONDS:
                log.info("Encoded %d of %d pieces", pieces.starts[batch.stop], len(pieces.ids))
                reported = time.monotonic()
        return torch.cat(parts).float().cpu().numpy()

    def _pool(
        self,
        pieces: Pieces,
        pooling: Pooling,
        names: Sequence[PoolingName],
        depth: int,
        sequences: range,
    ) -> tuple[slice, torch.Tensor]:
        """The batch's part of `pooling`, and by layer what each of those pieces adds."""
        first, end = pieces.starts[[sequences.start, sequences.stop]]
        own = slice(*np.searchsorted(pooling.pieces, (first, end)))
        wanted = sent(pooling.pieces[own] - first, self.device)
        states = hidden_states(self._network, pieces.batch(sequences, self.device), wanted, depth)
        stacked = torch.stack(list(states))
        added = [self._added(name, stacked, pooling, own) for name in names]
        return own, torch.cat(added, dim=-1) if len(added) > 1 else added[0]

    def _added(
        self, name: PoolingName, states: torch.Tensor, pooling: Pooling, own: slice
    ) -> torch.Tensor:
        """For a mean each piece adds its share. Otherwise one piece adds for its mention."""
        if name == "mean":
            return states * sent(pooling.shares[own, None], self.device)
        step = -1 if name == "last" else 1
        _, places, owners = np.unique(
            pooling.mentions[own][::step], return_index=True, return_inverse=True
        )
        if name == "max":
            index = sent(owners, self.device)[None, :, None].expand_as(states)
            states = states.scatter_reduce(1, index, states, "amax", include_self=False).gather(
                1, index
            )
        adds = np.zeros((len(owners), 1), np.float32)
        adds[::step][places] = 1
        return states * sent(adds, self.device)

    def _logits(self, pieces: Pieces, sequences: range) -> torch.Tensor:
        batch = pieces.batch(sequences, self.device)
        [last] = deque(hidden_states(self._network, batch, slice(None), self.layers), maxlen=1)
        logits: torch.Tensor = self._network.qa_outputs(last)
        return logits

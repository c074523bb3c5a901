"""Updating BERT's weights on one batch of masked sentence pairs, without waiting for the device."""

from typing import Any

import torch
from torch.nn.functional import cross_entropy

from litmine.encoders.batching import halved, is_out_of_memory
from litmine.encoders.pieces import sent
from litmine.encoders.precision import Precision
from litmine.vectors.pretraining_examples import UNMASKED, PairBatch

WEIGHT_DECAY = 0.01
ADAM_EPSILON = 1e-6
GRADIENT_NORM = 1.0


class Trainer:
    """A batch that does not fit the GPU is taken in parts, whose gradients add up to its own."""

    def __init__(self, network: Any, batch_size: int, precision: Precision) -> None:
        self._network, self._part_size = network, batch_size
        # bfloat16 has float32's range, so gradients need no scaling.
        self._is_half = (
            precision != "float32"
            and network.device.type == "cuda"
            and torch.cuda.is_bf16_supported(including_emulation=False)
        )
        self._weights = list(network.parameters())
        groups = [
            {"params": [p for p in self._weights if p.ndim > 1], "weight_decay": WEIGHT_DECAY},
            {"params": [p for p in self._weights if p.ndim <= 1], "weight_decay": 0.0},
        ]
        self._optimiser = torch.optim.AdamW(groups, eps=ADAM_EPSILON, fused=True)
        self._losses: list[float] = []
        self._unread: list[torch.Tensor] = []

    def step(self, batch: PairBatch, learning_rate: float) -> None:
        while True:
            self._optimiser.zero_grad()
            try:
                self._unread.append(self._backward(batch))
                break
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                self._part_size = halved(self._part_size)
        torch.nn.utils.clip_grad_norm_(self._weights, GRADIENT_NORM)
        for group in self._optimiser.param_groups:
            group["lr"] = learning_rate
        self._optimiser.step()

    def losses(self) -> list[float]:
        """Every step's loss. Reading them waits for the device, so ask seldom."""
        if self._unread:
            self._losses += [round(loss, 4) for loss in torch.stack(self._unread).tolist()]
            self._unread = []
        return self._losses

    def state(self) -> dict[str, Any]:
        return {
            "network": self._network.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "losses": self.losses(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._network.load_state_dict(state["network"])
        self._optimiser.load_state_dict(state["optimiser"])
        self._losses = state["losses"]

    def _backward(self, batch: PairBatch) -> torch.Tensor:
        masked, pairs = int((batch.masked_ids != UNMASKED).sum()), len(batch.input_ids)
        arrays, losses = [sent(array, self._network.device) for array in batch], []
        for first in range(0, pairs, self._part_size):
            part = (array[first : first + self._part_size] for array in arrays)
            with torch.autocast("cuda", torch.bfloat16, enabled=self._is_half):
                piece_loss, pair_loss = self._summed_losses(*part)
            loss = piece_loss / masked + pair_loss / pairs
            loss.backward()
            losses.append(loss.detach())
        return torch.stack(losses).sum()

    def _summed_losses(self, *arrays: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        ids, types, is_piece, positions, originals, is_random_pair = arrays
        bert, heads = self._network.bert, self._network.cls
        # Given a flat mask, transformers would wait for the device to learn if it is all ones.
        embedded = bert.embeddings(input_ids=ids, token_type_ids=types)
        states = bert.encoder(embedded, attention_mask=is_piece[:, None, None]).last_hidden_state
        # The vocabulary-wide output layer is costly, so it sees only the masked positions.
        guesses = heads.predictions(states.take_along_dim(positions[:, :, None], dim=1))
        return (
            cross_entropy(guesses.flatten(0, 1), originals.flatten(), reduction="sum"),
            cross_entropy(
                heads.seq_relationship(bert.pooler(states)), is_random_pair, reduction="sum"
            ),
        )

"""Updating BERT's weights on one batch of masked sentence pairs."""

from typing import Any

import torch
from torch.nn.functional import cross_entropy

from litmine.inference.batching import halved, is_out_of_memory, padded_inputs
from litmine.inference.precision import Precision
from litmine.vectors.pretraining_examples import Example

WEIGHT_DECAY = 0.01
ADAM_EPSILON = 1e-6
GRADIENT_NORM = 1.0


class Trainer:
    """A batch that does not fit the GPU is taken in parts, whose gradients add up to its own."""

    def __init__(self, network: Any, pad_id: int, batch_size: int, precision: Precision) -> None:
        self._network, self._pad_id, self._part_size = network, pad_id, batch_size
        # bfloat16 has float32's range, so gradients need no scaling.
        self._is_half = (
            precision != "float32"
            and network.device.type == "cuda"
            and torch.cuda.is_bf16_supported(including_emulation=False)
        )
        parameters = list(network.parameters())
        groups = [
            {"params": [p for p in parameters if p.ndim > 1], "weight_decay": WEIGHT_DECAY},
            {"params": [p for p in parameters if p.ndim <= 1], "weight_decay": 0.0},
        ]
        self._optimiser = torch.optim.AdamW(groups, eps=ADAM_EPSILON, fused=True)
        self.losses: list[float] = []

    def step(self, batch: list[Example], learning_rate: float) -> None:
        while True:
            self._optimiser.zero_grad()
            try:
                loss = self._backward(batch)
                break
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                self._part_size = halved(self._part_size)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), GRADIENT_NORM)
        for group in self._optimiser.param_groups:
            group["lr"] = learning_rate
        self._optimiser.step()
        self.losses.append(round(loss, 4))

    def state(self) -> dict[str, Any]:
        return {
            "network": self._network.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "losses": self.losses,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._network.load_state_dict(state["network"])
        self._optimiser.load_state_dict(state["optimiser"])
        self.losses = state["losses"]

    def _backward(self, batch: list[Example]) -> float:
        masked, total = sum(len(example.masked_ids) for example in batch), 0.0
        for first in range(0, len(batch), self._part_size):
            with torch.autocast("cuda", torch.bfloat16, enabled=self._is_half):
                piece_loss, pair_loss = self._summed_losses(batch[first : first + self._part_size])
            loss = piece_loss / masked + pair_loss / len(batch)
            loss.backward()
            total += loss.item()
        return total

    def _summed_losses(self, examples: list[Example]) -> tuple[torch.Tensor, torch.Tensor]:
        network, device = self._network, self._network.device
        encoded = {
            "input_ids": [example.input_ids for example in examples],
            "token_type_ids": [example.token_type_ids for example in examples],
        }
        output = network.bert(**padded_inputs(encoded, range(len(examples)), self._pad_id, device))
        masked = [
            (row, position, original)
            for row, example in enumerate(examples)
            for position, original in zip(example.masked_positions, example.masked_ids, strict=True)
        ]
        rows, positions, originals = torch.tensor(masked, device=device).T
        # The vocabulary-wide output layer is costly, so it sees only the masked positions.
        guesses = network.cls.predictions(output.last_hidden_state[rows, positions])
        pair_guesses = network.cls.seq_relationship(output.pooler_output)
        labels = torch.tensor([int(example.is_random_pair) for example in examples], device=device)
        return (
            cross_entropy(guesses, originals, reduction="sum"),
            cross_entropy(pair_guesses, labels, reduction="sum"),
        )

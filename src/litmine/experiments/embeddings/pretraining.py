"""Further pre-training: masked language modelling and next-sentence prediction."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from litmine.encoders import Precision
from litmine.encoders.batching import halved, is_out_of_memory, prepared_ahead
from litmine.encoders.devices import claim_device
from litmine.encoders.models import ModelRecord
from litmine.encoders.pieces import sent
from litmine.encoders.resume import Progress
from litmine.errors import LitmineError
from litmine.experiments.embeddings.masking import UNMASKED, PairBatch, PairBatches
from litmine.files.atomic import whole_folder, write_json

log = logging.getLogger(__name__)

STEPS_A_REPORT = 100
# A helper makes so many batches at a time, which keeps the card fed while it draws a new pool.
STEPS_A_TASK = 200
SETTING = "`embeddings.pretraining.checkpoint`"
WEIGHT_DECAY = 0.01
ADAM_EPSILON = 1e-6
GRADIENT_NORM = 1.0


def check_pretraining(base: Path, start: Path, verdict: Path, is_chosen: bool) -> None:
    """Write why `start` cannot be pre-trained, or null. One that the user chose has to be fit."""
    obstacle = None
    try:
        _trainable(ModelRecord.load(base), ModelRecord.load(start))
    except LitmineError as error:
        if is_chosen:
            raise LitmineError(f"{error} It is named by {SETTING}.") from error
        obstacle = str(error).rpartition(". ")[0]
        log.warning("Further pre-training is not run: %s. Name a fit one in %s.", obstacle, SETTING)
    write_json(verdict, obstacle)


def _trainable(base: ModelRecord, start: ModelRecord) -> Any:
    if start.config().model_type != "bert":
        raise LitmineError(f"{start.name} is not a BERT model. Choose one that is.")
    if start.tokenizer().get_vocab() != base.tokenizer().get_vocab():
        raise LitmineError(f"{start.name} lacks the vocabulary of {base.name}. Choose another.")
    network = start.network("BertForPreTraining", "pre-training")
    network.set_attn_implementation("sdpa")
    return network


def pretrain(
    sentences: list[Path],
    base: Path,
    start: Path,
    folder: Path,
    record: Path,
    steps: int,
    warmup_steps: int,
    batch_size: int,
    sequence_pieces: int,
    learning_rate: float,
    precision: Precision,
    seed: int,
    gpu: int,
    threads: int,
    insist_on_gpu: bool = False,
) -> None:
    """Train the checkpoint `start`, which must share the vocabulary of `base`, into `folder`."""
    base_model, checkpoint = ModelRecord.load(base), ModelRecord.load(start)
    network, tokenizer = _trainable(base_model, checkpoint), base_model.tokenizer()
    batches = PairBatches(sentences, tokenizer, batch_size, sequence_pieces, seed)
    settings = (steps, warmup_steps, batch_size, sequence_pieces, learning_rate, seed)
    progress = Progress(folder, [*sentences, Path(checkpoint.files())], settings)

    def prepare(first: int) -> list[tuple[int, PairBatch]]:
        return [(at, batches.at(at)) for at in range(first, min(first + STEPS_A_TASK, steps))]

    with claim_device(gpu, threads, insist_on_gpu) as device:
        trainer = Trainer(network.to(device).train(), batch_size, precision)
        if state := progress.restore():
            trainer.restore(state)
        tasks = prepared_ahead(prepare, range(len(trainer.losses()), steps, STEPS_A_TASK), device)
        for step, batch in (each for task in tasks for each in task):
            # Seeding each step gives a resumed run the same dropout.
            torch.manual_seed(int(np.random.default_rng([seed, step]).integers(2**31)))
            trainer.step(batch, learning_rate * rate_factor(step, warmup_steps, steps))
            if step % STEPS_A_REPORT == 0:
                log.info("Step %d of %d: loss %.3f", step + 1, steps, trainer.losses()[-1])
            progress.save_if_due(trainer.state)
    with whole_folder(folder) as scratch:
        network.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        write_json(scratch / "losses.json", trainer.losses(), indent=None)
    ModelRecord(f"{checkpoint.name} after {steps:,} more steps", None, str(folder)).save(record)
    progress.discard()


def rate_factor(step: int, warmup_steps: int, steps: int) -> float:
    """BERT's schedule: a linear rise, then the line that falls from 1 at step 0 to 0 at the end."""
    return step / warmup_steps if step < warmup_steps else 1 - step / steps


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

"""Further pre-training: masked language modelling and next-sentence prediction."""

import logging
from itertools import islice
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.functional import cross_entropy

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, whole_folder, write_json
from litmine.inference.batching import padded_inputs
from litmine.inference.devices import claim_device
from litmine.inference.hub import ModelRecord
from litmine.inference.models import load_model
from litmine.inference.tokenizers import load_tokenizer
from litmine.vectors.pretraining_examples import Example, example_batches

log = logging.getLogger(__name__)

WEIGHT_DECAY = 0.01
ADAM_EPSILON = 1e-6
GRADIENT_NORM = 1.0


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
    seed: int,
    gpu: int,
    threads: int,
) -> None:
    """Train the checkpoint `start`, which must share the vocabulary of `base`, into `folder`."""
    base_model, checkpoint = ModelRecord.load(base), ModelRecord.load(start)
    tokenizer = load_tokenizer(base_model)
    remedy = "Name the right one in `embeddings.pretraining.checkpoint`."
    if read_json(Path(checkpoint.files()) / "config.json").get("model_type", "bert") != "bert":
        raise LitmineError(f"Pre-training needs a BERT model, not {checkpoint.name}. {remedy}")
    if load_tokenizer(checkpoint).get_vocab() != tokenizer.get_vocab():
        raise LitmineError(f"{checkpoint.name} lacks the vocabulary of {base_model.name}. {remedy}")
    with claim_device(gpu, threads) as device:
        try:
            network = load_model(
                checkpoint, transformers.BertForPreTraining, device, "pre-training"
            )
        except LitmineError as error:
            raise LitmineError(f"{error} {remedy}") from error
        torch.manual_seed(seed)
        network.train()
        optimiser = _optimiser(network, learning_rate)
        batches = example_batches(sentences, tokenizer, batch_size, sequence_pieces, seed)
        losses = []
        for step, batch in enumerate(islice(batches, steps)):
            for group in optimiser.param_groups:
                group["lr"] = learning_rate * rate_factor(step, warmup_steps, steps)
            loss = batch_loss(network, batch, tokenizer.pad_token_id)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), GRADIENT_NORM)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(round(loss.item(), 4))
            if step % max(1, steps // 1000) == 0:
                log.info("Step %d of %d: loss %.3f", step + 1, steps, losses[-1])
    with whole_folder(folder) as scratch:
        network.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        write_json(scratch / "losses.json", losses, indent=None)
    ModelRecord(f"{checkpoint.name} after {steps:,} more steps", None, str(folder)).save(record)


def rate_factor(step: int, warmup_steps: int, steps: int) -> float:
    """BERT's schedule: a linear rise, then the line that falls from 1 at step 0 to 0 at the end."""
    return step / warmup_steps if step < warmup_steps else 1 - step / steps


def batch_loss(network: Any, batch: list[Example], pad_id: int) -> torch.Tensor:
    device = network.device
    encoded = {
        "input_ids": [example.input_ids for example in batch],
        "token_type_ids": [example.token_type_ids for example in batch],
    }
    output = network.bert(**padded_inputs(encoded, range(len(batch)), pad_id, device))
    masked = [
        (row, position, original)
        for row, example in enumerate(batch)
        for position, original in zip(example.masked_positions, example.masked_ids, strict=True)
    ]
    rows, positions, originals = torch.tensor(masked, device=device).T
    # The vocabulary-wide output layer is costly, so it sees only the masked positions.
    guesses = network.cls.predictions(output.last_hidden_state[rows, positions])
    pair_guesses = network.cls.seq_relationship(output.pooler_output)
    pair_labels = torch.tensor([int(example.is_random_pair) for example in batch], device=device)
    return cross_entropy(guesses, originals) + cross_entropy(pair_guesses, pair_labels)


def _optimiser(network: Any, learning_rate: float) -> torch.optim.Optimizer:
    parameters = list(network.parameters())
    groups = [
        {"params": [p for p in parameters if p.ndim > 1], "weight_decay": WEIGHT_DECAY},
        {"params": [p for p in parameters if p.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, lr=learning_rate, eps=ADAM_EPSILON, fused=True)

"""Further pre-training: masked language modelling and next-sentence prediction."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import torch

from litmine.encoders.batching import prepared_ahead
from litmine.encoders.devices import claim_device
from litmine.encoders.models import ModelRecord
from litmine.encoders.precision import Precision
from litmine.encoders.resume import Progress
from litmine.errors import LitmineError
from litmine.files.atomic import whole_folder, write_json
from litmine.vectors.pretraining_examples import PairBatch, PairBatches
from litmine.vectors.pretraining_steps import Trainer

log = logging.getLogger(__name__)

STEPS_A_REPORT = 100
# A helper makes so many batches at a time, which keeps the card fed while it draws a new pool.
STEPS_A_TASK = 200
SETTING = "`embeddings.pretraining.checkpoint`"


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

"""Further pre-training: masked language modelling and next-sentence prediction."""

import logging
from pathlib import Path

import numpy as np
import torch
import transformers

from litmine.errors import LitmineError
from litmine.files.atomic import read_json, whole_folder, write_json
from litmine.inference.devices import claim_device
from litmine.inference.hub import ModelRecord
from litmine.inference.models import load_model
from litmine.inference.precision import Precision
from litmine.inference.resume import Progress
from litmine.inference.tokenizers import load_tokenizer
from litmine.vectors.pretraining_examples import example_batches
from litmine.vectors.pretraining_steps import Trainer

log = logging.getLogger(__name__)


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
        trainer = Trainer(network.train(), tokenizer.pad_token_id, batch_size, precision)
        settings = (steps, warmup_steps, batch_size, sequence_pieces, learning_rate, seed)
        progress = Progress(folder, [*sentences, Path(checkpoint.files())], settings)
        if state := progress.restore():
            trainer.restore(state)
        first = len(trainer.losses)
        batches = example_batches(sentences, tokenizer, batch_size, sequence_pieces, seed, first)
        for step, batch in zip(range(first, steps), batches, strict=False):
            # Seeding each step gives a resumed run the same dropout.
            torch.manual_seed(int(np.random.default_rng([seed, step]).integers(2**31)))
            trainer.step(batch, learning_rate * rate_factor(step, warmup_steps, steps))
            if step % max(1, steps // 1000) == 0:
                log.info("Step %d of %d: loss %.3f", step + 1, steps, trainer.losses[-1])
            progress.save_if_due(trainer.state)
    with whole_folder(folder) as scratch:
        network.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)
        write_json(scratch / "losses.json", trainer.losses, indent=None)
    ModelRecord(f"{checkpoint.name} after {steps:,} more steps", None, str(folder)).save(record)
    progress.discard()


def rate_factor(step: int, warmup_steps: int, steps: int) -> float:
    """BERT's schedule: a linear rise, then the line that falls from 1 at step 0 to 0 at the end."""
    return step / warmup_steps if step < warmup_steps else 1 - step / steps

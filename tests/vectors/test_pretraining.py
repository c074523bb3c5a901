from itertools import islice

import numpy as np
import pytest

import tiny
from litmine.corpus.documents import Document
from litmine.corpus.sentences import sentences
from litmine.corpus.shards import write_shards
from litmine.errors import LitmineError
from litmine.files.atomic import read_json
from litmine.encoders import resume
from litmine.encoders.models import ModelRecord, fetch_model
from litmine.vectors.pretraining import pretrain, rate_factor
from litmine.vectors.pretraining_examples import example_batches
from litmine.vectors.pretraining_steps import Trainer


@pytest.fixture
def shards(tmp_path):
    documents = [Document("d", tuple(sentences(text))) for text in tiny.paragraphs(30)]
    write_shards(documents, [tmp_path / "shard"])
    return [tmp_path / "shard"]


def train(shards, base, start, folder):
    settings = (40, 4, 8, 32, 1e-2, "auto", 0, 0, 1)
    pretrain(shards, base, start, folder / "model", folder / "record", *settings)


def test_examples_follow_berts_recipe(shards, encoder):
    tokenizer = ModelRecord.load(encoder).tokenizer()
    batches = example_batches(shards, tokenizer, 50, 64, seed=0)
    examples = [example for batch in islice(batches, 10) for example in batch]
    masked = [
        e.input_ids[at] == tokenizer.mask_token_id for e in examples for at in e.masked_positions
    ]
    assert np.mean(masked) == pytest.approx(0.8, abs=0.03)
    assert len(masked) / sum(len(e.input_ids) for e in examples) == pytest.approx(0.15, abs=0.01)
    assert np.mean([e.is_random_pair for e in examples]) == pytest.approx(0.5, abs=0.07)
    for example in examples:
        assert len(example.input_ids) == len(example.token_type_ids) <= 64
        assert example.input_ids[example.token_type_ids.index(1) - 1] == tokenizer.sep_token_id
        assert not set(example.masked_ids) & {tokenizer.cls_token_id, tokenizer.sep_token_id}


def test_the_rate_rises_and_then_falls():
    assert [rate_factor(step, 2, 10) for step in (0, 1, 2, 5)] == [0, 0.5, 0.8, 0.5]


def test_training_lowers_the_loss(shards, encoder, tmp_path):
    train(shards, encoder, encoder, tmp_path)
    losses = read_json(tmp_path / "model/losses.json")
    assert np.mean(losses[-5:]) < np.mean(losses[:5]) - 1


def test_a_checkpoint_without_its_heads_is_refused(shards, encoder, tmp_path):
    bare = tiny.save_bert(tmp_path / "bare", "BertModel")
    fetch_model(str(bare), "", tmp_path / "bare.json")
    with pytest.raises(LitmineError, match=r"lacks weights.*cls\..*pretraining.checkpoint"):
        train(shards, encoder, tmp_path / "bare.json", tmp_path)
    assert not (tmp_path / "model").exists()


def test_killed_training_resumes_to_the_same_losses(shards, encoder, tmp_path, monkeypatch):
    train(shards, encoder, encoder, tmp_path / "whole")
    monkeypatch.setattr(resume, "SAVE_SECONDS", 0)
    step, calls = Trainer.step, []

    def dying(*arguments):
        calls.append(None)
        if len(calls) == 25:
            raise KeyboardInterrupt
        step(*arguments)

    monkeypatch.setattr(Trainer, "step", dying)
    with pytest.raises(KeyboardInterrupt):
        train(shards, encoder, encoder, tmp_path)
    train(shards, encoder, encoder, tmp_path)
    assert len(calls) == 41
    losses = [read_json(folder / "model/losses.json") for folder in (tmp_path, tmp_path / "whole")]
    assert losses[0] == pytest.approx(losses[1], abs=1e-3)

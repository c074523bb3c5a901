import numpy as np
import pytest
import torch

import tiny
from litmine.corpus.documents import Document
from litmine.corpus.sentences import sentences
from litmine.corpus.shards import write_shards
from litmine.encoders import resume
from litmine.encoders.models import ModelRecord, fetch_model
from litmine.errors import LitmineError
from litmine.experiments.embeddings.masking import UNMASKED, PairBatches
from litmine.experiments.embeddings.pretraining import (
    Trainer,
    check_pretraining,
    pretrain,
    rate_factor,
)
from litmine.files.atomic import read_json


@pytest.fixture
def shards(tmp_path):
    documents = [Document("d", tuple(sentences(text))) for text in tiny.paragraphs(30)]
    write_shards(documents, [tmp_path / "shard"])
    return [tmp_path / "shard"]


def train(shards, base, start, folder):
    settings = (40, 4, 8, 32, 1e-2, "auto", 0, 0, 1)
    pretrain(shards, base, start, folder / "model", folder / "record", *settings)


def test_examples_follow_berts_recipe_in_arrays_of_one_shape(shards, encoder):
    tokenizer = ModelRecord.load(encoder).tokenizer()
    batches = PairBatches(shards, tokenizer, 50, 64, seed=0)
    ids, types, is_piece, positions, originals, is_random = map(
        np.concatenate, zip(*map(batches.at, range(10)), strict=True)
    )
    assert ids.shape == types.shape == is_piece.shape == (500, 64)
    shown = np.take_along_axis(ids, positions, axis=1)[originals != UNMASKED]
    assert np.mean(shown == tokenizer.mask_token_id) == pytest.approx(0.8, abs=0.03)
    assert len(shown) / is_piece.sum() == pytest.approx(0.15, abs=0.01)
    assert is_random.mean() == pytest.approx(0.5, abs=0.07)
    assert (ids[range(500), types.argmax(axis=1) - 1] == tokenizer.sep_token_id).all()
    assert not np.isin(originals, [tokenizer.cls_token_id, tokenizer.sep_token_id]).any()


def test_a_steps_loss_is_the_one_that_transformers_computes(shards, encoder):
    model = ModelRecord.load(encoder)
    network = model.network("BertForPreTraining", "a test")
    batch = PairBatches(shards, model.tokenizer(), 30, 64, seed=0).at(0)
    assert not batch.is_piece.all()
    ids, types, is_piece, positions, originals, is_random = map(torch.from_numpy, batch)
    labels = torch.full_like(ids, UNMASKED).scatter(1, positions, originals)
    expected = network(ids, is_piece, types, labels=labels, next_sentence_label=is_random).loss
    trainer = Trainer(network, 7, "float32")
    trainer.step(batch, 0)
    assert trainer.losses() == [pytest.approx(expected.item(), abs=1e-3)]


def test_the_rate_rises_and_then_falls():
    assert [rate_factor(step, 2, 10) for step in (0, 1, 2, 5)] == [0, 0.5, 0.8, 0.5]


def test_training_lowers_the_loss(shards, encoder, tmp_path):
    train(shards, encoder, encoder, tmp_path)
    losses = read_json(tmp_path / "model/losses.json")
    assert np.mean(losses[-5:]) < np.mean(losses[:5]) - 1


@pytest.mark.parametrize(
    ("kind", "reason"),
    [("bert", "lacks weights"), ("roberta", "is not a BERT"), ("distilbert", "is not a BERT")],
)
def test_an_unfit_model_is_skipped_unless_it_was_chosen_to_be_trained(tmp_path, kind, reason):
    model, verdict = tmp_path / "model.json", tmp_path / "verdict.json"
    fetch_model(str(tiny.save_other_encoder(tmp_path / kind, kind)), "", model)
    check_pretraining(model, model, verdict, is_chosen=False)
    assert reason in read_json(verdict)
    with pytest.raises(LitmineError, match=f"{reason}.*pretraining.checkpoint"):
        check_pretraining(model, model, verdict, is_chosen=True)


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

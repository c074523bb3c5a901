import numpy as np
import pytest
import torch
import transformers

from litmine.encoders import resume
from litmine.encoders.encoder import Encoder
from litmine.encoders.models import fetch_model
from litmine.mining.build import learning
from litmine.mining.terms import Term, Terms
from litmine.vectors.recipe import SENTENCE_RECIPE

SPELLINGS = [["cell"], ["IL-6", "plasma kinase", "never read"], ["gene"], ["the virus"], ["grow"]]


@pytest.fixture
def encode(encoder_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(learning, "REFERENCE_TERMS", 2)
    terms, model, names = (tmp_path / name for name in ("terms.json", "model.json", "names.npy"))
    Terms([Term(own, at, 1, 1) for at, own in enumerate(SPELLINGS)], 1, 5).save(terms)
    fetch_model(str(encoder_folder), "--model", model)

    def encoded(all_layers=False):
        learning.encode_names(terms, model, names, "float32", 0, 1, all_layers)
        return np.load(names)

    return encoded


def test_a_term_is_the_mean_of_two_spellings_as_a_sentence_encoder_pools_them(
    encode, encoder_folder
):
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder_folder)
    network = transformers.AutoModel.from_pretrained(encoder_folder)

    @torch.no_grad()
    def pooled(text):
        return network(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0).numpy()

    expected = [np.mean([pooled(text) for text in own[:2]], axis=0) for own in SPELLINGS]
    np.testing.assert_allclose(encode(all_layers=True)[-1], expected, atol=1e-5)


def test_every_lot_is_standardised_by_the_reference_terms(encode):
    layers = encode(all_layers=True)
    expected = SENTENCE_RECIPE.mix(layers, layers[:, :2], len(layers) - 1)
    np.testing.assert_allclose(encode(), expected, rtol=1e-4)


def test_a_stopped_reading_goes_on_from_where_it_was(encode, monkeypatch):
    whole, real, sizes = encode(), Encoder.sum_mentions, []

    def stopping_once(self, contexts, slots, depth):
        sizes.append(slots)
        if len(sizes) == 2:
            raise KeyboardInterrupt
        return real(self, contexts, slots, depth)

    monkeypatch.setattr(resume, "SAVE_SECONDS", 0)
    monkeypatch.setattr(learning, "_seconds_a_context", lambda *_: 0)
    monkeypatch.setattr(Encoder, "sum_mentions", stopping_once)
    with pytest.raises(KeyboardInterrupt):
        encode()
    np.testing.assert_array_equal(encode(), whole)
    assert sizes == [2, 2, 2, 1]

import copy
import threading

import numpy as np
import pyarrow as pa
import pytest
import torch
import transformers

import tiny
from litmine.corpus.sentences import sentences
from litmine.encoders import batching, precision, resume
from litmine.encoders.batching import Batcher
from litmine.encoders.encoder import Encoder
from litmine.encoders.pieces import WHOLE_INPUT, Contexts, Pieces, pooling_of
from litmine.errors import LitmineError

TEXTS = [sentence for paragraph in tiny.paragraphs(8) for sentence in sentences(paragraph)]
TOKENIZER = transformers.BertTokenizer(vocab=tiny.vocabulary(), do_lower_case=False)


def network_of(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tiny.vocabulary()), **sizes)
    config.pad_token_id = 0
    return transformers.AutoModel.from_config(config).eval()


def contexts_of(*mentions):
    columns = zip(*mentions, strict=True)
    return Contexts(pa.table(list(columns), names=["text", "start", "end", "slot"]))


WHOLE_TEXTS = contexts_of(*((text, 0, len(text), at) for at, text in enumerate(TEXTS)))


def means(encoder, depth=3, progress=None):
    return encoder.sum_mentions(WHOLE_TEXTS, len(TEXTS), depth, progress)[0]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batching, "CPU_BATCH_PIECES", 100)
    monkeypatch.setattr("litmine.encoders.encoder.CHUNK_CONTEXTS", 12)


def test_one_pass_gives_every_pooling_of_overlapping_mentions():
    network, text = network_of("bert"), " ".join(tiny.MANY_PIECES[:2])
    with torch.no_grad():
        states = network(torch.tensor([TOKENIZER.encode(text)])).last_hidden_state[0].numpy()
    second = 1 + len(TOKENIZER.tokenize(tiny.MANY_PIECES[0]))
    spans = [(0, len(text)), (text.index(" ") + 1, len(text)), (WHOLE_INPUT, WHOLE_INPUT)]
    contexts = contexts_of(*((text, *span, slot) for slot, span in enumerate(spans)))
    names = ("mean", "first", "last", "max")
    sums, _ = Encoder(network, TOKENIZER).sum_mentions(contexts, 3, 3, poolings=names)
    for own, found in zip((states[1:-1], states[second:-1], states), sums[3], strict=True):
        expected = np.concatenate([own.mean(axis=0), own[0], own[-1], own.max(axis=0)])
        np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "mpnet"])
def test_vectors_equal_the_models_own_one_text_at_a_time(kind):
    network = network_of(kind)
    with torch.no_grad():
        outputs = [
            network(torch.tensor([TOKENIZER.encode(text)]), output_hidden_states=True)
            for text in TEXTS
        ]
    plain = np.stack([torch.cat(o.hidden_states)[:, 1:-1].mean(dim=1) for o in outputs], axis=1)
    encoder = Encoder(network, TOKENIZER)
    for depth in (0, 2, 3):
        np.testing.assert_allclose(means(encoder, depth), plain[: depth + 1], atol=1e-5)


@pytest.mark.parametrize("kind", ["bert", "distilbert"])
@pytest.mark.parametrize("chosen", ["low", "auto"])
def test_fewer_bits_are_close_but_not_equal(kind, chosen, monkeypatch):
    monkeypatch.setattr(precision, "cpu_has", lambda *features: "avx512bf16" in features)
    exact, near = (means(Encoder(network_of(kind), TOKENIZER, p)) for p in ("float32", chosen))
    assert 0 < np.abs(exact - near).max() < 0.04


def test_auto_is_float32_on_a_cpu_without_bfloat16(monkeypatch):
    monkeypatch.setattr(precision, "cpu_has", lambda *features: False)
    assert precision.with_precision(network_of("bert"), "auto").dtype == torch.float32


def test_other_processes_may_tokenise_ahead(monkeypatch):
    encoder = Encoder(network_of("bert"), TOKENIZER)
    alone = means(encoder)
    monkeypatch.setattr(batching, "helpers_for", lambda device: 1)
    np.testing.assert_array_equal(means(encoder), alone)


def test_a_tokenizer_saved_to_pad_and_cut_does_neither():
    saved = copy.deepcopy(TOKENIZER)
    saved.backend_tokenizer.enable_padding(length=128)
    saved.backend_tokenizer.enable_truncation(4)
    np.testing.assert_array_equal(
        *(means(Encoder(network_of("bert"), each)) for each in (saved, TOKENIZER))
    )


def test_a_word_without_pieces_is_not_counted():
    contexts = contexts_of(("\u200b cell", 0, 1, 0), ("\u200b cell", 2, 6, 1), ("\u200b", 0, 1, 0))
    totals, counts = Encoder(network_of("bert"), TOKENIZER).sum_mentions(contexts, 2, 2)
    assert counts.tolist() == [0, 1]
    assert not totals[:, 0].any()


def test_pieces_that_hold_the_space_or_share_a_span_belong_to_the_word():
    spans = np.array([(0, 0), (0, 3), (3, 5), (4, 5), (5, 8), (8, 12), (0, 0)])
    pieces = Pieces(np.array([0]), np.array([0, 7]), np.zeros(7), np.zeros(7), spans)
    assert pooling_of(pieces, *np.array([[0], [4], [8], [0]])).pieces.tolist() == [2, 3, 4]


def test_a_killed_pass_resumes_to_the_same_sums(tmp_path, monkeypatch):
    monkeypatch.setattr(resume, "SAVE_SECONDS", 0)
    encoder = Encoder(network_of("bert"), TOKENIZER)
    whole, pool, encoded = encoder.sum_mentions(WHOLE_TEXTS, len(TEXTS), 2), encoder._pool, []

    def dying(*arguments):
        if len(encoded) >= limit:
            raise KeyboardInterrupt
        encoded.extend(arguments[-1])
        return pool(*arguments)

    monkeypatch.setattr(encoder, "_pool", dying)
    limit = 15
    with pytest.raises(KeyboardInterrupt):
        means(encoder, 2, resume.Progress(tmp_path / "sums", [], "same"))
    assert resume.Progress(tmp_path / "sums", [], "other settings").restore() is None
    limit = 1000
    encoded.clear()
    progress = resume.Progress(tmp_path / "sums", [], "same")
    resumed = encoder.sum_mentions(WHOLE_TEXTS, len(TEXTS), 2, progress)
    assert 0 < len(encoded) <= len(TEXTS) - 12
    np.testing.assert_allclose(resumed[0], whole[0], atol=1e-5)
    assert resumed[1].tolist() == whole[1].tolist() == [1] * len(TEXTS)


def fitting(most):
    def work(batch):
        if len(batch) > most:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return len(batch)

    return list(Batcher(torch.device("cuda"), pieces=80).run([10] * 9, work))


def test_batches_shrink_until_they_fit_and_lose_nothing():
    assert [list(batch) for batch, _ in fitting(3)] == [[0, 1], [2, 3], [4, 5], [6, 7], [8]]
    with pytest.raises(LitmineError, match="gpu=0"):
        fitting(0)


def test_a_cpus_threads_each_take_a_batch_and_results_keep_their_order():
    before, both_at_work = torch.get_num_threads(), threading.Barrier(2, timeout=30)

    def work(batch):
        both_at_work.wait()
        return torch.get_num_threads(), torch.is_inference_mode_enabled()

    torch.set_num_threads(2)
    try:
        done = list(Batcher(torch.device("cpu"), pieces=10).run([10, 9, 8, 7, 6], work, skip=1))
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)
    assert done == [(range(at, at + 1), (1, True)) for at in (1, 2, 3, 4)]

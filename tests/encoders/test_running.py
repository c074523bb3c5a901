import threading

import pytest
import torch
import transformers

from litmine.errors import LitmineError
from litmine.encoders.batching import Batcher
from litmine.encoders.precision import Int8Linear, with_precision
from litmine.encoders.states import hidden_states

ENCODED = {"input_ids": [[5, 6, 7, 8, 9], [9, 8, 7], [7, 5, 6], [4]]}
EVERY_PIECE = torch.arange(12)


def network_of(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "vocab_size": 10}
    return transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(kind, **sizes)
    ).eval()


@torch.no_grad()
def states(network, wanted=EVERY_PIECE, depth=3):
    return torch.stack(list(hidden_states(network, ENCODED, range(4), wanted, depth)))


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert"])
@pytest.mark.parametrize("depth", [0, 2, 3])
def test_states_equal_the_models_own(kind, depth):
    network, wanted = network_of(kind), torch.tensor([0, 6, 6, 11])
    with torch.no_grad():
        outputs = [
            network(torch.tensor([ids]), output_hidden_states=True) for ids in ENCODED["input_ids"]
        ]
    plain = torch.cat([torch.cat(output.hidden_states) for output in outputs], dim=1)
    torch.testing.assert_close(states(network, wanted, depth), plain[: depth + 1, wanted])


@pytest.mark.parametrize("kind", ["bert", "distilbert"])
def test_low_precision_is_close_but_not_equal(kind):
    exact, low = states(network_of(kind)), states(with_precision(network_of(kind), "low"))
    assert 0 < (exact - low).abs().max() < 0.02


def test_a_row_in_int8_does_not_depend_on_its_batch():
    layer, rows = Int8Linear(torch.nn.Linear(64, 8)), torch.randn(5, 64)
    rows[1:] *= 100
    torch.testing.assert_close(layer(rows)[:1], layer(rows[:1]))


def fitting(most):
    def work(batch):
        if len(batch) > most:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return len(batch)

    return list(Batcher(torch.device("cuda"), pieces=80).run([10] * 9, work))


def test_batches_shrink_until_they_fit_and_lose_nothing():
    assert [batch for batch, _ in fitting(3)] == [[0, 1], [2, 3], [4, 5], [6, 7], [8]]
    with pytest.raises(LitmineError, match="gpu=0"):
        fitting(0)


def test_a_cpus_threads_each_take_a_batch_and_results_keep_their_order():
    before, both_at_work = torch.get_num_threads(), threading.Barrier(2, timeout=30)

    def work(batch):
        both_at_work.wait()
        return torch.get_num_threads(), torch.is_inference_mode_enabled()

    torch.set_num_threads(2)
    try:
        done = list(Batcher(torch.device("cpu"), pieces=10).run([7, 10, 8, 9, 6], work, skip=1))
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)
    assert done == [([index], (1, True)) for index in (3, 2, 0, 4)]

import os
import subprocess
import sys

import pytest
import torch
import transformers

from litmine.encoders import int8, precision
from litmine.encoders.devices import cpu_has
from litmine.encoders.int8 import Avx2Linear, OneDnnLinear, int8_layer_kind

needs_avx2 = pytest.mark.skipif(not cpu_has("avx2"), reason="this CPU has no AVX2")


@needs_avx2
@pytest.mark.parametrize("shape", [(1, 5, 3), (7, 64, 16), (70, 3072, 40), (0, 64, 16)])
def test_our_kernel_gives_onednns_product(shape):
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(*shape[1:]), torch.randn(shape[:2])
    ours = Avx2Linear(linear)(rows)
    torch.testing.assert_close(ours, OneDnnLinear(linear)(rows), atol=1e-4, rtol=0)
    torch.testing.assert_close(ours, linear(rows).detach(), atol=0.1, rtol=0)


@pytest.mark.parametrize("filled", [1, 4, 9, 32, 128])
@pytest.mark.parametrize("sign", [1, -1])
def test_inputs_in_line_with_the_weights_do_not_overflow(filled, sign):
    linear, rows = torch.nn.Linear(128, 16, bias=False), torch.zeros(1, 128)
    rows[:, :filled] = sign
    linear.weight.data = rows.abs().repeat(16, 1)
    assert int8_layer_kind()(linear)(rows).tolist() == [[pytest.approx(sign * filled, 0.03)] * 16]


def test_a_row_does_not_depend_on_its_batch():
    layer, rows = int8_layer_kind()(torch.nn.Linear(64, 8)), torch.randn(5, 64)
    rows[1:] *= 100
    torch.testing.assert_close(layer(rows)[:1], layer(rows[:1]))


def test_a_torch_that_only_names_onednns_operators_gets_a_notice(monkeypatch, caplog):
    def unimplemented(*arguments):
        raise NotImplementedError("Could not run 'onednn::qlinear_prepack'")

    for module in (int8, precision):
        monkeypatch.setattr(module, "cpu_has", lambda *features: False)
    monkeypatch.setattr(torch.ops.onednn, "qlinear_prepack", unimplemented)
    config = transformers.BertConfig(vocab_size=9, hidden_size=12, num_hidden_layers=1)
    network = precision.with_precision(transformers.BertModel(config), "low")
    assert isinstance(network.pooler.dense, torch.nn.Linear)
    assert "no int8 kernels" in caplog.text


@pytest.mark.skipif(not cpu_has("avx512bw"), reason="this CPU has one width of registers")
def test_both_widths_of_registers_give_the_same_product(tmp_path):
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(200, 150), torch.randn(13, 200)
    torch.save((linear, rows), tmp_path / "factors.pt")
    script = """
import torch
from litmine.encoders import devices
devices.cpu_has = lambda *features: "avx2" in features
from litmine.encoders import avx2, int8
assert avx2.VECTOR == "%ymm"
linear, rows = torch.load("factors.pt", weights_only=False)
torch.save(int8.Avx2Linear(linear)(rows), "product.pt")
"""
    # Numba's usual cache holds the kernel for the wider registers.
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert torch.equal(torch.load(tmp_path / "product.pt"), Avx2Linear(linear)(rows))

"""The fastest usual ways to run a BERT on a CPU, for the Encoder to be timed against."""

import logging
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

from benchmarks.setting import THREADS
from litmine.encoders.devices import cpu_has

INPUTS = ("input_ids", "attention_mask", "token_type_ids")
# From a padded batch to its outputs, stacked.
Runner = Callable[[Any], Any]


def sorted_batches(tokenizer: Any, texts: list[Any], size: int) -> Iterator[tuple[list[int], Any]]:
    """The numbers and the encoding of each batch of texts, or of pairs, of like length."""
    lengths = list(map(len, tokenizer(texts, truncation=True)["input_ids"]))
    order = np.argsort(lengths, kind="stable").tolist()
    for first in range(0, len(order), size):
        own = order[first : first + size]
        batch = [texts[at] for at in own]
        yield own, tokenizer(batch, padding=True, truncation=True, return_tensors="pt")


class Stacked(torch.nn.Module):
    """Every layer of a bare encoder, or the start and end logits of a question answerer."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network, self._answers = network, hasattr(network, "qa_outputs")

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        given = dict(zip(INPUTS, inputs, strict=True))
        output = self.network(**given, output_hidden_states=not self._answers)
        return torch.stack(output[:2] if self._answers else output.hidden_states)


def in_transformers(network: Any) -> Runner:
    stacked = torch.inference_mode()(Stacked(network))
    return lambda batch: stacked(*(batch[name] for name in INPUTS)).numpy()


def in_onnx_int8(network: Any) -> Runner:
    """Exported, fused by ONNX Runtime's own optimiser, and quantised as its guide advises."""
    logging.getLogger().setLevel(logging.ERROR)
    ids, config = torch.ones(2, 8, dtype=torch.long), network.config
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        plain, fused, small = (str(Path(folder) / f"{name}.onnx") for name in "abc")
        torch.onnx.export(
            Stacked(network).eval(),
            (ids, ids.tril(5), ids * 0),
            plain,
            input_names=list(INPUTS),
            dynamic_axes={name: {0: "batch", 1: "length"} for name in INPUTS},
            dynamo=False,
        )
        model = optimize_model(plain, "bert", config.num_attention_heads, config.hidden_size)
        model.save_model_to_file(fused)
        quantize_dynamic(
            fused,
            small,
            per_channel=True,
            # Without VNNI, weights of 8 bits overflow.
            reduce_range=not cpu_has("avx512vnni", "avxvnni"),
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = THREADS
        session = onnxruntime.InferenceSession(small, options)
    return lambda batch: session.run(None, {name: batch[name].numpy() for name in INPUTS})[0]

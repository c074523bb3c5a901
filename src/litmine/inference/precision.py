"""Running a network in fewer bits."""

import logging
from typing import Any, Literal

import torch

log = logging.getLogger(__name__)

Precision = Literal["auto", "float32", "low"]
# AVX2 overflows unless one factor gives up a bit. The inputs' outliers need theirs more.
WEIGHT_LEVELS = 63
INPUT_LEVELS = 127
INPUT_ZERO = 128


def with_precision(network: Any, precision: Precision) -> Any:
    """A GPU runs in float16 unless told `float32`. A CPU runs in int8 only if told `low`."""
    if network.device.type != "cpu":
        return network if precision == "float32" else network.half()
    if precision == "low" and not hasattr(torch.ops.onednn, "qlinear_prepack"):
        log.warning("This build of torch has no int8 kernels: running in float32.")
    elif precision == "low":
        for module in list(network.base_model.modules()):
            for name, child in module.named_children():
                if isinstance(child, torch.nn.Linear):
                    setattr(module, name, Int8Linear(child))
    return network


class Int8Linear(torch.nn.Module):
    """A linear layer whose weights have a scale for each output, and its input one for each row."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self._bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()
        scales = _row_scales(weight, WEIGHT_LEVELS)
        packed = torch.ops.onednn.qlinear_prepack((weight / scales).round().to(torch.int8), None)
        self._weight = (packed, scales.flatten(), torch.zeros(len(weight), dtype=torch.long))
        # The cast to bytes truncates, so a half makes it round.
        self._shift = torch.tensor(INPUT_ZERO + 0.5)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        scales = _row_scales(rows, INPUT_LEVELS)
        levels = torch.addcmul(self._shift, rows, scales.reciprocal()).to(torch.uint8)
        plain_output = (None, 1.0, 0, torch.float32, "none", [], "")
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, INPUT_ZERO, *self._weight, *plain_output
        )
        return torch.addcmul(self._bias, product, scales, out=product)


def _row_scales(rows: torch.Tensor, levels: int) -> torch.Tensor:
    # Two reductions are cheaper than the copy that abs() makes.
    largest = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))
    return largest.clamp_min_(1e-12) / levels

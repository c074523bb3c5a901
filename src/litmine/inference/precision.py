"""Running a network in fewer bits."""

import warnings
from typing import Any, Literal

import torch

Precision = Literal["auto", "float32", "low"]
# AVX2 overflows unless one factor gives up a bit. The inputs' outliers need theirs more.
WEIGHT_LEVELS = 63


def with_precision(network: Any, precision: Precision) -> Any:
    """A GPU runs in float16 unless told `float32`. A CPU runs in int8 only if told `low`."""
    if network.device.type != "cpu":
        return network if precision == "float32" else network.half()
    if precision == "low":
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
        scales = weight.abs().amax(dim=1).clamp_min(1e-12) / WEIGHT_LEVELS
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Torch is moving these kernels to another package.
            levels = torch.quantize_per_channel(
                weight, scales.double(), torch.zeros(len(scales), dtype=torch.long), 0, torch.qint8
            )
            self._packed = torch.ops.quantized.linear_prepack(levels, None)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        scales = rows.abs().amax(dim=-1, keepdim=True).clamp_min_(1e-12)
        product = torch.ops.quantized.linear_dynamic(
            rows / scales, self._packed, reduce_range=False
        )
        return torch.addcmul(self._bias, product, scales, out=product)

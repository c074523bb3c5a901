"""Running a network in fewer bits."""

import logging
from typing import Any, Literal

import torch

log = logging.getLogger(__name__)

Precision = Literal["auto", "float32", "low"]
# AVX2 overflows unless one factor gives up a bit. The inputs' outliers need theirs more.
WEIGHT_LEVELS = 63
INPUT_LEVELS = 255
# To oneDNN: no bias, no rescaling, float32, and no activation.
PLAIN_OUTPUT: tuple[Any, ...] = (None, 1.0, 0, torch.float32, "none", [], "")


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
    """A linear layer whose weights have a scale for each output, and its input one for each row.

    A row's levels run from its least value to its greatest, since outliers lie on one side.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        scales = weight.abs().amax(dim=1).clamp_min(1e-12) / WEIGHT_LEVELS
        levels = (weight / scales[:, None]).round()
        packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self._weight = (packed, scales, torch.zeros(len(weight), dtype=torch.long))
        self._sums = levels.sum(dim=1) * scales
        self._bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        least = rows.amin(dim=-1, keepdim=True)
        steps = (rows.amax(dim=-1, keepdim=True) - least).clamp_min_(1e-6) / INPUT_LEVELS
        offsets = least / steps
        # The cast to bytes truncates, so a half makes it round.
        levels = torch.addcmul(0.5 - offsets, rows, steps.reciprocal()).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(levels, 1.0, 0, *self._weight, *PLAIN_OUTPUT)
        return torch.addcmul(self._bias, product.addcmul_(offsets, self._sums), steps, out=product)

"""Linear layers in 8-bit integers, for a CPU.

Weights have a scale for each output, and inputs one for each row, so no row's result depends on
its batch. A row's levels run from its least value to its greatest, as outliers lie on one side.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import pad

from litmine.compiling import compiled_for_threads
from litmine.encoders import avx2
from litmine.encoders.avx2 import BLOCK, TILE_COLUMNS, TILE_ROWS
from litmine.encoders.devices import cpu_has

# AVX2 overflows unless one factor gives up a bit. The inputs' outliers need theirs more.
WEIGHT_LEVELS = 63
INPUT_LEVELS = 254
# The longest that a group of `avx2` may be, in levels. Rounding adds at most 2.83 to each, which
# leaves their product under 2**15.
WEIGHT_LENGTH = 124
INPUT_LENGTH = 254
IN_FIRST_GROUP = (np.arange(BLOCK) % 4 < 2).astype(np.float32)
# To oneDNN: no bias, no rescaling, float32, and no activation.
PLAIN_OUTPUT: tuple[Any, ...] = (None, 1.0, 0, torch.float32, "none", [], "")


def int8_layer_kind() -> type["Int8Linear"] | None:
    """The fastest kind that works here. Torch names oneDNN's operators even if it lacks them."""
    if cpu_has("avx2") and not cpu_has("avx512vnni", "avxvnni"):
        return Avx2Linear
    try:
        OneDnnLinear(torch.nn.Linear(BLOCK, TILE_COLUMNS))(torch.ones(1, BLOCK))
    except (AttributeError, RuntimeError):
        return None
    return OneDnnLinear


class Int8Linear(torch.nn.Module):
    """Both kinds round alike, so a result does not depend on which one a machine takes."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._outputs, self._spare_inputs = linear.out_features, -linear.in_features % BLOCK
        spare_outputs = -self._outputs % TILE_COLUMNS
        weight = pad(linear.weight.detach(), (0, self._spare_inputs, 0, spare_outputs))
        squares = weight.square().view(len(weight), -1, BLOCK // 4, 4).sum(dim=2)
        longest = squares.view(len(weight), -1, 2).sum(dim=2).amax(dim=1).sqrt()
        largest = weight.abs().amax(dim=1).clamp_min(1e-12)
        self._scales = torch.maximum(largest / WEIGHT_LEVELS, longest / WEIGHT_LENGTH)
        bias = torch.zeros(self._outputs) if linear.bias is None else linear.bias.detach()
        self._bias = pad(bias, (0, spare_outputs))
        self._pack((weight / self._scales[:, None]).round_().to(torch.int8))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        rows = pad(rows, (0, self._spare_inputs)) if self._spare_inputs else rows.contiguous()
        product = self._multiply(*_quantised(rows.numpy()))
        return product[: len(rows), : self._outputs].view(*inputs.shape[:-1], self._outputs)

    def _pack(self, levels: torch.Tensor) -> None:
        raise NotImplementedError

    def _multiply(self, levels: Any, zeros: Any, steps: Any) -> torch.Tensor:
        raise NotImplementedError


class Avx2Linear(Int8Linear):
    def _pack(self, levels: torch.Tensor) -> None:
        self._packed = (*avx2.packed(levels.numpy()), self._scales.numpy(), self._bias.numpy())

    def _multiply(self, levels: Any, zeros: Any, steps: Any) -> torch.Tensor:
        product = torch.empty(len(levels), len(self._bias))
        avx2.multiply(levels, zeros, steps, *self._packed, product.numpy())
        return product


class OneDnnLinear(Int8Linear):
    def _pack(self, levels: torch.Tensor) -> None:
        packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self._packed = (packed, self._scales, torch.zeros(len(levels), dtype=torch.long))
        self._sums = levels.sum(dim=1) * self._scales

    def _multiply(self, levels: Any, zeros: Any, steps: Any) -> torch.Tensor:
        levels, zeros, steps = map(torch.from_numpy, (levels, zeros, steps))
        product = torch.ops.onednn.qlinear_pointwise(levels, 1.0, 0, *self._packed, *PLAIN_OUTPUT)
        product.addcmul_(zeros[:, None].float(), self._sums, value=-1)
        return torch.addcmul(self._bias, product, steps[:, None], out=product)


@compiled_for_threads
def _quantised(
    rows: NDArray[np.float32],
) -> tuple[NDArray[np.uint8], NDArray[np.int16], NDArray[np.float32]]:
    """Levels, and each row's zero and step, with rows added to fill the last tile."""
    count, width = -(-len(rows) // TILE_ROWS) * TILE_ROWS, rows.shape[1]
    levels = np.zeros((count, width), np.uint8)
    zeros, steps = np.zeros(count, np.int16), np.zeros(count, np.float32)
    # Integers vectorise where floats do not. A float's bits grow with its size, whatever its sign.
    signed, unsigned, ends = rows.view(np.int32), rows.view(np.uint32), np.empty(2, np.uint32)
    for row in range(len(rows)):
        top, bottom, longest = np.int32(0), np.uint32(1 << 31), np.float32(0)
        for at in range(width):
            top, bottom = max(top, signed[row, at]), max(bottom, unsigned[row, at])
        ends[0], ends[1] = top, bottom
        greatest, least = ends.view(np.float32)
        for block in range(width // BLOCK):
            first = both = np.float32(0)
            for at in range(BLOCK):
                value = rows[row, np.uint64(block * BLOCK + at)]
                first, both = first + value * value * IN_FIRST_GROUP[at], both + value * value
            longest = max(longest, first, both - first)
        step = max((greatest - least) / INPUT_LEVELS, np.sqrt(longest) / INPUT_LENGTH, 1e-12)
        zeros[row], steps[row] = np.rint(-least / step), step
        # The cast truncates, so a half makes it round.
        inverse, offset = np.float32(1 / step), np.float32(zeros[row] + 0.5)
        for at in range(width):
            levels[row, at] = np.int32(rows[row, at] * inverse + offset)
    return levels, zeros, steps

"""An exact int8 matrix product for CPUs that have AVX2 and no dot-product instruction.

Libraries widen each pair of products to 32 bits at once, which takes a second multiplication. Here
a group of 32 products is first added in 16 bits. That sum cannot overflow, because the module
`int8` bounds the Euclidean length of both factors' groups (the Cauchy-Schwarz inequality).
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from litmine.compiling import compiled, compiled_for_threads
from litmine.encoders.devices import cpu_has

# A tile of the product fills 12 of AVX2's 16 vector registers.
TILE_ROWS, TILE_COLUMNS = 6, 16
# A block of inputs holds two groups, which take turns in pairs.
BLOCK = 64
# So many bytes of input stay in the cache while all the weights pass.
CACHED_BYTES = 200_000
CACHE_LINE = 64
FETCHING_TILES = 8
# A tile's row is one register of AVX-512, or two of AVX2, which start at these bytes.
VECTOR, PARTS = ("%zmm", (0,)) if cpu_has("avx512bw") else ("%ymm", (0, 32))


def packed(levels: NDArray[np.int8]) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
    """By tile, the weights in the order that they are read, and the negated sum of each group."""
    shape = (len(levels) // TILE_COLUMNS, TILE_COLUMNS, -1, BLOCK // 4, 2, 2)
    tiles = levels.reshape(shape).transpose(0, 2, 3, 1, 4, 5)
    spare = np.empty(tiles.size + CACHE_LINE, np.int8)
    aligned = spare[-spare.ctypes.data % CACHE_LINE :][: tiles.size].reshape(tiles.shape)
    aligned[:] = tiles
    sums = -aligned.sum(axis=2, dtype=np.int16).sum(axis=-1, dtype=np.int16)
    return aligned.reshape(len(tiles), -1), sums.reshape(len(tiles), -1)


@compiled_for_threads
def multiply(
    levels: NDArray[np.uint8],
    zeros: NDArray[np.int16],
    steps: NDArray[np.float32],
    weights: NDArray[np.int8],
    sums: NDArray[np.int16],
    scales: NDArray[np.float32],
    bias: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    """Set `out` to (levels - zeros) @ weights, times `steps` and `scales`, plus `bias`.

    Rows and columns must fill whole tiles, and inputs whole blocks. Nothing here checks bounds.
    """
    rows, width = levels.shape
    band = max(1, CACHED_BYTES // (width * TILE_ROWS)) * TILE_ROWS
    totals = np.empty(TILE_ROWS * TILE_COLUMNS + CACHE_LINE, np.int32)
    for top in range(0, rows, band):
        for tile in range(len(weights)):
            left = tile * TILE_COLUMNS
            for row in range(top, min(top + band, rows), TILE_ROWS):
                # Each tile of rows fetches a share of the next weights into the cache.
                share = (row - top) // TILE_ROWS % FETCHING_TILES * weights.shape[1]
                _multiply_tile(
                    _address(levels, row),
                    _address(levels, row + TILE_ROWS // 2),
                    _address(weights, tile),
                    _address(sums, tile),
                    width // BLOCK,
                    _address(weights, tile + 1) + share // FETCHING_TILES,
                    width,
                    _address(zeros, row),
                    _address(totals, CACHE_LINE) // CACHE_LINE * CACHE_LINE,
                )
                _scale_tile(
                    _address(out, row) + left * out.itemsize,
                    out.strides[0],
                    _address(totals, CACHE_LINE) // CACHE_LINE * CACHE_LINE,
                    _address(steps, row),
                    _address(scales, left),
                    _address(bias, left),
                )


@compiled
def _address(array: NDArray[Any], row: int) -> Any:
    return np.int64(array.ctypes.data) + row * array.strides[0]


def _multiplying() -> Iterator[str]:
    """Registers 0 to 11 hold the tile, two numbers apart for each row. The others are scratch."""
    below = ("", ",{width}", ",{width},2")
    inputs = [start + offset for start in ("{upper}", "{lower}") for offset in below]
    cells = [2 * row + part for row in range(TILE_ROWS) for part in range(len(PARTS))]
    v = VECTOR
    yield "vpxor %ymm0, %ymm0, %ymm0"
    yield from (f"vmovaps {v}0, {32 * cell}({{totals}})" for cell in cells)
    yield from ("1:", "prefetcht1 ({ahead})", "prefetcht1 64({ahead})", "add $$128, {ahead}")
    # Sums start at what takes the zeros away. They may wrap around, but they end in range.
    for row in range(TILE_ROWS):
        yield f"vpbroadcastw {2 * row}({{zeros}}), {v}14"
        for part, byte in enumerate(PARTS):
            yield f"vpmullw {byte}({{sums}}), {v}14, {v}{2 * row + part}"
    for at in range(0, BLOCK, 4):
        for part, byte in enumerate(PARTS):
            yield f"vmovaps {TILE_COLUMNS * at + byte}({{weights}}), {v}{12 + part}"
        for row, start in enumerate(inputs):
            yield f"vpbroadcastd {at}({start}), {v}14"
            for part in range(len(PARTS)):
                yield f"vpmaddubsw {v}{12 + part}, {v}14, {v}{15 - part}"
            for part in range(len(PARTS)):
                yield f"vpaddw {v}{15 - part}, {v}{2 * row + part}, {v}{2 * row + part}"
    # Multiplying by ones widens each column's two groups, and adds them.
    yield from ("vpcmpeqw %xmm15, %xmm15, %xmm15", "vpabsw %xmm15, %xmm15")
    yield f"vpbroadcastw %xmm15, {v}15"
    for cell in cells:
        yield f"vpmaddwd {v}15, {v}{cell}, {v}14"
        yield f"vpaddd {32 * cell}({{totals}}), {v}14, {v}14"
        yield f"vmovaps {v}14, {32 * cell}({{totals}})"
    yield from (f"add $${BLOCK}, {{{name}}}" for name in ("upper", "lower", "sums"))
    yield from (f"add $${BLOCK * TILE_COLUMNS}, {{weights}}", "dec {blocks}", "jnz 1b")


def _scaling() -> Iterator[str]:
    for row in range(TILE_ROWS):
        yield f"vbroadcastss {4 * row}({{steps}}), %ymm14"
        for half in (0, 32):
            yield f"vcvtdq2ps {64 * row + half}({{totals}}), %ymm15"
            yield "vmulps %ymm14, %ymm15, %ymm15"
            yield f"vmulps {half}({{scales}}), %ymm15, %ymm15"
            yield f"vaddps {half}({{bias}}), %ymm15, %ymm15"
            yield f"vmovups %ymm15, {half}({{out}})"
        yield "add {stride}, {out}"


def _assembled(lines: Iterable[str], changed: list[str], kept: list[str]) -> Any:
    """A function for Numba. Its arguments are the integers that `lines` change, then the others."""
    binding.initialize_native_asmparser()
    names = [*changed, *kept]
    numbers = {name: f"${at + (name in kept) * len(changed)}" for at, name in enumerate(names)}
    text = "\n".join([*lines, "vzeroupper"]).format(**numbers)
    operands = [*["=&r"] * len(changed), *map(str, range(len(changed))), *["r"] * len(kept)]
    spoiled = [f"~{{{name}}}" for name in ("memory", "flags", *(f"ymm{n}" for n in range(16)))]
    word = ir.IntType(64)
    result = ir.LiteralStructType([word] * len(changed)) if len(changed) > 1 else word
    kind = ir.FunctionType(result, [word] * len(names))

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = [builder.extract_value(arguments[0], at) for at in range(len(names))]
        builder.asm(kind, text, ",".join(operands + spoiled), values, side_effect=True)

    return intrinsic(lambda _, *values: (types.void(types.StarArgTuple(values)), write))


_multiply_tile = _assembled(
    _multiplying(),
    ["upper", "lower", "weights", "sums", "blocks", "ahead"],
    ["width", "zeros", "totals"],
)
_scale_tile = _assembled(_scaling(), ["out"], ["stride", "totals", "steps", "scales", "bias"])

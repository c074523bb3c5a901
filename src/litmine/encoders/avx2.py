"""An exact int8 matrix product for CPUs that have AVX2 and no dot-product instruction.

Libraries widen each pair of products to 32 bits at once, which takes a second multiplication. Here
a group of 32 products is first added in 16 bits. That sum cannot overflow, because the module
`int8` bounds the Euclidean length of both factors' groups (the Cauchy-Schwarz inequality).
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from litmine.compiling import compiled, compiled_for_threads
from litmine.encoders.devices import cpu_has

# The registers' name, their bytes, and how many of them hold a row of a tile of the product. A tile
# then fills 12 of AVX2's 16 registers, or 24 of AVX-512's 32.
VECTOR, VECTOR_BYTES, PARTS = ("%zmm", 64, 4) if cpu_has("avx512bw") else ("%ymm", 32, 2)
TILE_ROWS, TILE_COLUMNS = 6, PARTS * VECTOR_BYTES // 4
# A block of inputs holds two groups, which take turns in pairs.
BLOCK = 64
# So many bytes of input stay in the cache while all the weights pass. AVX-512 CPUs have more.
CACHED_BYTES = 100_000 * PARTS
CACHE_LINE = 64
FETCHING_TILES = 8
# Inputs to a turn of the inner loop. Unrolled, AVX-512's outgrows the cache of decoded instructions
# when the core is shared.
TURN = 4 if VECTOR == "%zmm" else BLOCK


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
                    0,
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
    below = ("", ",{width}", ",{width},2")
    inputs = [start + offset for start in ("{upper}", "{lower}") for offset in below]
    registers = (f"{VECTOR}{number}" for number in count())
    # Only the first 16 registers have the instructions that set the scratch ones to constants.
    spread, product = islice(registers, 2)
    weights = list(islice(registers, PARTS))
    tile = [list(islice(registers, PARTS)) for _ in inputs]
    parts = range(0, PARTS * VECTOR_BYTES, VECTOR_BYTES)
    totals = {cell: f"{at * VECTOR_BYTES}({{totals}})" for at, cell in enumerate(chain(*tile))}
    yield "vpxor %ymm0, %ymm0, %ymm0"
    yield from (f"vmovaps {spread}, {total}" for total in totals.values())
    yield "1:"
    fetched = BLOCK * TILE_COLUMNS // FETCHING_TILES
    yield from (f"prefetcht1 {byte}({{ahead}})" for byte in range(0, fetched, CACHE_LINE))
    # Sums start at what takes the zeros away. They may wrap around, but they end in range.
    for row, cells in enumerate(tile):
        yield f"vpbroadcastw {2 * row}({{zeros}}), {spread}"
        for byte, cell in zip(parts, cells, strict=True):
            yield f"vpmullw {byte}({{sums}}), {spread}, {cell}"
    yield from (f"mov $${BLOCK // TURN}, {{turns}}", "2:")
    for at in range(0, TURN, 4):
        for byte, weight in zip(parts, weights, strict=True):
            yield f"vmovaps {TILE_COLUMNS * at + byte}({{weights}}), {weight}"
        for start, cells in zip(inputs, tile, strict=True):
            yield f"vpbroadcastd {at}({start}), {spread}"
            for weight, cell in zip(weights, cells, strict=True):
                yield f"vpmaddubsw {weight}, {spread}, {product}"
                yield f"vpaddw {product}, {cell}, {cell}"
    yield from _advancing(upper=TURN, lower=TURN, weights=TURN * TILE_COLUMNS)
    yield from ("dec {turns}", "jnz 2b")
    # Multiplying by ones widens each column's two groups, and adds them.
    yield from ("vpcmpeqw %xmm0, %xmm0, %xmm0", "vpabsw %xmm0, %xmm0")
    yield f"vpbroadcastw %xmm0, {spread}"
    for cell, total in totals.items():
        yield f"vpmaddwd {spread}, {cell}, {product}"
        yield from (f"vpaddd {total}, {product}, {product}", f"vmovaps {product}, {total}")
    yield from _advancing(sums=PARTS * VECTOR_BYTES, ahead=fetched)
    yield from ("dec {blocks}", "jnz 1b")


def _advancing(**bytes_by_pointer: int) -> Iterator[str]:
    return (f"add $${size}, {{{pointer}}}" for pointer, size in bytes_by_pointer.items())


def _scaling() -> Iterator[str]:
    step, value = f"{VECTOR}0", f"{VECTOR}1"
    for row in range(TILE_ROWS):
        yield f"vbroadcastss {4 * row}({{steps}}), {step}"
        for byte in range(0, PARTS * VECTOR_BYTES, VECTOR_BYTES):
            yield f"vcvtdq2ps {row * PARTS * VECTOR_BYTES + byte}({{totals}}), {value}"
            yield f"vmulps {step}, {value}, {value}"
            yield f"vmulps {byte}({{scales}}), {value}, {value}"
            yield f"vaddps {byte}({{bias}}), {value}, {value}"
            yield f"vmovups {value}, {byte}({{out}})"
        yield "add {stride}, {out}"


def _assembled(lines: Iterable[str], changed: list[str], kept: list[str]) -> Any:
    """A function for Numba. Its arguments are the integers that `lines` change, then the others."""
    binding.initialize_native_asmparser()
    names = [*changed, *kept]
    numbers = {name: f"${at + (name in kept) * len(changed)}" for at, name in enumerate(names)}
    text = "\n".join([*lines, "vzeroupper"]).format(**numbers)
    operands = [*["=&r"] * len(changed), *map(str, range(len(changed))), *["r"] * len(kept)]
    vectors = (f"{VECTOR[1:]}{number}" for number in range(8 * PARTS))
    spoiled = [f"~{{{name}}}" for name in ("memory", "flags", *vectors)]
    word = ir.IntType(64)
    result = ir.LiteralStructType([word] * len(changed)) if len(changed) > 1 else word
    kind = ir.FunctionType(result, [word] * len(names))

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = [builder.extract_value(arguments[0], at) for at in range(len(names))]
        builder.asm(kind, text, ",".join(operands + spoiled), values, side_effect=True)

    return intrinsic(lambda _, *values: (types.void(types.StarArgTuple(values)), write))


_multiply_tile = _assembled(
    _multiplying(),
    ["upper", "lower", "weights", "sums", "blocks", "turns", "ahead"],
    ["width", "zeros", "totals"],
)
_scale_tile = _assembled(_scaling(), ["out"], ["stride", "totals", "steps", "scales", "bias"])

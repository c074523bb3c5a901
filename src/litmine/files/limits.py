"""Bounds on input, above what real corpora hold. docs/formats.md states them."""

from litmine.errors import LitmineError

LONGEST_RECORD = 100_000_000
DEEPEST_PACKING = 8
# Text and XML compress 3 to 30 times. Small, repetitive files do far better, hence the allowance.
LARGEST_EXPANSION = 200
EXPANSION_ALLOWANCE = 1 << 28


def check_record_size(characters: int, where: str) -> None:
    if characters > LONGEST_RECORD:
        raise LitmineError(
            f"{where} is over the limit of {LONGEST_RECORD:,} characters for one record. Split "
            "it; for a text file with a document on each line, use --lines."
        )


def largest_unpacked(packed: int) -> int:
    return EXPANSION_ALLOWANCE + LARGEST_EXPANSION * packed


def check_expansion(packed: int, unpacked: int, name: str) -> None:
    if unpacked > largest_unpacked(packed):
        raise LitmineError(
            f"{name} expands over {LARGEST_EXPANSION} times, which no real corpus does. If you "
            "trust it, unpack it first."
        )

"""File checksums, written as `algorithm:hex`."""

import hashlib
from pathlib import Path


def checksum_of(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as stream:
        return f"{algorithm}:{hashlib.file_digest(stream, algorithm).hexdigest()}"


def checksum_mismatch(path: Path, expected: str) -> str | None:
    """Describe how the file differs from `expected`, which may give only the leading digits."""
    actual = checksum_of(path, expected.partition(":")[0])
    return None if actual.startswith(expected.lower()) else f"expected {expected}, found {actual}"

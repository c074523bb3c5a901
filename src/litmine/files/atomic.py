"""Writes that leave either the whole output or nothing."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def whole_file(target: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `target` only if the block finishes."""
    scratch = _scratch_beside(target)
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def whole_folder(target: Path) -> Iterator[Path]:
    """Yield an empty scratch folder that replaces `target` only if the block finishes."""
    scratch = _scratch_beside(target)
    scratch.mkdir()
    try:
        yield scratch
        if target.exists():
            shutil.rmtree(target)
        scratch.replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_text(target: Path, text: str) -> None:
    with whole_file(target) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(target: Path, value: Any, indent: int | None = 1) -> None:
    write_text(target, json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(source: Path) -> Any:
    return json.loads(source.read_text(encoding="utf-8"))


def _scratch_beside(target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    # The name ends as the target's does, since libraries choose a format by the suffix.
    return target.with_name(f".partial-{uuid.uuid4().hex[:8]}-{target.name}")

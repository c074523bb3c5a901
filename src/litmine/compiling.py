"""Numba's decorators, with the function's own type."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

log = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])


class _Notice(event.Listener):  # type: ignore[misc]
    """Numba tells it only of real compiling, not of loading from the cache."""

    def __init__(self, package: str, message: str) -> None:
        self._package, self._message = package, message

    def on_start(self, started: Any) -> None:
        if self._message and started.data["dispatcher"].__module__.startswith(self._package):
            log.warning("%s", self._message)
            self._message = ""

    def on_end(self, ended: Any) -> None:
        pass


def announce_compiling(package: str, message: str) -> None:
    event.register("numba:compile", _Notice(package, message))


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(function))


def compiled_and_cached(function: Function, **options: Any) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No folder can hold the cache, so each process compiles for itself.
        return cast(Function, numba.njit(**options)(function))


def compiled_for_threads(function: Function) -> Function:
    """For arithmetic that several threads run at once, and whose sums may be reordered."""
    return compiled_and_cached(function, nogil=True, fastmath=True, error_model="numpy")

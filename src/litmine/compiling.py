"""Numba's decorators, with the function's own type."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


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

"""The one way that bivar compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL and without fast-math, and keep the result on disk.

    The disk cache watches only the kernel's own file: after changing a helper in another file,
    delete the `__pycache__` folders.
    """
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither the installation nor the home folder can be written.
        return cast(Function, numba.njit(**_OPTIONS)(function))


def helper(function: Function) -> Function:
    """A function that kernels call, compiled into each of them."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))

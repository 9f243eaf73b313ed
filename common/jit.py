"""How every kernel is compiled. With NUMBA_DISABLE_JIT=1 they run as plain Python.

There is no fast-math, so that a lane gives the same bits alone as in a batch.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from bgswitch.common.fingerprint import fingerprint

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

DISABLED: bool = numba.config.DISABLE_JIT  # type: ignore[attr-defined]
njit: Any = numba.njit  # its annotations leave out some of its options
_PUBLIC_OPTIONS = {"error_model": "numpy", "nogil": True}


def _options(function: Callable[..., Any]) -> dict[str, Any]:
    # The package's kernels allocate nothing, so they can do without reference counts, which cost
    # a tenth of their speed (`perf/reference_counts.py`). The option is private, so users' kernels
    # are spared it.
    ours = function.__module__.startswith("bgswitch.")
    return {**_PUBLIC_OPTIONS, "_nrt": False} if ours else _PUBLIC_OPTIONS


def _name_by_content(function: Callable[..., Any], options: dict[str, Any]) -> bool:
    """Returns whether the function's code can be cached, since that is loaded by its module.

    Numba's cache watches a kernel's own file only, and would serve stale helpers and constants.
    It files code by name, so the name says what the code was built from.
    """
    function.__qualname__ += f"_{fingerprint(function, *options.items())}"
    return function.__module__ in sys.modules


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It is cached on disk."""
    return _cached(function, _options(function))


def allocating_kernel(function: Function) -> Function:
    """A kernel that makes arrays of its own."""
    return _cached(function, _PUBLIC_OPTIONS)


def _cached(function: Function, options: dict[str, Any]) -> Function:
    if DISABLED:
        return np.errstate(all="ignore")(function)  # compiled code wraps round in silence
    compiled = njit(no_cfunc_wrapper=True, **options)(function)
    plain_compile = compiled.compile

    @cache
    def start_caching() -> None:
        if _name_by_content(function, options):
            with suppress(RuntimeError):  # it has no file, or no folder can be written
                compiled.enable_caching()

    def compile_cached(signature: Any) -> Any:
        # Only now is all known that the kernel names, since some may be defined below it.
        start_caching()
        try:
            return plain_compile(signature)
        except OSError:  # a full disk, or another user's files: a cache only saves time
            compiled._cache.disable()
            return plain_compile(signature)

    compiled.compile = compile_cached
    return compiled


def specialised(function: Function, *example: Any) -> Function:
    """A kernel's code for arguments of exactly these types, which it no longer checks.

    That halves the cost of a call with many arrays, and a read-only one compiles nothing anew.
    """
    if DISABLED:
        return function
    return function.compile(tuple(map(numba.typeof, example)))  # type: ignore[attr-defined]


@cache
def callback(function: Callable[..., Any], signature: Any) -> Any:
    """`function` as a C function. A kernel that calls it by its address is compiled only once."""
    options = _options(function)
    if _name_by_content(function, options):
        with suppress(RuntimeError, OSError):
            return numba.cfunc(signature, cache=True, **options)(function)
    return numba.cfunc(signature, **options)(function)


def helper(function: Function) -> Function:
    """A compiled function that kernels call. It is inlined into them.

    Python gets the plain function, which spares a fifth of the time that compiling takes.
    """
    return register_jitable(forceinline=True, no_cfunc_wrapper=True, **_options(function))(function)


def inlined(function: Function) -> Function:
    """A helper that is pasted in before typing. For a long one, that compiles sooner."""
    return njit(inline="always", **_options(function))(function)


@helper
def clip(value: Any, low: Any, high: Any) -> Any:
    return min(max(value, low), high)


@intrinsic
def _fused(context: Any, a: Any, b: Any, c: Any) -> Any:
    return a(a, a, a), lambda context, builder, signature, values: builder.fma(*values)


multiply_add: Any = (lambda a, b, c: a * b + c) if DISABLED else _fused
"""a × b + c in one instruction. It is rounded once, and so alike on every processor."""


@kernel
def all_finite(values: Array) -> bool:
    """`np.isfinite(values).all()` for a contiguous array, and far quicker on a small one."""
    finite = True
    flat = values.reshape(values.size)
    for index in range(len(flat)):
        finite &= abs(flat[index]) < np.inf
    return finite

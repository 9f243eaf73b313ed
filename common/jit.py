"""How every kernel is compiled.

Kernels allocate nothing (their callers own the arrays), which lets Numba drop reference
counting from the inner loops. There is no fast-math, so that a lane gives the same bits alone
as in a batch.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

njit: Any = numba.njit  # its annotations leave out some of its options
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "nogil": True}


def _source_digest() -> str:
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for folder in "agent", "analysis", "common", "envs", "selection":
        for file in sorted((root / folder).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:10]


_SOURCE = _source_digest()


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It is cached on disk."""
    # Numba's cache watches a kernel's own file only, and would serve stale helpers and constants
    # after an upgrade. It files code by name, so the name says which source it was built from.
    function.__qualname__ += f"_{_SOURCE}"
    compiled = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # neither the install nor the home folder can be written
        compiled.enable_caching()
    return compiled


def helper(function: Function) -> Function:
    """A compiled function that kernels call. It is inlined into them."""
    return njit(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


def template(function: Function) -> Function:
    """A helper that takes another helper as an argument and leaves its caller cacheable."""
    return njit(inline="always", **_OPTIONS)(function)


@helper
def clip(value: Any, low: Any, high: Any) -> Any:
    return min(max(value, low), high)


@kernel
def all_finite(values: Array) -> bool:
    """`np.isfinite(values).all()` for a contiguous array, and far quicker on a small one."""
    finite = True
    flat = values.reshape(values.size)
    for index in range(len(flat)):
        finite &= abs(flat[index]) < np.inf
    return finite

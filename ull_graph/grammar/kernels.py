"""How the parser's inner loops are compiled.

These kernels allocate nothing and hand tuples of arrays to each other. With numba's runtime on, each such call counts
references to every array in the tuple, which costs more than the work in the call, so it is turned off.
"""

from collections.abc import Callable
from typing import Any

from numba import njit

Compiler = Callable[[Callable[..., Any]], Callable[..., Any]]
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}

entry: Compiler = njit(cache=True, **_OPTIONS)  # called from Python; its cache holds the kernels that it calls
kernel: Compiler = njit(no_cpython_wrapper=True, **_OPTIONS)  # only ever called from other compiled code
inlined: Compiler = njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)

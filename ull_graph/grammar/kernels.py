"""How the charts' inner loops are compiled.

These kernels allocate nothing and hand tuples of arrays to each other. With numba's runtime on, each such call counts
references to every array in the tuple, which costs more than the work in the call, so it is turned off.
"""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache

Function = Callable[..., Any]
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}

kernel: Callable[[Function], Function] = njit(no_cpython_wrapper=True, **_OPTIONS)  # only called by compiled code
inlined: Callable[[Function], Function] = njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)


def entry(function: Function) -> Function:
    """A kernel that Python calls. Its machine code is cached, with that of the kernels that it calls."""
    compiled = njit(**_OPTIONS)(function)
    compiled._cache = _Cache(function)
    return compiled


def _files(function: Any) -> set[str]:
    called = (function.__globals__.get(name) for name in function.__code__.co_names)
    return {function.__code__.co_filename}.union(*(_files(f.py_func) for f in called if hasattr(f, "py_func")))


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first load its whole compiler, and scipy with it: a third of the time of a typical `parse`.
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # numba watches only the entry's own file, and would run stale code after a change to a kernel in another.
        sources = sorted(zlib.crc32(Path(file).read_bytes()) for file in _files(self._py_func))
        return super()._index_key(sig, codegen), tuple(sources)

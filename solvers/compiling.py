"""The `kernel` decorator: numba, without the GIL, cached on disk.

numba's own cache watches only a kernel's file, so it keeps running old code after a kernel
that is called from another file changes. Ours is keyed on those files too. For that to hold,
import kernels and constants by name (`from solvers.x import y`), at the top of the module.
"""

import functools
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba.core import caching
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Lets sums vectorise, without assuming that NaN and infinity never occur.
_REORDERING = {"reassoc", "contract", "nsz"}


@functools.cache
def _fingerprint(module_name: str) -> str:
    """A hash of a module's source, and of the kernels and numbers that it imports."""
    module = sys.modules[module_name]
    digest = hashlib.sha256(Path(str(module.__file__)).read_bytes())
    for value in vars(module).values():
        if numba.extending.is_jitted(value) and value.__module__ != module_name:
            digest.update(_fingerprint(value.__module__).encode())
        elif isinstance(value, int | float):
            digest.update(repr(value).encode())
    return digest.hexdigest()[:16]


class _Locator(caching.UserWideCacheLocator):
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        root = Path(numba.config.CACHE_DIR or user_cache_path("ralg-gui") / "kernels")
        self._cache_path = str(root / f"{function.__module__}-{_fingerprint(function.__module__)}")


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator, caching.InTreeCacheLocator)


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(
    *, reorder: bool = False, inline: bool = False, allocates: bool = True, inner: bool = False
) -> Callable[[Function], Function]: ...
def kernel(
    function: Any = None,
    /,
    *,
    reorder: bool = False,
    inline: bool = False,
    allocates: bool = True,
    inner: bool = False,
) -> Any:
    """Compile a function. `reorder` lets its sums be taken in any order, which vectorises them.

    Two promises shorten the compilation: `allocates=False`, that it neither creates nor returns
    arrays, and `inner`, that only other kernels call it.
    """
    if function is None:
        return functools.partial(kernel, reorder=reorder, inline=inline, allocates=allocates, inner=inner)
    compiled = numba.njit(
        function,
        nogil=True,
        error_model="numpy",
        fastmath=_REORDERING if reorder else False,
        forceinline=inline,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=inner,
        _nrt=allocates,
    )
    compiled._cache = _Cache(function)
    return compiled

"""The `kernel` decorator: numba, without the GIL, cached on disk.

numba's own cache watches only a kernel's file, so it keeps running old code after a kernel
that is called from another file changes. Ours is keyed on those files too. For that to hold,
import kernels and constants by name (`from solvers.x import y`), at the top of the module.
"""

import functools
import hashlib
import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, overload

import numba
from numba.core import caching, codegen, compiler, registry, serialize
from numba.core.runtime import rtsys
from numba.core.typing import templates
from platformdirs import user_cache_path

# Lets sums vectorise, without assuming that NaN and infinity never occur.
_REORDERING = {"reassoc", "contract", "nsz"}
_CHECKSUM_BYTES = hashlib.sha256().digest_size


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


def _class_fingerprints(members: Iterable[Any]) -> list[Any]:
    """Fingerprints of the named tuples among some numba types. Their code is compiled in too."""
    return [
        (_fingerprint(each.instance_class.__module__), _class_fingerprints(each))
        for each in members
        if isinstance(each, numba.types.BaseNamedTuple)
    ]


# numba calls `load_overload` before it compiles for some argument types, and `save_overload` after.
class _Cache(caching.NullCache):
    """A file for each signature of a kernel. It only saves time, so none of its faults is an error.

    numba's own fails for good on a truncated file, on a full disk and with no writable folder.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        root = Path(numba.config.CACHE_DIR or user_cache_path("ralg-gui") / "kernels")
        self._folder = root / f"{function.__module__}-{_fingerprint(function.__module__)}"
        self._name = function.__name__

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The cached code, or None to compile it. Unlike numba's, it skips the compiler's slow set-up."""
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(code).digest():
            return None
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store the code after its checksum, which exposes a write cut short or mixed with another's."""
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        code = serialize.dumps(compiled._reduce())
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(signature, compiled.codegen).write_bytes(hashlib.sha256(code).digest() + code)

    def _path(self, signature: Any, generator: Any) -> Path:
        key = (
            signature,
            _class_fingerprints(signature),
            generator.magic_tuple(),
            numba.__version__,
            sys.implementation.cache_tag,
        )
        return self._folder / f"{self._name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.kernel"


class _InnerLibrary(codegen.JITCodeLibrary):
    """Code that is only linked into its callers, where it is optimised and turned into machine code.

    numba would do both here too, and so again at each level of a chain of calls.
    """

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        _set_linkage(self._shared_module, "linkonce_odr")  # each caller keeps a copy
        _set_linkage(self._final_module, "available_externally")  # no machine code is made


def _set_linkage(module: Any, linkage: str) -> None:
    for function in module.functions:
        if not function.is_declaration:
            function.linkage = linkage


# numba's usual compiler, except that its code goes into an `_InnerLibrary`.
class _InnerCompiler(compiler.Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _InnerLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _InnerKernel(registry.CPUDispatcher):
    def __call__(self, *arguments: Any) -> Any:
        """There is no machine code to enter, so a call from Python runs the function as it is written."""
        return self.py_func(*arguments)


@overload
def kernel[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def kernel[Function: Callable[..., Any]](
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
    arrays, and `inner`, that it need be fast only inside other kernels: it has no machine code of its own.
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
        pipeline_class=_InnerCompiler if inner else compiler.Compiler,
    )
    if inner:
        compiled.__class__ = _InnerKernel
    else:
        compiled._cache = _Cache(function)
    return compiled


def compile_method(base: type, name: str) -> None:
    """Let kernels call, and inline, this method of one number on any named tuple that extends `base`.

    numba's `overload_method` would do, but it would also hide that name's field in every other named tuple.
    """

    # numba calls this with types, not values, and compiles what it returns: the tuple's own method.
    def implementation(self: Any, _: Any) -> Any:
        return getattr(self.instance_class, name)

    options = {"error_model": "numpy", "fastmath": False, "forceinline": True, "_nrt": False}
    numba.extending.overload(implementation, options | {"pipeline_class": _InnerCompiler}, strict=False)(
        implementation
    )
    # A template tells numba what `value.name` means. This one would match every named tuple, so
    # `OnlyForBase` narrows it.
    template = templates.make_overload_method_template(
        numba.types.BaseNamedTuple, name, implementation, "never"
    )

    class OnlyForBase(template):  # type: ignore[misc, valid-type]
        def _resolve(self, owner: Any, attribute: str) -> Any:
            return super()._resolve(owner, attribute) if issubclass(owner.instance_class, base) else None

    templates.infer_getattr(OnlyForBase)

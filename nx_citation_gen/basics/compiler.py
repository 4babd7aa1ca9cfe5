"""The only module that imports numba."""

import inspect
import os
import zlib
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, overload, register_jitable

from . import jit

# Kernels allocate nothing, so they can go without reference counts, which would dominate their inner loops.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy"}
_intrinsic: Any = intrinsic
_registered: set[Callable[..., Any]] = set()


def compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first call, without the GIL, and cache on disk where a folder is writable."""
    for helper in set(jit.helpers) - _registered:
        register_jitable(forceinline=jit.helpers[helper], **OPTIONS)(helper)
        _registered.add(helper)
    # numba watches only the kernel's own file, so the name of its cache carries the others' age.
    function.__qualname__ = f"{function.__name__}_{_stamp(function)}"
    try:
        return numba.njit(nogil=True, cache=True, **OPTIONS)(function)
    except RuntimeError:
        return numba.njit(nogil=True, **OPTIONS)(function)


def _stamp(function: Callable[..., Any]) -> int:
    folders = {os.path.dirname(inspect.getfile(function)), os.path.dirname(__file__)}
    files = [file for folder in folders for file in os.scandir(folder) if file.name.endswith(".py")]
    return zlib.crc32(str(sorted(file.stat().st_mtime for file in files)).encode())


@_intrinsic
def _below(_: Any, key: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide, word = ir.IntType(128), ir.IntType(64)
        doubled = builder.shl(arguments[0], word(1))
        product = builder.mul(builder.zext(doubled, wide), builder.zext(arguments[1], wide))
        return builder.trunc(builder.lshr(product, wide(64)), word)

    return types.int64(types.int64, types.int64), emit


@_intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3)
        instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, to_second_level, data_cache = map(cgutils.int32_t, (0, 2, 1))
        builder.call(instruction, [address, read, to_second_level, data_cache])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit


overload(jit.unsigned)(lambda value: lambda value: numba.uint64(value))
overload(jit.signed)(lambda value: lambda value: numba.int64(value))
overload(jit.below)(lambda key, count: lambda key, count: _below(key, count))
overload(jit.prefetch, jit_options=OPTIONS)(lambda array, index: lambda array, index: _prefetch(array, index))

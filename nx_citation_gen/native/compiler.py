"""The only module that imports numba."""

import inspect
import zlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, register_jitable, type_callable

from . import primitives

# Kernels allocate nothing, so they can go without reference counts, which would dominate their inner loops.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_registered: set[Callable[..., Any]] = set()


def compile_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first call, without the GIL, and cache on disk where a folder is writable."""
    for helper in set(primitives.helpers) - _registered:
        register_jitable(forceinline=primitives.helpers[helper], **OPTIONS)(helper)
        _registered.add(helper)
    # numba watches only the kernel's own file, so the name of its cache carries a checksum of all that it uses.
    function.__qualname__ = f"{function.__name__}_{_stamp(function)}"
    try:
        return numba.njit(nogil=True, cache=True, **OPTIONS)(function)
    except RuntimeError:
        return numba.njit(nogil=True, **OPTIONS)(function)


def _stamp(function: Callable[..., Any]) -> int:
    """Of the kernel's module, and of those that its helpers and named tuples come from: sources and constants."""
    modules, parts = [inspect.getmodule(function)], [Path(__file__).read_bytes()]
    for module in modules:
        parts.append(Path(file).read_bytes() if (file := getattr(module, "__file__", None)) else b"")
        for name, value in list(getattr(module, "__dict__", {}).items()):
            if isinstance(value, int | float):
                parts.append(f"{name}={value}".encode())
            is_helper = inspect.isfunction(value) and value in primitives.helpers
            if (is_helper or (inspect.isclass(value) and issubclass(value, tuple))) and (
                inspect.getmodule(value) not in modules
            ):
                modules.append(inspect.getmodule(value))
    return zlib.crc32(b"".join(parts))


def _primitive(function: Callable[..., Any], result: Any, *arguments: Any) -> Callable[..., Any]:
    """Emit a primitive's instructions in place, which compiles far sooner than a function would."""
    type_callable(function)(lambda _: wraps(function)(lambda *given: result))
    return lower_builtin(function, *arguments)


@_primitive(primitives.unsigned, types.uint64, types.Integer)
@_primitive(primitives.signed, types.int64, types.Integer)
def _convert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.cast(builder, arguments[0], signature.args[0], signature.return_type)


@_primitive(primitives.below, types.int64, types.Integer, types.Integer)
def _below(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    key, count = (context.cast(builder, *pair, types.int64) for pair in zip(arguments, signature.args, strict=True))
    wide, word = ir.IntType(128), ir.IntType(64)
    product = builder.mul(builder.zext(builder.shl(key, word(1)), wide), builder.zext(count, wide))
    return builder.trunc(builder.lshr(product, wide(64)), word)


@_primitive(primitives.prefetch, types.void, types.Array, types.Integer)
def _prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    address = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3)
    instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    read, to_second_level, data_cache = map(cgutils.int32_t, (0, 2, 1))
    builder.call(instruction, [address, read, to_second_level, data_cache])
    return context.get_dummy_value()


@_primitive(primitives.seldom, types.boolean, types.Boolean)
def _seldom(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(cgutils.bool_t, [cgutils.bool_t] * 2)
    expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
    return builder.call(expect, [arguments[0], cgutils.false_bit])

"""Compile kernels to object code, with numba. Only the build imports this module."""

from collections.abc import Callable, Iterator
from functools import wraps
from itertools import count
from types import NoneType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, register_jitable, type_callable
from numba.np.arrayobj import populate_array

from . import packing, primitives
from .signature import Declared, result_of

# Kernels allocate nothing, so they can go without reference counts, which would dominate their inner loops.
OPTIONS: Any = {"_nrt": False, "error_model": "numpy"}
SCALARS = {NoneType: types.none, bool: types.boolean, int: types.int64, float: types.float64}
WORDS = types.CPointer(types.int64)

_registered: set[Callable[..., Any]] = set()


def compile_kernel(function: Callable[..., Any], variant: Declared) -> Any:
    """A C function that takes the words of `packing.pack`, and returns the kernel's result."""
    for callee, inlined in {**primitives.helpers, function: True}.items():
        if callee not in _registered:
            register_jitable(forceinline=inlined, no_cfunc_wrapper=True, **OPTIONS)(callee)
            _registered.add(callee)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _read(context, builder, arguments[0], variant, count())

    unpack: Any = intrinsic(lambda _, words: (_type(variant)(words), emit))
    return numba.cfunc(SCALARS[result_of(function)](WORDS), **OPTIONS)(lambda words: function(*unpack(words)))


def compile_packer() -> Any:
    return numba.cfunc(types.boolean(types.int64, WORDS, WORDS), **OPTIONS)(packing.pack)


def object_code(entry: Any, symbol: str, triple: str) -> tuple[bytes, set[str]]:
    """An object file that exports only this C function, and the names of what it imports.

    The code is for a generic processor. Nothing allows LLVM to reorder or fuse floating-point operations, so that
    they round alike on every platform.
    """
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(triple).create_target_machine("generic", opt=3, reloc="pic", codemodel="default")
    module = llvm.parse_assembly(entry.inspect_llvm())
    module.triple, module.data_layout = triple, str(machine.target_data)
    for value in [*module.functions, *module.global_variables]:
        if value.name == entry.native_name:
            value.name = symbol
        elif not value.is_declaration:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    imports = {value.name for value in [*module.functions, *module.global_variables] if value.is_declaration}
    return machine.emit_object(module), {name for name in imports if not name.startswith("llvm.")}


def _type(declared: Declared) -> Any:
    if declared.kind is np.ndarray:
        return numba.typeof(np.empty((1,) * declared.ndim, declared.dtype))
    return SCALARS.get(declared.kind) or types.BaseTuple.from_types(list(map(_type, declared.fields)), declared.kind)


def _read(context: Any, builder: Any, words: Any, declared: Declared, rows: Iterator[int]) -> Any:
    """Emit the instructions that rebuild an argument from its words."""
    kind, first = _type(declared), packing.WIDTH * next(rows)
    if declared.fields:
        parts = [_read(context, builder, words, part, rows) for part in declared.fields]
        return context.make_tuple(builder, kind, parts)
    value, *shape = (builder.load(cgutils.gep(builder, words, first + index)) for index in range(1 + declared.ndim))
    if declared.kind is np.ndarray:
        array, strides = context.make_array(kind)(context, builder), [cgutils.intp_t(np.dtype(declared.dtype).itemsize)]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        populate_array(array, builder.inttoptr(value, array.data.type), shape, strides, strides[-1], None)
        return array._getvalue()
    if declared.kind is float:
        return builder.bitcast(value, ir.DoubleType())
    return context.get_dummy_value() if declared.kind is NoneType else context.cast(builder, value, types.int64, kind)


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


@_primitive(primitives.bit_count, types.int64, types.int64)
def _bit_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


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


@_primitive(packing.peek, types.int64, types.int64)
def _peek(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(builder.inttoptr(arguments[0], cgutils.intp_t.as_pointer()))


@_primitive(packing.convert, types.int64, types.int64, types.int64)
def _call_python(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(cgutils.intp_t, [cgutils.intp_t])
    return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), arguments[1:])

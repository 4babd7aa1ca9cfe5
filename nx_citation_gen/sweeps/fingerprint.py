"""A checksum of what a function or an object does, which is the same in every process.

Released code counts by name and version. Other code counts by its instructions, not its lines, and by every value
that it can reach: defaults, closures, globals, attributes and imports.

Users' files hold these checksums, so those of our own models, detectors and baselines must stay the same in every
release.
"""

import copyreg
import dis
import json
import os
import random
import sys
from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property, partial, reduce
from hashlib import sha256
from importlib import import_module, util
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

from ..model.base import Model
from .libraries import PACKAGE, is_built_in, release_of

PLAIN = {type(None), type(...), bool, int, float, complex, str, bytes}
# With these, the text of a function does not tell what it uses.
DYNAMIC = {"eval", "exec", "globals", "__import__", "import_module"}
# Their state differs in each process, and a sweep seeds them.
GLOBAL_GENERATORS = (getattr(random.random, "__self__", None), getattr(np.random.shuffle, "__self__", None))
# Stored checksums know these public names by the modules that they had when the file format was fixed.
STORED_MODULE = {
    name: f"{PACKAGE}.{module}"
    for module, names in {
        "core.model": ["Model", "load_model"],
        "evaluate.baselines": ["degree_corrected_sbm", "matched_lfr", "matched_sbm"],
        "evaluate.sweeping.trial": ["directed_sbm"],
        "graph.ground_truth": ["as_lfr", "as_sbm", "mixing", "partition"],
    }.items()
    for name in names
}


def fingerprint(value: Any) -> str | None:
    """Twelve hexadecimal digits, or None if the value holds something that cannot be compared, such as a lock."""
    try:
        return _digest(_describe(value, {}))[:12]
    except Exception:  # users' objects can refuse in any way
        return None


def given_parameters(model: Model) -> dict[str, str]:
    """Those that differ from their defaults, as JSON. A later release may have more, at their defaults."""
    saved = json.loads(model.to_json())["parameters"]
    given = (item.name for item in fields(model) if item.name in saved and getattr(model, item.name) != item.default)
    return {name: json.dumps(saved[name]) for name in given}


def _digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()


def _describe(value: Any, seen: dict[int, tuple[str, Any]]) -> str:
    if type(value) in PLAIN:
        return repr(value)
    if id(value) not in seen:
        # Holding the value keeps its id from being used again.
        seen[id(value)] = f"cycle to {getattr(value, '__name__', '') if callable(value) else ''}", value
        parts = [_describe(part, seen) for part in _parts(value)]
        ordered = sorted(parts) if type(value) in (set, frozenset) else parts
        seen[id(value)] = _digest(f"{type(value).__name__}({','.join(ordered)})"), value
    return seen[id(value)][0]


def _parts(value: Any) -> Any:
    """The values that make up this one."""
    if type(value) in (tuple, list, set, frozenset):
        return value
    if type(value) in (dict, MappingProxyType):
        return [part for item in value.items() for part in item]
    if type(value) is np.ndarray:
        content = value.tolist() if value.dtype.hasobject else sha256(value.tobytes()).digest()
        return str(value.dtype), value.shape, content
    if any(value is generator for generator in GLOBAL_GENERATORS):
        return ()
    if name := _released_name(value):
        return name
    match value:
        case Model() if is_built_in(value):
            return sorted(given_parameters(value).items())
        case ModuleType() if not str(getattr(value, "__file__", None) or ".py").endswith(".py"):
            raise TypeError("a compiled module of no release")
        case ModuleType():
            return _members(value)
        case type():
            return value.__name__, value.__bases__, _members(value)
        case FunctionType():
            return _function_parts(value)
        case CodeType():
            arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
            return arguments, value.co_code, value.co_consts, value.co_names, value.co_exceptiontable
        case MethodType():
            return value.__func__, value.__self__
        case partial():
            return type(value), value.func, value.args, sorted(value.keywords.items())
        case property():
            return value.fget, value.fset
        case cached_property():
            return [value.func]
        case staticmethod() | classmethod():
            return [value.__func__]
        case _ if type(value).__module__.partition(".")[0] in ("functools", "numba") and hasattr(value, "__wrapped__"):
            return type(value), value.__wrapped__  # cached or compiled, it does the same
    return _pickled_parts(value)


def _released_name(value: Any) -> tuple[str, ...] | None:
    """For a library's module, or what can be imported from it."""
    if isinstance(value, ModuleType):
        return (value.__name__, release) if (release := release_of(value.__name__)) else None
    if not callable(value):
        return None
    module = getattr(value, "__module__", None) or type(value).__module__
    name = getattr(value, "__qualname__", None) or getattr(value, "__name__", None)
    if not (isinstance(name, str) and (release := release_of(module))):
        return None
    imported = reduce(lambda owner, part: getattr(owner, part, None), name.split("."), sys.modules.get(module))
    is_compiled_class = isinstance(value, type) and module == "builtins"  # such as that of functions
    stored_module = STORED_MODULE.get(name, module) if release == PACKAGE else module
    return (stored_module, name, release) if imported is value or is_compiled_class else None


def _members(owner: Any) -> list[tuple[str, Any]]:
    """Python's own bookkeeping is left out; special methods are not."""
    members = ((name, value) for name, value in vars(owner).items() if name != "_abc_impl")
    return sorted(item for item in members if not _is_special(item[0]) or callable(item[1]))


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _function_parts(function: FunctionType) -> Any:
    closure: dict[str, Any] = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if cell != CellType():  # not empty
            closure[name] = cell.cell_contents
    home = function.__globals__.get("__name__")
    if release := release_of(home):  # a library made it, as decorators do
        return home, release, function.__qualname__, closure, getattr(function, "__wrapped__", function.__defaults__)
    used = list(_values_used(function.__code__, function.__globals__, closure))
    return function.__code__, function.__defaults__, function.__kwdefaults__, vars(function), used


def _values_used(code: CodeType, outer: dict[str, Any], closure: dict[str, Any]) -> Iterator[Any]:
    """What the code, and that nested in it, takes from outside. Of a user's module, only the attributes it names."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for index, step in enumerate(steps):
        scope = outer if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") else closure if "DEREF" in step.opname else None
        is_call_by_text = scope is outer or step.argval == "import_module"
        if is_call_by_text and step.argval in DYNAMIC:
            raise TypeError(f"{step.argval} can reach anything")
        if step.opname == "IMPORT_NAME":
            name = util.resolve_name("." * steps[index - 2].argval + step.argval, outer.get("__package__"))
            yield release_of(name) or _imported(name, steps[index - 1].argval)
        elif scope and step.argval in scope and not _is_special(step.argval):
            value = scope[step.argval]
            for following in steps[index + 1 :]:
                is_own = isinstance(value, ModuleType) and not release_of(value.__name__)
                if not (is_own and following.opname in ("LOAD_ATTR", "LOAD_METHOD")):
                    break
                value = getattr(value, following.argval, None)
            yield step.argval, None if value is os.environ else value
    if {"environ", "getenv"} & {*code.co_names}:
        yield [os.environ.get(name) for name in code.co_consts if isinstance(name, str)]
    if "argv" in code.co_names:
        yield sys.argv
    for nested in code.co_consts:
        if isinstance(nested, CodeType):
            yield from _values_used(nested, outer, closure)


def _imported(name: str, members: tuple[str, ...] | None) -> Any:
    try:
        module = __import__(name, fromlist=members or ())
    except ImportError:
        return None
    return [getattr(module, member, None) for member in members] if members else import_module(name)


def _pickled_parts(value: Any) -> Any:
    """Any other object says how to rebuild it, or raises."""
    recipe = copyreg.dispatch_table.get(type(value), lambda value: value.__reduce_ex__(4))(value)
    if isinstance(recipe, str):  # by its name alone
        if isinstance(value, BuiltinFunctionType) or not release_of(getattr(value, "__module__", "builtins")):
            raise TypeError("code that is neither released nor readable")
        return type(value), recipe
    make, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
    if isinstance(value, set | frozenset):
        arguments = (set(value),)
    if type(state) is dict and release_of(type(value).__module__):  # NetworkX's graphs keep the views asked of them
        state = {name: item for name, item in state.items() if not _is_cache(type(value), name)}
    return type(value), make, arguments, state, list(items or ()), list(pairs or ())


def _is_cache(kind: type, name: Any) -> bool:
    return name == "__networkx_cache__" or isinstance(getattr(kind, str(name), None), cached_property)

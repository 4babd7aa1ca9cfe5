"""A checksum of a generator or a detector, which is the same in every process.

The user's own function counts by its code and by the values that it refers to. A library's counts by its name alone:
replaying a row shows whether it has changed.
"""

import copyreg
import dis
import json
import os
import random
import sys
from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property, partial
from hashlib import sha256
from importlib import import_module, util
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import networkx as nx
import numpy as np

from ..basics.own_code import is_own, is_own_file
from ..graph.citation_graph import CitationGraph
from ..model.base import Model
from ..model.fitting.result import Fit

PACKAGE, DIGITS = __name__.partition(".")[0], 16
PLAIN = {type(None), type(...), bool, int, float, complex, str, bytes}
DYNAMIC = {"eval", "exec", "globals", "__import__", "import_module"}  # with these, code does not show what it uses
SEEDED_BY_SWEEP = (getattr(random.random, "__self__", None), getattr(np.random.shuffle, "__self__", None), os.environ)


def fingerprint(value: Any) -> str | None:
    """None if the value holds something that cannot be compared, such as a lock."""
    seen: dict[int, tuple[str, Any]] = {}  # holding each value keeps its id from being used again

    def describe(value: Any) -> str:
        if type(value) in PLAIN:
            return repr(value)
        if id(value) not in seen:
            seen[id(value)] = f"cycle to {getattr(value, '__name__', '') if callable(value) else ''}", value
            parts = [describe(part) for part in _parts(value)]
            seen[id(value)] = digest(value, sorted(parts) if isinstance(value, set | frozenset) else parts), value
        return seen[id(value)][0]

    try:
        return describe([value])[:DIGITS]
    except Exception:  # users' objects can refuse in any way
        return None


def digest(value: Any, parts: list[str]) -> str:
    return sha256(f"{type(value).__name__}({','.join(parts)})".encode(errors="backslashreplace")).hexdigest()


def is_built_in(value: Any) -> bool:
    return isinstance(value, Model) and type(value).__module__.startswith(f"{PACKAGE}.")


def given_parameters(model: Model) -> dict[str, str]:
    """Those that differ from their defaults, as JSON. A later release may have more, at their defaults."""
    saved = json.loads(model.to_json())["parameters"]
    given = (item.name for item in fields(model) if item.name in saved and getattr(model, item.name) != item.default)
    return {name: json.dumps(saved[name]) for name in given}


def _parts(value: Any) -> Any:
    """The values that make up this one."""
    match value:
        case _ if type(value) in (tuple, list, set, frozenset):
            return value
        case _ if type(value) in (dict, MappingProxyType):
            return list(value.items())
        case _ if any(value is other for other in SEEDED_BY_SWEEP):
            return ()
        case np.ndarray() if not value.dtype.hasobject:
            return str(value.dtype), value.shape, sha256(value.tobytes()).digest()
        case Model() if is_built_in(value):
            return sorted(given_parameters(value).items())
        case Fit():
            return value.model, value.graph
        case CitationGraph():
            return value.indptr, value.indices, value.truth, value.ids, value.node_data, value.edge_data
        case nx.Graph():  # without the views that it keeps
            return value.graph, value._node, value._adj
        case ModuleType():
            return _members(value) if is_own(value) else [value.__name__]
        case type() if _is_users(value.__module__):
            return value.__name__, value.__bases__, _members(value)
        case FunctionType() if _is_users(value.__globals__.get("__name__")):
            used = list(_values_used(value.__code__, value.__globals__))
            return value.__code__, value.__defaults__, value.__kwdefaults__, vars(value), _closure(value), used
        case type() | FunctionType() if "<locals>" not in value.__qualname__ and not _is_users(value.__module__):
            return PACKAGE if value.__module__.startswith(PACKAGE) else value.__module__, value.__qualname__
        case FunctionType():  # a library made it, as decorators do
            return value.__qualname__, _closure(value), getattr(value, "__wrapped__", value.__defaults__)
        case CodeType():
            return value.co_argcount, value.co_varnames, value.co_code, value.co_consts, value.co_names
        case partial():
            return value.func, value.args, sorted(value.keywords.items())
        case MethodType():
            return value.__func__, value.__self__
        case property() | cached_property() | staticmethod() | classmethod():
            return [getattr(value, name, None) for name in ("fget", "func", "__func__")]
        case type():
            return [value.__qualname__]
        case _ if callable(value) and not _is_users(type(value).__module__) and hasattr(value, "__wrapped__"):
            return [value.__wrapped__]  # cached or compiled, it does the same
    recipe = copyreg.dispatch_table.get(type(value), lambda value: value.__reduce_ex__(4))(value)
    return [recipe] if isinstance(recipe, str) else [list(x) if isinstance(x, Iterator) else x for x in recipe]


def _is_users(name: str | None) -> bool:
    return name == "__main__" or name not in sys.modules or is_own(sys.modules[name])


def _members(owner: Any) -> list[tuple[str, Any]]:
    """Python's own bookkeeping is left out; special methods are not."""
    members = vars(owner).items()
    return sorted(item for item in members if callable(item[1]) or not item[0].startswith(("__", "_abc_")))


def _closure(function: FunctionType) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]


def _values_used(code: CodeType, outer: dict[str, Any]) -> Iterator[Any]:
    """The globals, imports and environment variables of the code, and of that nested in it."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    names = dict.fromkeys(step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    if DYNAMIC & names.keys() or "import_module" in code.co_names:
        raise TypeError("this code can reach anything")
    values = [outer.get(name) for name in names if not name.startswith("__")]
    for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            name = util.resolve_name("." * level.argval + step.argval, outer.get("__package__"))
            if (spec := util.find_spec(name.partition(".")[0])) and is_own_file(spec.origin):
                __import__(name, fromlist=members.argval)
                values.append(import_module(name))
    for value in values:  # of the user's module, only what the code names
        yield [getattr(value, name, None) for name in code.co_names] if is_own(value) else value
    if {"environ", "getenv"} & {*code.co_names}:
        yield [os.environ.get(name) for name in code.co_consts if isinstance(name, str)]
    if "argv" in code.co_names:
        yield sys.argv
    for nested in code.co_consts:
        if isinstance(nested, CodeType):
            yield from _values_used(nested, outer)

"""Find a kernel's machine code in the built library.

Each symbol's name holds a checksum of all the source that went into it. So a stale library lacks the symbol.
"""

import ctypes
import hashlib
import linecache
import struct
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .platforms import FILE_NAMES
from .primitives import helpers
from .signature import Declared

FOLDER = Path(__file__).with_name("built")
PACKAGE = "nx_citation_gen"
COMMAND = f"python -m {PACKAGE}.native.build"


def load(symbol: str, prototype: Any) -> Any:
    """The function of this name, to be called as the ctypes prototype says."""
    try:
        return prototype((symbol, _library()))
    except AttributeError:
        raise _unusable(f"are out of date: the source of `{symbol.rpartition('_')[0]}` has changed") from None


def symbols_of(function: Callable[..., Any], variants: list[Declared]) -> list[str]:
    """The name of each variant in the library. It is the same for every version of Python."""
    source = "\n".join([_compiler_checksum(), *_ingredients(function, set())])
    # The source only names the types, whose definitions matter too.
    types = (
        [(part.name, part.kind.__name__, part.dtype and part.dtype.str, part.ndim) for part in v.walk()]
        for v in variants
    )
    return [f"{function.__name__}_{_checksum(f'{source}{each}')}" for each in types]


def _ingredients(function: Any, seen: set[Any]) -> Iterator[str]:
    """The source of a function, and of the helpers and constants that it uses."""
    seen.add(function)
    yield f"{_source(function.__code__)}{function.__defaults__}"
    names, modules = sorted(_names(function.__code__)), [sys.modules[function.__module__]]
    for module in modules:
        for name in names:
            value = vars(module).get(name)
            if isinstance(value, int | float | tuple | np.generic):
                yield f"{name}={value}"
            elif isinstance(value, np.ndarray):
                yield f"{name}={value.dtype.str}{value.tolist()}"
            elif isinstance(value, type) and hasattr(value, "_fields"):
                yield f"{name}={value._fields}{value._field_defaults}"  # type: ignore[attr-defined]
            elif isinstance(value, FunctionType | BuiltinFunctionType):
                yield f"{name}={value.__name__}"
                if value in helpers and value not in seen:
                    yield from _ingredients(value, seen)
            elif isinstance(value, ModuleType) and value.__name__.startswith(PACKAGE) and value not in modules:
                modules.append(value)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _source(code: CodeType) -> str:
    """The lines of a top-level function. `inspect.getsource` would take milliseconds to find where it ends."""
    lines, first = linecache.getlines(code.co_filename), code.co_firstlineno - 1
    last = max(line or 0 for _, _, line in code.co_lines())
    while last < len(lines) and lines[last][0].isspace():
        last += 1
    return "".join(lines[first:last]).rstrip()


@cache
def _compiler_checksum() -> str:
    return _checksum(
        "".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("compiler.py", "packing.py"))
    )


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _library() -> ctypes.CDLL:
    path = FOLDER / FILE_NAMES.get(sys.platform, "")
    if not path.is_file():
        raise _unusable("have not been built")
    try:
        _check_whole(path)
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise _unusable(f"cannot be loaded ({error})") from None


def _check_whole(path: Path) -> None:
    """Linux would map a truncated library and then crash. The other systems refuse one themselves."""
    with path.open("rb") as file:
        header = file.read(64).ljust(64, b"\0")
    sections, size, count = struct.unpack_from("<Q10xHH", header, 40)  # the table of sections ends an ELF file
    if header.startswith(b"\x7fELF") and path.stat().st_size < sections + size * count:
        raise OSError("the file is truncated")


def _unusable(reason: str) -> ImportError:
    return ImportError(
        f"the kernels in {FOLDER} {reason}. Install nx-citation-gen again, or in a clone run: {COMMAND}",
        name=__package__,
    )

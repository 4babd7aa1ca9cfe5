"""What a kernel's annotations say about its arguments, and the check that a call agrees with them."""

import numbers
import reprlib
import typing
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple

import numpy as np

MOST_DIMENSIONS = 3
# The kinds of number, and what may be given for each.
NUMBERS: dict[type, Any] = {bool: (bool, np.bool_), int: numbers.Integral, float: numbers.Real}


class Declared(NamedTuple):
    """An argument, or a field of one."""

    name: str
    kind: type  # bool, int, float, NoneType, np.ndarray or a class of tuples
    dtype: np.dtype | None = None
    ndim: int = 0
    fields: tuple["Declared", ...] = ()

    def __str__(self) -> str:
        if self.kind is np.ndarray:
            return f"a contiguous {self.ndim}-dimensional array of {self.dtype}"
        return "None" if self.kind is NoneType else self.kind.__name__

    def walk(self) -> Iterator["Declared"]:
        """Itself, and then all that it holds. Arguments reach the machine code in this order."""
        yield self
        for field in self.fields:
            yield from field.walk()


def variants_of(function: Callable[..., Any]) -> list[Declared]:
    """The tuple of a kernel's arguments, once for each way to choose from their unions."""
    code, annotations = function.__code__, _annotations(function)
    choices = []
    for name in code.co_varnames[: code.co_argcount]:
        annotation = annotations.get(name)
        options = typing.get_args(annotation) if typing.get_origin(annotation) in (typing.Union, UnionType) else ()
        declared = [_declared(name, option) for option in options or [annotation]]
        choices.append(sorted(declared, key=lambda option: option.kind is not NoneType))  # the plain case first
    return [Declared("", tuple, fields=arguments) for arguments in product(*choices)]


def result_of(function: Callable[..., Any]) -> type:
    result = _annotations(function).get("return")
    if result not in (NoneType, *NUMBERS):
        raise TypeError(f"the kernel {function.__name__} must be annotated to return None, bool, int or float")
    return result


def conformed(variants: list[Declared], arguments: tuple[Any, ...], kernel: str) -> tuple[Any, ...]:
    """The arguments with exactly their declared types, such as `int` for `np.int32`. No array is copied."""
    if len(arguments) != len(variants[0].fields):
        raise TypeError(f"the kernel {kernel} takes {len(variants[0].fields)} arguments; got {len(arguments)}")
    options = zip(*(variant.fields for variant in variants), strict=True)
    return tuple(_conformed(*pair, f"the kernel {kernel} needs ") for pair in zip(options, arguments, strict=True))


def _conformed(options: tuple[Declared, ...], value: Any, prefix: str) -> Any:
    for name, kind, dtype, ndim, fields in options:
        if not isinstance(value, NUMBERS.get(kind, kind)):
            continue
        if fields:
            pairs = zip(fields, value, strict=True)
            return kind(*(_conformed((field,), part, f"{prefix}{name}.") for field, part in pairs))
        if kind is not np.ndarray:
            return None if value is None else kind(value)
        if value.dtype == dtype and value.ndim == ndim and value.flags.c_contiguous and value.flags.aligned:
            return np.asarray(value).view(dtype)
    wanted = " or ".join(dict.fromkeys(map(str, options)))
    raise TypeError(f"{prefix}{options[0].name} to be {wanted}; got {_described(value)}")


def _described(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return reprlib.repr(value)
    layout = "an unaligned" if not value.flags.aligned else "a" if value.flags.c_contiguous else "a strided"
    return f"{layout} {value.ndim}-dimensional array of {value.dtype}"


@cache
def _declared(name: str, annotation: Any) -> Declared:
    if annotation in (NoneType, *NUMBERS):
        return Declared(name, annotation)
    if typing.get_origin(annotation) is Annotated and 1 <= annotation.__metadata__[1] <= MOST_DIMENSIONS:
        dtype, ndim = annotation.__metadata__
        return Declared(name, np.ndarray, np.dtype(dtype), ndim)
    if hasattr(annotation, "_fields"):
        hints = _annotations(annotation)
        return Declared(name, annotation, fields=tuple(_declared(field, hints[field]) for field in annotation._fields))
    raise TypeError(
        f"`{name}` reaches a kernel, so its annotation must be bool, int, float, an array type from native/types.py "
        f"or a named tuple of those; got {annotation}"
    )


def _annotations(owner: Any) -> dict[str, Any]:
    return typing.get_type_hints(owner, include_extras=True)

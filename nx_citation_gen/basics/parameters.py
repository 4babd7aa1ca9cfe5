"""Checks that turn users' values into plain, hashable parameters."""

import math
import numbers
import reprlib
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import ParameterError

Array: TypeAlias = NDArray[Any]
PerCommunity: TypeAlias = float | Sequence[float] | Array
Rule: TypeAlias = tuple[str, Callable[[Any], Any]]

MAX_NODES = 2**31 - 1
MAX_COMMUNITIES = 10**7

# NaN fails every comparison, so every rule refuses it.
SHARE: Rule = ("between 0 and 1", lambda x: (x >= 0) & (x <= 1))
POSITIVE: Rule = ("positive", lambda x: x > 0)
COUNT: Rule = (f"a whole number from 1 to {MAX_NODES}", lambda x: (x >= 1) & (x <= MAX_NODES) & (np.floor(x) == x))


def up_to(limit: float) -> Rule:
    return f"between 0 and {limit:g}", lambda x: (x >= 0) & (x <= limit)


def refuse(name: str, rule: str, value: Any) -> NoReturn:
    shown = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    raise ParameterError(f"{name} must be {rule}; got {reprlib.repr(shown)}") from None


def whole_number(name: str, value: Any, low: int = 0, high: int = MAX_NODES) -> int:
    """An integer in a range. Whole floats such as 1e6 count."""
    if not (_is_number(value) and low <= value <= high and value == math.floor(value)):
        refuse(name, f"a whole number from {low} to {high}", value)
    return int(value)


def number(name: str, value: Any, rule: Rule) -> float:
    if not _is_number(value):
        refuse(name, "a number", value)
    if not rule[1](value):
        refuse(name, rule[0], value)
    return float(value)


def numbers_of(name: str, values: Any, rule: Rule) -> Array:
    """A flat sequence of numbers that all keep the rule, as floats."""
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.empty(())
    if array.ndim != 1 or array.dtype.kind not in "iuf" or isinstance(values, Mapping):
        refuse(name, "a number or a flat sequence of numbers", values)
    for index in np.flatnonzero(~rule[1](array))[:1]:
        refuse(f"{name}[{index}]", rule[0], array[index])
    return array.astype(float)


def per_community(name: str, value: Any, count: int, rule: Rule, kind: type = float) -> Any:
    """One number for all communities, or a tuple with one for each."""
    if _is_number(value):
        return kind(number(name, value, rule))
    values = numbers_of(name, value, rule)
    if len(values) != count:
        raise ParameterError(f"{name} must be one number or one per community ({count}); got {len(values)} values")
    return tuple(values.astype(kind).tolist())


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        refuse(name, "one of " + ", ".join(map(repr, choices)), value)
    return value


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)

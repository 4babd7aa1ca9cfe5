"""What kernels are written with. Each has a plain meaning here, and `compiler` gives some a faster one."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

helpers: dict[Callable[..., Any], bool] = {}  # and whether each is inlined


def helper(function: Function) -> Function:
    """Mark a function that kernels call. It is inlined into them when they are compiled."""
    helpers[function] = True
    return function


def rare_helper(function: Function) -> Function:
    """Mark a function that kernels seldom call. It is not inlined, which keeps their loops tight."""
    helpers[function] = False
    return function


@helper
def bisect(values: Any, value: float, low: int, high: int) -> int:
    """The first place from `low` to `high` whose item is not below the value."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if values[middle] < value else (low, middle)
    return low


def unsigned(value: int) -> int:
    """Compiled, the value as uint64; as an index it skips the check for negatives."""
    return value


def signed(value: int) -> int:
    """Compiled, the value as int64."""
    return value


def below(key: int, count: int) -> int:
    """Scale a key of 63 random bits to a uniform integer below `count`."""
    return key * count >> 63


def bit_count(bits: int) -> int:
    """How many bits are set in an integer that is not negative."""
    return bits.bit_count()


def prefetch(array: Any, index: int) -> None:
    """Compiled, start loading `array[index]` into the cache. Any index is safe."""


def seldom(condition: bool) -> bool:
    """The condition. Compiled, the code that it guards is kept out of the way of the rest."""
    return condition

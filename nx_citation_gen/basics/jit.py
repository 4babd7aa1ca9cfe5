"""Run a kernel as plain Python for small jobs, and compiled by numba for large ones.

Loading numba takes longer than making a small graph, so kernels are interpreted until the process has
spent about that long on them. Both ways run one source and give the same numbers.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Work is counted in references drawn, or steps of like cost: about 3 microseconds each, interpreted.
INTERPRETED_WORK = 150_000
# A compiled call ignores Ctrl-C, so none gets more work than this.
CHUNK_WORK = 1 << 18

helpers: dict[Callable[..., Any], bool] = {}  # and whether each is inlined
_compiling = Lock()


def helper(function: Function) -> Function:
    """Mark a function that kernels call. It is inlined into them when they are compiled."""
    helpers[function] = True
    return function


def rare_helper(function: Function) -> Function:
    """Mark a function that kernels seldom call. It is not inlined, which keeps their loops tight."""
    helpers[function] = False
    return function


def unsigned(value: int) -> int:
    """Compiled, the value as uint64; as an index it skips the check for negatives."""
    return value


def signed(value: int) -> int:
    """Compiled, the value as int64."""
    return value


def below(key: int, count: int) -> int:
    """Scale a key of 63 random bits to a uniform integer below `count`."""
    return key * count >> 63


def prefetch(array: Any, index: int) -> None:
    """Compiled, start loading `array[index]` into the cache. Any index is safe."""


class Kernel:
    """A function of numbers, arrays and named tuples of them. It allocates nothing."""

    allowance: float = INTERPRETED_WORK

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any, work: float) -> Any:
        function, arguments = self._prepare(arguments, work)
        return function(*arguments)

    def over(self, start: int, stop: int, *arguments: Any, work: float) -> bool:
        """Call `function(low, high, *arguments)` on chunks of a range. False if a chunk returns False."""
        function, arguments = self._prepare(arguments, work)
        step = max(1, int((stop - start) * CHUNK_WORK / max(work, 1)))
        chunks = range(start, stop, step)
        return all(function(low, min(low + step, stop), *arguments) is not False for low in chunks)

    def _prepare(self, arguments: tuple[Any, ...], work: float) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        Kernel.allowance -= work
        if Kernel.allowance >= 0:
            return self.function, tuple(map(_as_python, arguments))
        with _compiling:
            if self.compiled is None:
                from .compiler import compile_kernel

                self.compiled = compile_kernel(self.function)
        return self.compiled, arguments


def _as_python(argument: Any) -> Any:
    """Memory views yield Python numbers, which are faster than NumPy's scalars and cannot overflow."""
    if isinstance(argument, np.ndarray):
        return argument.data
    if hasattr(argument, "_fields"):
        return type(argument)(*map(_as_python, argument))
    return argument

"""Run a kernel as plain Python for small jobs, and compiled by numba for large ones.

Loading numba takes longer than making a small graph, so kernels are interpreted until the process has
spent about that long on them. Both ways run one source and give the same numbers.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np

# Work is counted in references drawn, or steps of like cost: some microseconds each, interpreted.
INTERPRETED_WORK = 150_000
# A compiled call ignores Ctrl-C, so none gets more work than this.
CHUNK_WORK = 1 << 18

_compiling = Lock()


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
        for low in range(start, stop, step):  # noqa: SIM110, as tiny graphs would notice a generator
            if function(low, min(low + step, stop), *arguments) is False:
                return False
        return True

    def _prepare(self, arguments: tuple[Any, ...], work: float) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        Kernel.allowance -= work
        if Kernel.allowance < 0 and self.compiled is None:
            with _compiling:
                from .compiler import compile_kernel

                self.compiled = self.compiled or compile_kernel(self.function)
        if Kernel.allowance >= 0 or self.compiled is None or self.compiled is self.function:  # NUMBA_DISABLE_JIT
            return self.function, tuple(map(_as_python, arguments))
        return self.compiled, arguments


def _as_python(argument: Any) -> Any:
    """Memory views yield Python numbers, which are faster than NumPy's scalars and cannot overflow."""
    if isinstance(argument, np.ndarray):
        return argument.data
    if hasattr(argument, "_fields"):
        return type(argument)(*map(_as_python, argument))
    return argument

"""Kernels: loops that are written in Python, and compiled to machine code when the package is built."""

import ctypes
from collections.abc import Callable
from functools import cache, cached_property
from types import NoneType
from typing import Any, NamedTuple

from .library import load, symbols_of
from .packing import ROWS, WIDTH, layout_of, pack
from .signature import Declared, conformed, result_of, variants_of

# Work is counted in references drawn, or steps of like cost. Machine code ignores Ctrl-C, so no call gets more.
CHUNK_WORK = 1 << 18

RESULTS = {NoneType: None, bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}


class Built(NamedTuple):
    """One variant of a kernel, ready to be called."""

    layout: Any
    words: Any  # the type of array that holds its packed arguments
    run: Callable[[Any], Any]


class Kernel:
    """A top-level function whose arguments are annotated as `native.types` says. It runs without the GIL.

    It allocates nothing and raises nothing, and calls only helpers, primitives and `math`.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __call__(self, *arguments: Any) -> Any:
        run, words = self._prepare(arguments)
        return run(words)

    def over(self, start: int, stop: int, *arguments: Any, work: float) -> bool:
        """Call `function(low, high, *arguments)` on chunks of a range. False if a chunk returns False."""
        # The words hold only addresses, so the arguments must stay alive until the last chunk is done.
        run, words = self._prepare((start, stop, *arguments))
        if work <= CHUNK_WORK:
            return start >= stop or run(words) is not False
        step = max(1, int((stop - start) * CHUNK_WORK / work))
        for low in range(start, stop, step):
            words[WIDTH], words[2 * WIDTH] = low, min(low + step, stop)
            if run(words) is False:
                return False
        return True

    @cached_property
    def variants(self) -> list[Declared]:
        return variants_of(self.function)

    @cached_property
    def symbols(self) -> list[str]:
        return symbols_of(self.function, self.variants)

    @cached_property
    def _built(self) -> list[Built]:
        prototype = ctypes.CFUNCTYPE(RESULTS[result_of(self.function)], ctypes.c_void_p)
        layouts = map(layout_of, self.variants)
        return [
            Built(layout, ctypes.c_int64 * (WIDTH * layout[ROWS]), load(symbol, prototype))
            for layout, symbol in zip(layouts, self.symbols, strict=True)
        ]

    def _prepare(self, arguments: tuple[Any, ...]) -> tuple[Callable[[Any], Any], Any]:
        """The variant that takes these arguments, and their words."""
        packer = _packer()
        for _ in range(2):
            for layout, blank, run in self._built:
                if packer(arguments, layout, words := blank()):
                    return run, words
            arguments = conformed(self.variants, arguments, self.function.__name__)
        raise ImportError("the kernels cannot read the objects of this version of Python or NumPy; please report this")


def packer_symbol() -> str:
    return symbols_of(pack, [Declared("", tuple)])[0]


@cache
def _packer() -> Callable[..., bool]:
    keeping_the_gil = ctypes.PYFUNCTYPE(ctypes.c_bool, ctypes.py_object, ctypes.c_void_p, ctypes.c_void_p)
    return load(packer_symbol(), keeping_the_gil)

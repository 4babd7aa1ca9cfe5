"""Run kernels as the Python that they are, which checks every index, write and division."""

import linecache
import sys
from contextlib import contextmanager
from unittest import mock

import numpy as np

from nx_citation_gen.native.kernel import Kernel
from nx_citation_gen.native.signature import conformed


class Checked:
    """An array that also refuses a negative index, unless it is written out, as in `sums[-1]`.

    Its items are Python's numbers, and must fit when they are stored.
    """

    __slots__ = ("items", "shape")

    def __init__(self, items):
        self.items, self.shape = items, items.shape

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        return iter(self.items)

    def __getitem__(self, index):
        if type(index) is int and index >= 0:
            return self.items[index]
        found = self.items[self._checked(index)]
        return Checked(found) if type(index) is slice else found

    def __setitem__(self, index, value):
        self.items[index if type(index) is int and index >= 0 else self._checked(index)] = value

    @staticmethod
    def _checked(index):
        parts = (index.start or 0, index.stop or 0) if type(index) is slice else index
        if min(parts) < 0 if type(parts) is tuple else parts < 0:
            caller = sys._getframe(2)
            if f"{index}]" not in linecache.getline(caller.f_code.co_filename, caller.f_lineno):
                raise IndexError(f"the index {index} is negative")
        return index


def _as_python(value):
    if isinstance(value, np.ndarray):
        return Checked(value.data)
    return type(value)(*map(_as_python, value)) if hasattr(value, "_fields") else value


def _call(kernel, *arguments):
    return kernel.function(*map(_as_python, conformed(kernel.variants, arguments, kernel.function.__name__)))


def _over(kernel, start, stop, *arguments, work):
    return start >= stop or _call(kernel, start, stop, *arguments) is not False


@contextmanager
def interpreted():
    with mock.patch.multiple(Kernel, __call__=_call, over=_over):
        yield

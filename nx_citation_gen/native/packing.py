"""Turn a call's arguments into the 64-bit words that a built kernel reads.

Asking an array for its address and type takes a microsecond in Python, and a kernel can have forty arrays. So `pack`
is built into the library too, and reads the objects as an extension module in C would. It accepts only exact types,
and leaves anything else to `signature.conformed`.
"""

import ctypes
from typing import Any

import numpy as np

from .signature import MOST_DIMENSIONS, Declared

# Each argument and field gets this many words: its value or address, and then an array's shape.
WIDTH = 1 + MOST_DIMENSIONS
WORD = 8

# The layout of a variant is a row of words for the whole, and then one for each argument and field.
ROWS, OBJECT_HEAD, TUPLE_HEAD = range(3)
PARENT, POSITION, TYPE, OTHER_TYPE, FORM, DETAIL, LENGTH, COLUMNS = range(8)
TUPLE, ARRAY, FLOAT, INTEGER, NOTHING = range(5)  # the forms

# Where NumPy's binary interface puts an array's parts, in bytes after the head that every object has.
DATA, NDIM, SHAPE, DTYPE, FLAGS = 0, 8, 16, 40, 48
CONTIGUOUS_AND_ALIGNED = 0x101
C_INT = 0xFFFFFFFF


def layout_of(variant: Declared) -> ctypes.Array[ctypes.c_int64]:
    """What `pack` checks for. It holds the addresses of types, which `variant` keeps alive."""
    rows: list[tuple[int, ...]] = []

    def add(declared: Declared, parent: int, position: int) -> None:
        row, kind = len(rows), declared.kind
        other_type, form, detail = _FORMS.get(kind, (kind, TUPLE if declared.fields else NOTHING, 0))
        length = declared.ndim or len(declared.fields)
        rows.append((parent, position, id(kind), id(other_type), form, detail or id(declared.dtype), length))
        for index, field in enumerate(declared.fields):
            add(field, row, index)

    add(variant, 0, 0)
    whole = len(rows), object.__basicsize__, tuple.__basicsize__, 0, 0, 0, 0
    return (ctypes.c_int64 * (COLUMNS * (1 + len(rows)))).from_buffer(np.array([whole, *rows], np.int64).data)


def pack(arguments: int, layout: Any, words: Any) -> bool:
    """Fill `words` from the tuple at the address `arguments`. False if it does not match the layout."""
    head = layout[OBJECT_HEAD]
    for row in range(layout[ROWS]):
        at, item = COLUMNS * (1 + row), arguments
        if row:
            item = peek(words[WIDTH * layout[at + PARENT]] + layout[TUPLE_HEAD] + WORD * layout[at + POSITION])
        form, body, kind = layout[at + FORM], item + head, peek(item + head - WORD)
        if kind != layout[at + TYPE] and kind != layout[at + OTHER_TYPE]:
            return False
        if form == TUPLE:
            if peek(body) != layout[at + LENGTH]:
                return False
            words[WIDTH * row] = item
        elif form == ARRAY:
            if peek(body + DTYPE) != layout[at + DETAIL] or peek(body + NDIM) & C_INT != layout[at + LENGTH]:
                return False
            if peek(body + FLAGS) & CONTIGUOUS_AND_ALIGNED != CONTIGUOUS_AND_ALIGNED:
                return False
            words[WIDTH * row] = peek(body + DATA)
            for axis in range(layout[at + LENGTH]):
                words[WIDTH * row + 1 + axis] = peek(peek(body + SHAPE) + WORD * axis)
        elif form == FLOAT:
            words[WIDTH * row] = peek(body)
        elif form == INTEGER:
            words[WIDTH * row] = convert(layout[at + DETAIL], item)
    return True


def peek(address: int) -> int:
    """The word at this address."""
    return ctypes.c_int64.from_address(address).value


def convert(function: int, item: int) -> int:
    """Call a function of Python's C interface on an object, given the addresses of both."""
    return ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(function)(item)


_AS_INTEGER = ctypes.cast(ctypes.pythonapi.PyLong_AsLongLong, ctypes.c_void_p).value or 0
_FORMS: dict[type, tuple[type, int, int]] = {
    np.ndarray: (np.ndarray, ARRAY, 0),
    float: (np.float64, FLOAT, 0),
    int: (np.int64, INTEGER, _AS_INTEGER),
    bool: (bool, INTEGER, _AS_INTEGER),
}

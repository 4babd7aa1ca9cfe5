"""Idioms of PyArrow that several readers need."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def contiguous(column: Any) -> Any:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def first_row(holds: Any) -> int | None:
    row = pc.index(holds, True).as_py()
    return None if row < 0 else row


def all_match(column: Any, pattern: str) -> bool:
    """Missing values aside. The first few settle most cases."""
    return all(pc.all(pc.match_substring_regex(part, pattern), min_count=0).as_py() for part in (column[:9], column))


def arrow_stream(data: bytes) -> Any:
    """A copy that Arrow owns. Its threads abort the process if they let go of Python's bytes while Python exits."""
    copy = pa.allocate_buffer(len(data))
    memoryview(copy).cast("B")[:] = data
    return pa.BufferReader(copy)


def as_arrow(data: bytes) -> Any:
    """An Arrow array whose one value is `data`, without a copy."""
    offsets = pa.py_buffer(np.array([0, len(data)], np.int64))
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(data)])

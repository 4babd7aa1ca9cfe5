"""Arrays of random numbers from a key, the same on every platform and version of NumPy."""

import numpy as np

from ..basics.parameters import Array
from ..basics.stream import uniform


def uniforms(key: int, count: int) -> Array:
    """The key's first `count` uniform numbers."""
    return np.asarray(uniform(key, np.arange(count, dtype=np.uint64)))  # type: ignore[arg-type]

"""Long sums that keep their precision."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .parameters import Array

BLOCK = 1 << 16


def partial_sums(term: Callable[[Array], Array], counts: ArrayLike) -> Array:
    """`term(0) + ... + term(n - 1)` for each `n` in `counts`, in bounded memory."""
    wanted, place = np.unique(np.asarray(counts, np.int64), return_inverse=True)
    sums, total, most = np.zeros(len(wanted)), 0.0, int(wanted.max(initial=0))
    for start in range(0, most, BLOCK):
        terms = term(np.arange(start, min(start + BLOCK, most), dtype=float))
        ending = slice(*np.searchsorted(wanted, [start, start + BLOCK], side="right"))
        if ending.stop > ending.start:
            sums[ending] = total + terms.cumsum()[wanted[ending] - start - 1]
        total += terms.sum()
    return sums[place].reshape(np.shape(counts))


def log1p_over(scale: float, x: ArrayLike) -> Array:
    """`log(1 + scale * x) / scale`, which tends to `x` as the scale vanishes."""
    return np.log1p(np.multiply(scale, x)) / scale if abs(scale) > 1e-200 else np.asarray(x, float)

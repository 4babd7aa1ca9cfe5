"""Round amounts to whole numbers that keep their sum."""

import numpy as np

from ..basics.parameters import Array
from ..native.primitives import helper
from ..native.stream import uniform


def round_to_nearest(amounts: Array) -> Array:
    """Round each to the nearest. If that changes the sum, those closest to a half go the other way."""
    whole = np.floor(amounts).astype(np.int64)
    whole[(whole - amounts).argsort(kind="stable")[: round(amounts.sum()) - whole.sum()]] += 1
    return whole


def round_at_random(amounts: Array, u: float) -> Array:
    """Round each up or down, without bias if `u` is uniform. The sum of any stretch is right to within one."""
    whole, fraction = np.divmod(amounts, 1)
    return (whole + np.diff(np.floor(fraction.cumsum() + u), prepend=0)).astype(np.int64)


@helper
def round_with_carry(amount: float, carry: Array, community: int, key: int) -> int:
    """Round up or down, passing the remainder on to the community's next node.

    The carry starts uniform (NaN means not yet drawn) and stays so. Each result is therefore unbiased, and
    their sum is always within one of the sum of the amounts.
    """
    remainder = carry[community]
    if remainder != remainder:
        remainder = uniform(key, -1)
    whole = int(amount)
    remainder += amount - whole
    up = int(remainder >= 1)
    carry[community] = remainder - up
    return whole + up

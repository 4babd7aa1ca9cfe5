"""Round the number of references that leave a community so that its mixing is exact."""

from ..basics.parameters import Array
from ..basics.primitives import helper
from ..basics.stream import uniform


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

"""The set of nodes that the current node has cited. Entries name their citer, so nothing needs clearing."""

import numpy as np

from ..basics.parameters import Array
from ..native.primitives import helper, unsigned


def make_cited_set(highest_out_degree: int) -> Array:
    """An open-addressing hash set of `citer << 32 | target`, at most a quarter full."""
    return np.zeros(1 << max(11, (4 * highest_out_degree).bit_length()), np.int64)


@helper
def has_cited(edges: Array, citer: int, target: int, record: bool) -> bool:
    """Whether the edge was in the set. With `record`, it is now."""
    edge, mask = citer << 32 | target, len(edges) - 1
    place = unsigned((target * 0x9E3779B1 >> 16) & mask)
    while edges[place] >= citer << 32:
        if edges[place] == edge:
            return True
        place = (place + unsigned(1)) & unsigned(mask)
    if record:
        edges[place] = edge
    return False


@helper
def has_item(items: Array, start: int, stop: int, item: int) -> bool:
    """For a stretch so short, such as one reference list, that a scan beats a set."""
    found = False
    for place in range(start, stop):
        found |= items[unsigned(place)] == item
    return found

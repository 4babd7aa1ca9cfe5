"""The contingency table of the true and the found communities, from which every score is taken."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import row_bounds
from ..basics.parameters import Array, refuse
from .labels import from_labels
from .truth import Truth


class Partitions(NamedTuple):
    """The sizes of the communities of two partitions of the same nodes, and of their intersections. None is 0."""

    true: Array
    found: Array
    shared: Array

    @property
    def equal(self) -> bool:
        return len(self.true) == len(self.found) == len(self.shared)


@dataclass(frozen=True, eq=False)
class Contingency:
    """A sparse table: true community ``rows[i]`` and found community ``columns[i]`` share ``shared[i]`` nodes.

    Empty communities have no row or column, and empty cells are not listed.
    """

    true: Truth
    found: Truth
    true_sizes: Array
    found_sizes: Array
    rows: Array
    columns: Array
    shared: Array

    @property
    def nodes(self) -> int:
        return len(self.true)

    @property
    def overlaps(self) -> bool:
        return self.true.further is not None or self.found.further is not None

    @cached_property
    def partitions(self) -> Partitions:
        """Without overlap. True outliers are left out, and a node that was not placed is a community of its own."""
        placed = np.bincount(self.columns, self.shared).astype(np.int64)
        alone = np.ones(self.true_sizes.sum() - placed.sum(), np.int64)
        return Partitions(self.true_sizes, np.append(placed[placed > 0], alone), np.append(self.shared, alone))


def contingency(true: Truth | ArrayLike, found: Truth | ArrayLike) -> Contingency:
    """Each side is one level of a `Truth`, or an array of labels, of the same nodes."""
    from scipy.sparse import csr_array

    true, found = (side if isinstance(side, Truth) else from_labels(np.asarray(side)) for side in (true, found))
    if true.community.ndim != 1 or true.community.shape != found.community.shape:
        refuse("the partitions", "two flat arrays of one length", (true.community.shape, found.community.shape))
    matrices, sizes = [], []
    for side in (true, found):
        nodes, communities = side.memberships()
        counts = np.bincount(communities)
        sizes.append(counts[counts > 0].astype(np.int64))
        arrays = (np.cumsum(counts > 0) - 1)[communities], row_bounds(np.bincount(nodes, minlength=len(side)))
        matrices.append(csr_array((np.ones(len(nodes), np.int64), *arrays), shape=(len(side), len(sizes[-1]))))
    cells = (matrices[0].T @ matrices[1]).sorted_indices().tocoo()  # so that the order of the nodes changes no sum
    return Contingency(true, found, sizes[0], sizes[1], cells.row, cells.col, cells.data)

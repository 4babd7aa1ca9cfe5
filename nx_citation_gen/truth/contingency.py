"""The contingency table of the true and the found communities, from which every score is taken."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..basics.parameters import Array, refuse
from .labels import from_labels
from .truth import NO_COMMUNITY, Truth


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
    true, found = (side if isinstance(side, Truth) else from_labels(np.asarray(side)) for side in (true, found))
    if true.community.ndim != 1 or true.community.shape != found.community.shape:
        refuse("the partitions", "two flat arrays of one length", (true.community.shape, found.community.shape))
    if true.further is None and found.further is None:  # a fit asks hundreds of times, and this is the faster way
        both = (true.community != NO_COMMUNITY) & (found.community != NO_COMMUNITY)
        cells, shared = np.unique((true.community.astype(np.int64) << 32 | found.community)[both], return_counts=True)
        rows, columns = cells >> 32, cells & 0xFFFFFFFF
    else:
        # Sorted, so that the order of the nodes changes no sum.
        product = (_incidence(true).T @ _incidence(found)).sorted_indices().tocoo()
        rows, columns, shared = product.row, product.col, product.data
    sizes = [np.bincount(side.memberships()[1]) for side in (true, found)]
    rows, columns = (((size > 0).cumsum() - 1)[places] for size, places in zip(sizes, (rows, columns), strict=True))
    return Contingency(true, found, sizes[0][sizes[0] > 0], sizes[1][sizes[1] > 0], rows, columns, shared)


def _incidence(truth: Truth) -> Any:
    """A sparse matrix with a 1 for each node and each of its communities."""
    from scipy.sparse import csr_array

    nodes, communities = truth.memberships()
    return csr_array((np.ones(len(nodes), np.int64), (nodes, communities)), shape=(len(truth), len(truth.names)))

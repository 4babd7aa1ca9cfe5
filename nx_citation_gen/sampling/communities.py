"""The three forms of `p`, and the community of each arriving node."""

import numbers
from functools import cached_property
from typing import Any

import numpy as np

from ..basics.arrays import read_only
from ..basics.parameters import MAX_COMMUNITIES, MAX_NODES, Array, numbers_of, refuse, up_to, whole_number
from ..errors import ParameterError
from ..native.draws import shuffled
from ..native.kernel import Kernel
from ..native.stream import uniform
from ..native.types import Floats, Int32s, Int64s
from .rounding import round_to_nearest

SUM_TOLERANCE = 0.01 + 1e-12


class Communities:
    """A checked `p`: a number of equally likely communities, probabilities, or exact sizes.

    A share of the nodes may be `outliers`. They grow as members first. Exact sizes may include them or not.
    """

    def __init__(self, p: Any, outliers: float = 0) -> None:
        self.outliers = outliers
        self.p: int | tuple[float, ...]
        self.sizes: Array | None = None
        if isinstance(p, numbers.Real):
            self.p = whole_number("p, as a number of communities,", p, 1, MAX_COMMUNITIES)
            self.shares = read_only(np.full(self.p, 1 / self.p))
            return
        values = numbers_of("p", p, up_to(MAX_NODES))
        total = values.sum()
        if len(values) > MAX_COMMUNITIES:
            refuse("the number of communities", f"at most {MAX_COMMUNITIES}", len(values))
        if abs(total - 1) <= SUM_TOLERANCE:
            # Normalising twice could move the last bit, and a saved model must load as an equal one.
            self.shares = read_only(values if abs(total - 1) < 1e-12 else values / total)
            self.p = tuple(self.shares.tolist())
        elif total > 1 and (values == np.floor(values)).all():
            self.sizes, self.shares = read_only(values.astype(np.int64)), read_only(values / total)
            self.p = tuple(self.sizes.tolist())
        else:
            refuse("p", f"probabilities that sum to 1, or whole sizes that sum to N (its sum is {total:g})", p)

    def __len__(self) -> int:
        return len(self.shares)

    def expected_sizes(self, N: int, given: Array | None = None) -> Array:
        """Mean sizes at N nodes, when `given[i]` of community i's members are there from the start."""
        given = np.zeros(len(self)) if given is None else given
        if self.sizes is None:
            return given + self.shares * (N - given.sum())
        sizes = self._exact_sizes(N)
        for index in np.flatnonzero(sizes < given)[:1]:
            refuse(f"p[{index}]", f"at least {given[index]}, the community's initial nodes", sizes[index])
        return sizes.astype(float)

    def outliers_of(self, N: int) -> Array | None:
        """If exact sizes leave the outliers out, how many of these grow in each community."""
        if self.sizes is None or self.sizes.sum() == N:
            return None
        if self.sizes.sum() != N - (outliers := round(self.outliers * N)):
            refuse(
                "N", f"{self.sizes.sum()}, the sum of the exact sizes in p" + " (plus any outliers)" * bool(outliers), N
            )
        return round_to_nearest(outliers * self.shares)

    def assign(self, N: int, key: int, given: Array) -> tuple[Array, Array]:
        """The community of each of N nodes, starting with the `given` ones, and the communities' sizes."""
        community = np.zeros(N, np.int32)
        if len(self) == 1:
            return community, np.array([N], np.int64)
        start = len(given)
        community[:start] = given
        sizes = np.bincount(given, minlength=len(self))
        if self.sizes is None:
            _draw.over(start, N, key, *self._inverse_cdf, community, sizes, work=(N - start) / 3)
            return community, sizes
        exact = self._exact_sizes(N)
        community[start:] = np.repeat(np.arange(len(self), dtype=np.int32), exact - sizes)
        shuffled(community[start:], key)
        return community, exact

    def inflow(self, leaving: Array) -> Array:
        """What each community receives per member, when each member of community j sends out `leaving[j]`."""
        elsewhere = 1 - self.shares
        sent = np.divide(self.shares * leaving, elsewhere, out=np.zeros(len(self)), where=elsewhere > 0)
        return np.maximum(sent.sum() - sent, 0)

    def check_mixing(self, mu: Any) -> None:
        if np.count_nonzero(self.shares) < 2 and np.any(mu):
            raise ParameterError(
                f"mu must be 0 when there is one community, as no reference can leave it; got {np.max(mu):g}. "
                "Give p two or more communities, or leave mu out"
            )

    def _exact_sizes(self, N: int) -> Array:
        outliers = self.outliers_of(N)
        return np.add(self.sizes, 0 if outliers is None else outliers)  # type: ignore[arg-type]

    @cached_property
    def _inverse_cdf(self) -> tuple[Array, Array]:
        """Cumulative shares, and for each slice of [0, 1) the first community that reaches into it."""
        cumulative = np.cumsum(self.shares)
        cumulative /= cumulative[-1]
        slices = 1 << max(8, (4 * len(self)).bit_length())
        return cumulative, np.searchsorted(cumulative, np.arange(slices) / slices, side="right").astype(np.int32)


@Kernel
def _draw(start: int, stop: int, key: int, cumulative: Floats, guide: Int32s, community: Int32s, sizes: Int64s) -> None:
    for node in range(start, stop):
        u = uniform(key, node)
        chosen = guide[int(u * len(guide))]
        while u >= cumulative[chosen]:
            chosen += 1
        community[node] = chosen
        sizes[chosen] += 1

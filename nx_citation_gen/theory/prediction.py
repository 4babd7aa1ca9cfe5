"""The question that theory is asked, and the form of its answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from ..basics import memory
from ..basics.arrays import tail_sums
from ..basics.parameters import Array
from ..basics.stream import branch
from ..graph.citation_graph import CitationGraph
from ..sampling.communities import Communities

if TYPE_CHECKING:
    from ..core.model import Model

# The root of the runs that theory averages. They are fixed, so its answers are repeatable.
THEORY_KEY = 0x5EED
TOP_RANKS = 50


@dataclass(frozen=True, eq=False)
class Scenario:
    """Graphs of one model and size. With `labels`, each node's community is known."""

    model: "Model"
    N: int
    initial: CitationGraph
    multigraph: bool
    labels: Array | None = None
    ranked: bool = False  # the question is about the largest degrees, which fewer recurrences get right

    @cached_property
    def sizes(self) -> Array:
        if self.labels is None:
            return self.model._expected_sizes(self.N, self.initial)
        return np.bincount(self.labels, minlength=len(self.model.communities)).astype(float)

    @cached_property
    def edges(self) -> float:
        return self.model._size(self.sizes, self.initial, self.multigraph)[0]

    @cached_property
    def kinds(self) -> tuple[Array, Array]:
        """Communities that nothing tells apart are of one kind. Returns one of each kind, and each one's kind."""
        if self.initial.initial_nodes or self.labels is not None:
            return np.arange(len(self.sizes)), np.arange(len(self.sizes))
        varying = [name for name, value in self.model.parameters.items() if isinstance(value, tuple)]
        rows = np.column_stack([self.sizes, *map(self.model.each, varying)])
        _, examples, kind = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        return examples, kind.ravel()

    def length(self, community: int | None) -> int:
        return self.N if community is None else round(self.sizes[community])

    def runs(self, nodes: int | None = None) -> Iterator[CitationGraph]:
        """Independent graphs without end, or only their first `nodes` nodes."""
        nodes, model = self.N if nodes is None else nodes, self.model
        communities = model.communities if nodes == self.N else Communities(model.communities.shares)
        memory.require("arrays", nodes, self.edges * nodes / max(self.N, 1), extra=64 * nodes)
        for run in count():
            key = branch(THEORY_KEY, run)
            if self.labels is None:
                community, sizes = communities.assign(nodes, branch(key, 0), self.initial.community)
            else:
                community, sizes = (self.labels[:nodes], np.bincount(self.labels[:nodes], minlength=len(communities)))
            yield CitationGraph(
                *model._grow(community, sizes, branch(key, 1), self.initial, self.multigraph), community
            )

    def by_node(self, sequence_of: Callable[[int], Array]) -> Array:
        """Each community's sequence, dealt out to its members by `labels`."""
        assert self.labels is not None
        sequence, members = np.empty(self.N), map(sequence_of, np.flatnonzero(self.sizes).tolist())
        sequence[np.argsort(self.labels, kind="stable")] = np.concatenate([np.empty(0), *members])
        return sequence

    def capped(self, sequence: Array) -> Array:
        """A sequence by arrival, kept from passing the number of later nodes through rounding or smoothing."""
        if not self.multigraph and not self.initial.initial_nodes:
            np.minimum(sequence, np.arange(self.N - 1, self.N - 1 - len(sequence), -1), out=sequence)
        return sequence


class Prediction(ABC):
    """In-degrees in the whole graph (`community` is None) or in one community."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario

    @abstractmethod
    def by_arrival(self, community: int | None) -> Array: ...

    @abstractmethod
    def by_rank(self, community: int | None) -> Array: ...

    @abstractmethod
    def distribution(self, community: int | None) -> Any: ...

    @abstractmethod
    def gini(self, community: int | None) -> float: ...


class FromSurvival(Prediction):
    """A prediction whose distribution, ranks and Gini index all follow from its survival function."""

    @abstractmethod
    def survival(self, community: int | None) -> Array:
        """P(K >= k) for k = 0, 1, ..."""

    def distribution(self, community: int | None) -> Any:
        from .distribution import DegreeDistribution

        return DegreeDistribution(self.survival(community))

    def by_rank(self, community: int | None) -> Array:
        # Rank r gets the mean of the r-th slice of the distribution from the top, which keeps the sum.
        length = self.scenario.length(community)
        nodes = self.survival(community)[1:] * length
        whole = np.minimum(nodes.astype(int), length)
        full = tail_sums(np.bincount(whole, minlength=length + 1)[1:])
        sequence = full + np.bincount(whole, nodes - whole, minlength=length + 1)[:length]
        # For the top ranks that is an upper bound, and independent draws give a lower one. Take the middle.
        top = np.arange(min(TOP_RANKS, length // 4))
        above = np.geomspace(1e-5, 3 * TOP_RANKS, 2000)
        density = np.exp(np.outer(top + 1, np.log(above)) - above)
        independent = density @ np.searchsorted(-nodes, -above) / density.sum(axis=1)
        sequence[top] = (sequence[top] + independent) / 2
        return -np.sort(-sequence, kind="stable")

    def gini(self, community: int | None) -> float:
        survival = self.survival(community)[1:]
        return float(1 - survival @ survival / survival.sum()) if survival.any() else 0.0


def survival_on_grid(grid: Array, mass: Array) -> Array:
    """P(K >= k) for every k, from masses on a coarse grid of degrees that starts at 0."""
    tail = np.append(tail_sums(mass) / mass.sum(), 0)
    bounds = np.concatenate([[0], (grid[:-1] + grid[1:] + 1) / 2, grid[-1:] + 1])
    return np.interp(np.arange(bounds[np.argmax(tail < 1e-16)] + 1), bounds, tail)

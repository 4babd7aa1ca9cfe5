"""The question that theory is asked, and the form of its answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ...basics import memory
from ...basics.arrays import tail_sums
from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...native.stream import branch
from ...sampling.communities import Communities
from ..delivery import deliver
from ..process import Process, expected_sizes, realise

Result = TypeVar("Result")

# The seed of the runs that theory averages. It is fixed, so that the answers are repeatable.
THEORY_KEY = 0x5EED
TOP_RANKS = 50
THREADED_FROM = 20_000  # nodes and edges; smaller runs are mostly Python, and threads would only take turns


@dataclass(frozen=True, eq=False)
class Scenario:
    """Graphs of one model and size. With `membership`, each node's community is known."""

    model: Process
    N: int
    initial: CitationGraph
    multigraph: bool
    membership: Array | None = None
    ranked: bool = False  # the question is about the largest degrees, which fewer recurrences get right
    whole_graph: bool = False  # it is about the whole graph, not a community
    replica: Callable[[int], CitationGraph] | None = None  # how a fitted model makes its graph for a key

    @cached_property
    def sizes(self) -> Array:
        if self.membership is None:
            return expected_sizes(self.model, self.N, self.initial)
        return np.bincount(self.membership, minlength=len(self.model.communities)).astype(float)

    @cached_property
    def members(self) -> Array:
        """The sizes, without the nodes that become outliers."""
        return self.sizes * (1 - round(self.model._outlier_share * self.N) / max(self.N, 1))

    @cached_property
    def edges(self) -> float:
        return self.model.expected_edges(self.sizes, self.initial, self.multigraph)

    @cached_property
    def equivalent(self) -> tuple[Array, Array]:
        """Communities that no parameter tells apart form a class. Returns one of each class, and each one's class."""
        if self.initial.initial_nodes or self.membership is not None or self.model.parameters.get("flows"):
            return np.arange(len(self.sizes), dtype=np.int64), np.arange(len(self.sizes), dtype=np.int64)
        rows = np.column_stack([self.sizes, *self.model.community_parameters.values()])
        _, examples, class_of = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        return examples, class_of.ravel().astype(np.int64)

    def length(self, community: int | None) -> int:
        return self.N if community is None else round(self.members[community])

    def runs(
        self, measure: Callable[[CitationGraph], Result], most: int, nodes: int | None = None, first: int = 0
    ) -> Iterator[Result]:
        """A measure of independent graphs, or of only their first `nodes` nodes, on every core."""
        from ...basics.progress import progress_bar
        from ...basics.threads import in_threads

        nodes = self.N if nodes is None else nodes
        edges = self.edges * nodes / max(self.N, 1)
        workers = memory.require("arrays", nodes, edges, 64 * nodes + self.model.working_bytes(nodes, edges))
        by_chance = Communities(self.model.communities.shares)  # exact sizes hold only for the whole graph

        def run(number: int) -> Result:
            key, community = branch(THEORY_KEY, number), None if self.membership is None else self.membership[:nodes]
            if community is None and nodes == self.N:
                if self.replica is not None:
                    return measure(self.replica(key))
                return measure(deliver(self.model, nodes, key, self.initial, self.multigraph))
            if community is None:
                community = by_chance.assign(nodes, branch(key, 0), self.initial.community)[0]
            return measure(realise(self.model, nodes, key, self.initial, self.multigraph, community))

        with progress_bar("Simulating", " graphs") as bar:
            for result in in_threads(run, range(first, most), workers if nodes + edges > THREADED_FROM else 1):
                bar.update()
                yield result

    def by_node(self, sequence_of: Callable[[int], Array]) -> Array:
        """Each community's sequence, dealt out to its members by `membership`."""
        assert self.membership is not None
        sequence, members = np.empty(self.N), map(sequence_of, np.flatnonzero(self.sizes).tolist())
        sequence[np.argsort(self.membership, kind="stable")] = np.concatenate([np.empty(0), *members])
        return sequence

    def capped(self, sequence: Array) -> Array:
        """No node has more citations than there are later nodes, whatever rounding and smoothing did."""
        if not self.multigraph and not self.initial.initial_nodes and self.model.acyclic:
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

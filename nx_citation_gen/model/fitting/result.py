"""The result of a fit: the model, how well it does, and how sure its parameters are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...basics import text
from ...basics.parameters import Array, Rule, number, whole_number
from ...errors import ParameterError
from ...graph.citation_graph import CitationGraph
from ...native.stream import branch, key_from
from ..base import Model
from .ages import replica_times
from .quality import Quality, Statistic, Summary
from .replicas import largest_in_proportion

LEVEL: Rule = ("above 0 and below 1", lambda level: 0 < level < 1)
PRINTED_COMMUNITIES, NAMED_COMMUNITIES = 30, 5
QUALITY_RUNS, QUALITY_EDGES = 10, 5e6

Section = tuple[list[dict[str, Any]], list[str]]  # a table, and the lines under it


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model. Printing it gives a table and a verdict; notebooks show that as HTML.

    Attributes
    ----------
    model : Model
        It carries the communities' names.
    method : str
        The estimator.
    graph : CitationGraph
        What was fitted: the input without what was left out.
    notes : tuple of str
        What reading the graph found out, and what was left out.
    remarks : tuple of str
        For each community, whether an estimate is on a bound of its range, or borrowed from the other communities.
    loss : float or None
        The minimum reached, for the methods that minimise.
    statistics : tuple
        For a fit that searches, what it aimed at: each has a `name`, its `real` and its `replica` value, and
        a `tolerance`.

    See Also
    --------
    TopicSpace.fit, PricePareto.fit, VigorDormancy.fit, plot_survival

    Examples
    --------
    >>> fit = ncg.PricePareto.fit(ncg.PricePareto(2, 5, 0.5, mu=0.2).sample(2000, seed=1))
    >>> fit.verdict
    'A good fit: replicas match the number of edges, the mixing, the in-degree distribution and ...'
    >>> len(fit.replica(seed=1, N=500))
    500
    """

    model: Model
    method: str
    graph: CitationGraph
    notes: tuple[str, ...]
    remarks: tuple[str, ...] = ()
    refit: Callable[..., "Fit"] | None = None  # the same method, for a replica and a seed
    loss: float | None = None
    statistics: tuple[Statistic, ...] = ()

    def __post_init__(self) -> None:
        if self.graph.truth.plain:
            vars(self)["model"] = self.model.with_parameters(labels=self.labels)
            if hasattr(self.model, "fitted_nodes") and self.model._demand is not None:
                self.model.keep(fitted_nodes=len(self.graph))
        vars(self)["remarks"] = self.remarks or ("",) * len(self.labels)

    @property
    def labels(self) -> tuple[Any, ...]:
        """The communities' names, in the order of the table. With levels, those of the finest."""
        return tuple(self.graph.labels or range(len(self.model.communities)))

    @cached_property
    def flags(self) -> tuple[str, ...]:
        """For each community, what its replicas miss and by how much, with any remark that may explain it."""
        pairs = zip(self._quality.flags(), self.remarks, strict=True)
        return tuple(f"{flag} ({remark})" if flag and remark else flag for flag, remark in pairs)

    @property
    def verdict(self) -> str:
        """One sentence on what the replicas match and what they miss."""
        return self._quality.verdict(self.statistics)

    def replica(self, seed: Any = None, *, N: int | None = None) -> CitationGraph:
        """A graph from the model, with the fitted graph's communities: their names and their exact sizes.

        At any size it has that graph's mean degree and mixing, unless the model is one of the papers' own processes.

        If the fitted graph has times, so has the replica, in ``node_data["time"]``: it grows as the real one did.

        Parameters
        ----------
        seed : integer, random_state, or None (default)
            The source of randomness.
        N : int, optional
            Another number of nodes. The communities' sizes stay in proportion. If the replica has no room for the
            edges of all small communities, it leaves some of them out.

        See Also
        --------
        realism, compare
        """
        N = len(self.graph) if N is None else whole_number("N", N, 1)
        model = self._resized(N)
        if "fitted_nodes" not in model._from_a_fit:  # the papers' own processes do not set the mixing
            model = model.with_parameters(p=largest_in_proportion(np.bincount(self.graph.community), N))
        elif N == 1:
            raise ParameterError("one node is too few for the fitted graph's references")
        g = model.sample(N, seed)
        if "time" not in self.graph.node_data:
            return g
        return g.unchecked_copy(node_data={"time": replica_times(self.graph, N)})

    def forecast(self, new_nodes: int, seed: Any = 0) -> dict[Any, float]:
        """Each node's expected further citations, once `new_nodes` more nodes have arrived.

        It needs the default Price-Pareto fit, with times. The new nodes divide among the communities, and cite
        as much, as the graph's most recent ones do.

        Parameters
        ----------
        new_nodes : int
        seed : integer, random_state, or None, default 0
            The expectation is computed, not simulated, so every seed gives the same.

        Returns
        -------
        dict
            From each node of the fitted graph, oldest first, to its expected gain.

        See Also
        --------
        PricePareto.fit, plot_ages

        Examples
        --------
        >>> g = ncg.PricePareto(1, 5, 0.5, q=0.99).sample(2000, seed=1)
        >>> gains = ncg.PricePareto.fit(g, time={node: node // 10 for node in range(2000)}).forecast(100)
        >>> round(gains[0]), round(gains[1999])
        (0, 2)
        """
        raise ParameterError(
            "a forecast needs the default Price-Pareto fit with publication times: "
            "PricePareto.fit(G, time=...), or --time-column on the command line"
        )

    def table(self) -> list[dict[str, Any]]:
        """One row per community and a last one for the whole graph, in a form that pandas takes.

        The quality of the fit is in ``replica_gini`` beside ``gini``, and in ``ks``: the Kolmogorov-Smirnov
        distance between the in-degrees of the graph and of its replicas.

        See Also
        --------
        intervals, plot_survival
        """
        columns: dict[str, list[Any]] = {
            "community": [*self.labels, "(whole graph)"],
            "nodes": [*np.bincount(self._summary.community).tolist(), len(self.graph)],
        }
        for name, values in self._columns().items():
            columns[name] = [*values.tolist(), float(self._overall(name, values))]
        columns |= {name: getattr(self._quality, name).tolist() for name in ("gini", "replica_gini", "ks")}
        columns["flag"] = [*self.flags, ""]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def intervals(self, level: float = 0.95, replicates: int = 30, seed: Any = 0) -> dict[str, Array]:
        """Confidence intervals.

        Those of the counted parameters (`p`, `m`, `mu`, `out_variance`) reflect the scatter among the graph's own
        nodes. The others come from running the method again on replicas: they measure chance within the model,
        not its misfit, nor the bias of the paper's methods. Parameters that a search found have none, as they
        trade off against each other.

        Parameters
        ----------
        level : float, default 0.95
        replicates : int, default 30
            The number of replicas that are fitted.
        seed : integer, random_state, or None, default 0

        Returns
        -------
        dict
            For each parameter, an array with one ``(low, high)`` row per community.

        See Also
        --------
        table
        """
        from .intervals import refitted_interval

        level, replicates = number("level", level, LEVEL), whole_number("replicates", replicates, 5, 10**5)
        key, estimates = key_from(seed), self._estimates()
        counted = self._counted_intervals(level)
        if self.refit is None:
            return counted
        keys = [branch(key, run) for run in range(replicates)]
        models = [self.refit(self.replica(key), seed=branch(key, 0)).model for key in keys]
        return {
            name: counted[name]
            if name in counted
            else refitted_interval(name, values, np.array([model.each(name) for model in models], float), level)
            for name, values in estimates.items()
        }

    def __repr__(self) -> str:
        return "\n\n".join(text.as_text(*section) for section in self._sections())

    def _repr_html_(self) -> str:
        return "".join(text.as_html(*section) for section in self._sections())

    @cached_property
    def replica_summaries(self) -> list[Summary]:
        """Of a few seeded replicas.

        :meta private:
        """
        runs = int(np.clip(QUALITY_EDGES / self.graph.number_of_edges(), 1, QUALITY_RUNS))
        return [Summary.of(self.replica(seed), len(self.labels)) for seed in range(runs)]

    # A model's own fit may add to the next six.

    def _overall(self, name: str, values: Array) -> float:
        """A column's value for the whole graph."""
        if name == "p" or len(values) == 1:
            return values.sum()
        weights = self._summary.references if name == "mu" else np.bincount(self._summary.community)
        return np.average(values, weights=weights)

    def _resized(self, N: int) -> Model:
        """The model, with those parameters that depend on the number of nodes set for N."""
        return self.model

    def _estimates(self) -> dict[str, Array]:
        return self.model.community_parameters

    def _columns(self) -> dict[str, Array]:
        return self._estimates()

    def _shared_parameters(self) -> list[str]:
        """Lines about the parameters that have one value for all communities."""
        shared = [
            f"{name} = {value:.3g}" for name, value in self.model._stated_parameters.items() if isinstance(value, float)
        ]
        return [", ".join(shared) + "."] if shared else []

    def _counted_intervals(self, level: float) -> dict[str, Array]:
        from .intervals import counted_intervals

        return counted_intervals(self.graph, self._estimates(), level)

    def _remark_lines(self) -> list[str]:
        lines = []
        for remark in sorted(set(self.remarks) - {""}):
            names = [repr(label) for label, own in zip(self.labels, self.remarks, strict=True) if own == remark]
            more = f" and {len(names) - NAMED_COMMUNITIES:,} more" if len(names) > NAMED_COMMUNITIES else ""
            where = f", in {', '.join(names[:NAMED_COMMUNITIES])}{more}" if len(self.labels) > 1 else ""
            lines.append(f"Note: {remark}{where}.")
        return lines

    def _sections(self) -> list[Section]:
        *rows, whole_graph = self.table()
        lines = [f"{type(self.model).__name__}, method {self.method!r}, {self.graph.number_of_edges():,} edges."]
        lines += self._shared_parameters() + self._remark_lines()
        if self.loss is not None:
            lines.append(f"Loss: {self.loss:.6g}.")
        if len(rows) > PRINTED_COMMUNITIES:
            flagged = sum(map(bool, self.flags))
            lines.append(f"The largest of {len(rows):,} communities, {flagged:,} of them flagged; table() has all.")
            rows = sorted(rows, key=lambda row: -row["nodes"])[:PRINTED_COMMUNITIES]
        sections = [([*rows, whole_graph] if len(rows) > 1 else rows, [*lines, *self.notes])]
        if self.statistics:
            names = ("statistic", "real", "replica", "tolerance", "flag")
            cells = [(item.name, *map(float, item[1:]), "" if item.matched else "off") for item in self.statistics]
            sections.append(([dict(zip(names, row, strict=True)) for row in cells], []))
        sections[-1][1].append(self.verdict)
        return sections

    @cached_property
    def _summary(self) -> Summary:
        return Summary.of(self.graph, len(self.labels))

    @cached_property
    def _quality(self) -> Quality:
        return Quality(self._summary, self.replica_summaries)

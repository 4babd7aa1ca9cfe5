"""The result of a fit: the model, how well it does, and how sure its parameters are."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..basics import text
from ..basics.parameters import Array, Rule, number, whole
from ..basics.stream import branch, key_from
from ..core.model import Model
from ..graph.citation_graph import CitationGraph
from ..measures.degrees import gini_by_community, ks_by_community

LEVEL: Rule = ("above 0 and below 1", lambda level: 0 < level < 1)
PRINTED_COMMUNITIES = 30


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model. Printing it gives a table; notebooks show that as HTML.

    Attributes
    ----------
    model : PricePareto or VigorDormancy
        It holds one value of each parameter per community.
    labels : tuple
        The communities' names, in the model's order.
    method : str
        The estimator.
    graph : CitationGraph
        What was fitted: the input without what was left out.
    notes : tuple of str
        What was left out.
    flags : tuple of str
        For each community, which estimate sits on a bound or was borrowed; empty if none.
    loss : float or None
        The minimum reached, for the methods that minimise.
    """

    model: Model
    method: str
    graph: CitationGraph
    notes: tuple[str, ...]
    flags: tuple[str, ...]
    refit: Callable[..., "Fit"] = field(repr=False)
    loss: float | None = None

    @property
    def labels(self) -> tuple[Any, ...]:
        return tuple(self.graph.labels or ())

    def replica(self, seed: Any = None) -> CitationGraph:
        """A graph from the model with the fitted graph's exact community sizes.

        For any other size, use ``fit.model.sample(N)``.
        """
        return self._sized_model.sample(len(self.graph), seed)

    def table(self) -> list[dict[str, Any]]:
        """One row per community and a last one for the whole graph, in a form that pandas takes.

        The quality of the fit is in ``replica_gini`` beside ``gini``, and in ``ks``: the Kolmogorov-Smirnov
        distance between the in-degrees of the graph and of its replicas.
        """
        count, sizes = len(self.labels), np.bincount(self.graph.community)
        columns: dict[str, list[Any]] = {
            "community": [*self.labels, "(whole graph)"],
            "nodes": [*sizes.tolist(), len(self.graph)],
        }
        for name, values in self._estimates(self.model).items():
            whole_graph = values.sum() if name == "p" else values[0] if count == 1 else values @ sizes / sizes.sum()
            columns[name] = [*values.tolist(), whole_graph.item()]
        columns |= self._quality | {"flag": [*self.flags, ""]}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def intervals(self, level: float = 0.95, replicates: int = 30, seed: Any = 0) -> dict[str, Array]:
        """Confidence intervals by parametric bootstrap: the method is run again on replicas.

        They measure chance within the model, not its misfit, nor the bias of the paper's methods.

        Returns
        -------
        dict
            For each parameter, an array with one ``(low, high)`` row per community.
        """
        from scipy.special import stdtrit

        level, replicates, key = (
            number("level", level, LEVEL),
            whole("replicates", replicates, 5, 10**5),
            key_from(seed),
        )
        keys = [branch(key, run) for run in range(replicates)]
        again = [self._estimates(self.refit(self.replica(key), seed=branch(key, 0)).model) for key in keys]
        intervals = {}
        for name, values in self._estimates(self.model).items():
            others = np.array([estimates[name] for estimates in again], float)
            # Alpha spans orders of magnitude up to infinity, where its reciprocal is the well-behaved one.
            scale = _reciprocal if name == "alpha" else np.asarray
            error = np.sqrt(values * (1 - values) / len(self.graph)) if name == "p" else scale(others).std(0, ddof=1)
            reach = stdtrit(replicates - 1, (1 + level) / 2) * np.outer(error, [-1, 1])
            highest = 1 if name in ("p", "rho", "mu", "q") else np.inf
            intervals[name] = np.sort(scale(np.clip(scale(values)[:, None] + reach, 0, highest)))
        return intervals

    def __repr__(self) -> str:
        return text.as_text(*self._printed())

    def _repr_html_(self) -> str:
        return text.as_html(*self._printed())

    def _printed(self) -> tuple[list[dict[str, Any]], list[str]]:
        *rows, whole_graph = self.table()
        notes = [f"{type(self.model).__name__}, method {self.method!r}, {self.graph.number_of_edges():,} edges."]
        if self.loss is not None:
            notes.append(
                f"Loss: {self.loss:.6g}." + (f" q = {q!r}." if (q := self.model.parameters.get("q", 1)) < 1 else "")
            )
        if len(rows) > PRINTED_COMMUNITIES:
            flagged = sum(map(bool, self.flags))
            notes.append(f"The largest of {len(rows):,} communities, {flagged:,} of them flagged; table() has all.")
            rows = sorted(rows, key=lambda row: -row["nodes"])[:PRINTED_COMMUNITIES]
        return [*rows, whole_graph] if len(rows) > 1 else rows, [*notes, *self.notes]

    @staticmethod
    def _estimates(model: Model) -> dict[str, Array]:
        return model.community_parameters

    @cached_property
    def _sized_model(self) -> Model:
        return self.model.with_parameters(p=np.bincount(self.graph.community))

    @cached_property
    def replica_degrees(self) -> list[tuple[Array, Array]]:
        """The communities and in-degrees of a few seeded replicas.

        :meta private:
        """
        runs = int(np.clip(40_000 // len(self.graph), 1, 50))
        return [(g.community, g.in_degree()) for g in map(self.replica, range(runs))]

    @cached_property
    def _quality(self) -> dict[str, list[float]]:
        columns: dict[str, list[float]] = {"gini": [], "replica_gini": [], "ks": []}
        for count in (len(self.labels), 1):  # each community, then all as one
            graphs = [(self.graph.community, self.graph.in_degree()), *self.replica_degrees]
            real, *replicas = [(community % count, degree) for community, degree in graphs]
            pooled = (np.concatenate([run[0] for run in replicas]), np.concatenate([run[1] for run in replicas]))
            columns["gini"] += gini_by_community(*real, count).tolist()
            columns["replica_gini"] += np.mean([gini_by_community(*run, count) for run in replicas], 0).tolist()
            columns["ks"] += ks_by_community(real, pooled, count).tolist()
        return columns


def _reciprocal(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return 1 / values

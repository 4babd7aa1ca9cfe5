"""The parameters of the topic-space model, and what follows from them alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..basics.arrays import read_only
from ..basics.parameters import (
    SHARE,
    Array,
    PerCommunity,
    Rule,
    number,
    numbers_of,
    per_community,
    refuse,
    up_to,
    whole_number,
)
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..model.extensions import keyword
from ..model.fitted import Fittable
from ..model.fitting.label_sets import LabelSets
from ..model.process import parameter
from ..sampling.flows import as_flows
from ..sampling.histogram import length_histogram
from ..sampling.lengths import checked_variance, length_distributions, spread_of
from ..sampling.room import Demand

LARGEST, MOST_COPY_TRIES = 1e9, 1000
WIDTH: Rule = (f"above 0 and at most {LARGEST:g}", lambda width: 0 < width <= LARGEST)
WEIGHT: Rule = ("between -1000 and 1000", lambda weight: abs(weight) <= 1000)
RULES = {"width": WIDTH} | dict.fromkeys(["tail", "ageing", "fitness"], up_to(LARGEST))
RULES |= dict.fromkeys(["copying", "stray", "adopted", "reciprocity"], SHARE)
RULES |= dict.fromkeys(["length_by_time", "length_by_place", "length_by_appeal"], WEIGHT)


@dataclass(frozen=True)
class Parameters(Fittable):
    p: PerCommunity
    m: PerCommunity
    mu: PerCommunity | None
    width: float = parameter("Typical distance of a reference on the ring, in papers.", 5.0)
    tail: float = parameter("Weight of the far distances; 0 is exponential.", 1.0)
    copying: float = parameter("Share of references copied from those of a reference.", 0.45)
    ageing: float = parameter("Exponent with which attention falls with relative age.", 0.6)
    fitness: float = parameter("Inequality of the papers' appeal.", 2.0)
    stray: float = parameter("A share stray * mu of the papers lies in another community's arc.", 0.6)
    flows: Any = parameter("References between communities: rows with ; between them.", None, per_community=False)
    out_variance: PerCommunity | None = None
    lengths: Any = parameter("Histogram of the lists' lengths, from 0 up.", None, per_community=False)
    adopted: float = parameter("Share of the papers with no edge that get cited.", 1.0)
    reciprocity: float = parameter("Share of the edges that are mutual.", 0.0)
    length_by_time: float = parameter("How far later papers have the longer lists.", 0.0)
    length_by_place: float = parameter("How far neighbours on the ring have lists of like length.", 0.0)
    length_by_appeal: float = parameter("How far appealing papers have the longer lists.", 0.0)
    copy_tries: int = keyword("How often a paper tries to copy a reference before it finds one instead.", 8)
    ring: Any = keyword("The communities in the order of their arcs on the ring.", None)
    label_sets: Any = keyword("From a fit: the real labels that each of the model's communities stands for.", None)

    def check_parameters(self) -> None:
        count = len(self.communities)
        if self.label_sets is not None:
            self._check_label_sets()
        self.keep(m=per_community("m", self.m, count, up_to(LARGEST)))
        self.keep(**{name: number(name, getattr(self, name), rule) for name, rule in RULES.items()})
        self.keep(copy_tries=whole_number("copy_tries", self.copy_tries, 1, MOST_COPY_TRIES))
        if self.ring is not None:
            ring = numbers_of("ring", self.ring, up_to(count - 1))
            if not np.array_equal(np.sort(ring), np.arange(count)):
                refuse("ring", f"each of the numbers from 0 to {count - 1} once", self.ring)
            self.keep(ring=tuple(ring.astype(int).tolist()))
        if self.mu is not None:
            self.keep(mu=per_community("mu", self.mu, count, SHARE))
        elif self.flows is None and count > 1:
            refuse("mu", "between 0 and 1, unless flows gives the mixing", None)
        if self.flows is not None:
            self.keep(flows=as_flows(self.flows, count))
            self.flows.check(self.communities, self.leaving_share)
        self.communities.check_mixing(self.leaving_share * (self.communities.shares > 0))
        if self.out_variance is not None and self.lengths is not None:
            raise ParameterError("out_variance must be None when lengths is given, as that histogram sets the variance")
        self.keep(out_variance=checked_variance(self.each("m"), self.out_variance))
        if self.lengths is not None:
            self.keep(lengths=tuple(numbers_of("lengths", self.lengths, up_to(1e100)).tolist()))
            length_histogram(self.lengths).check(self.each("m"))

    def _check_label_sets(self) -> None:
        if not isinstance(self.label_sets, LabelSets):
            self.keep(label_sets=LabelSets(self.label_sets))
        self.keep(fitted_nodes=self.label_sets.nodes)
        if self.label_sets.count != len(self.communities):
            refuse("p", f"one share for each of the {self.label_sets.count:,} label_sets", self.p)
        if self.mu is not None or self.flows is None or self.labels is not None or not self._planting.plain:
            raise ParameterError(
                "a model that was fitted to overlap, outliers or levels takes them from its label_sets, and its mixing "
                "from its flows; mu, labels, overlap, outliers and levels cannot be set"
            )

    @cached_property
    def leaving_share(self) -> Array:
        """For each community, the share of its references that leave it."""
        if self.mu is not None:
            return self.each("mu")
        return read_only(np.zeros(1)) if self.flows is None else self.flows.mixing

    @cached_property
    def _demand(self) -> Demand | None:
        if self.label_sets is not None:  # its replicas make room for themselves
            return None
        m, variance = self.each("m"), self.out_variance
        if self.lengths is not None:
            variance = float(np.cov(np.arange(len(self.lengths)), aweights=self.lengths, ddof=0))
        return Demand(m, self.leaving_share, self.flows, spread_of(m, variance))

    @property
    def acyclic(self) -> bool:
        return not self.reciprocity

    @cached_property
    def length_distributions(self) -> Array:
        return length_distributions(self.each("m"), self.out_variance)

    def expected_edges(self, sizes: Array, initial: CitationGraph, multigraph: bool) -> float:
        return min(float(sizes @ self.each("m")), sizes.sum() ** 2 / 2)

    def working_bytes(self, nodes: float, edges: float) -> float:
        return 70 * nodes + 100 * edges * (self.reciprocity > 0)

"""Find each community's rho from the share `nu` of its citations that must be preferential.

Raising rho makes a community's internal references preferential, and only once all of those are, its leaving
ones. So what the internal references must supply depends on what other communities send. docs/fitting.md has the
derivation.
"""

from functools import cached_property

import numpy as np

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...graph.counts import sum_over_leaving
from ...sampling.flows import Flows

# A miss in nu of this much is one of about 0.01 in the Gini index. Only within it do the leaving references count.
SLACK, PULL = 0.03, 0.01
MOST_STEPS, MOST_WORK = 100, 3e6


class Traffic:
    """The references within and between communities, as counts."""

    def __init__(self, flows: Flows) -> None:
        references = flows.weight.round()  # drops the tiny weights that only keep a flow possible
        between = (flows.source != flows.target) & (references > 0)
        self.count = flows.count
        self.source, self.target, self.weight = flows.source[between], flows.target[between], references[between]
        self.made = np.bincount(flows.source, references, self.count)
        self.received = np.bincount(flows.target, references, self.count)
        self.leaving = np.bincount(self.source, self.weight, self.count)
        self.internal = self.made - self.leaving

    @cached_property
    def mu(self) -> Array:
        return self.leaving / np.maximum(self.made, 1)

    def arriving(self, share: Array) -> Array:
        """What each community receives, if each sends this share of its leaving references."""
        return np.bincount(self.target, self.weight * share[self.source], self.count)

    def mean_over_targets(self, values: Array) -> Array:
        """For each community, the mean value of the communities that its leaving references go to."""
        return np.bincount(self.source, self.weight * values[self.target], self.count) / np.maximum(self.leaving, 1)

    def leaving_preference(self, rho: Array) -> Array:
        """The share of each community's leaving references that are preferential."""
        return np.maximum(rho - 1 + self.mu, 0) / np.maximum(self.mu, 1e-12)

    def nu(self, rho: Array) -> Array:
        preferential = np.minimum(rho * self.made, self.internal) + self.arriving(self.leaving_preference(rho))
        return np.minimum(preferential / np.maximum(self.received, 1), 1)


def solve_rho(traffic: Traffic, nu: Array, seen: Array, informative: Array) -> Array:
    """The rho that gives each community its `nu`. Where that leaves a choice, the leaving preference is as `seen`.

    A community that is not `informative` gets the mean rho of those that are.
    """
    received, made = np.maximum(traffic.received, 1), np.maximum(traffic.made, 1)
    lenders = informative if informative.any() else traffic.made > 0

    def rho_at(preference: Array) -> tuple[Array, Array, Array]:
        """Also what each community's nu lacks, and by how much all its internal references would overshoot it."""
        needed = nu * received - traffic.arriving(preference)
        supplied, spare = np.clip(needed, 0, traffic.internal), traffic.internal - needed
        # Either some internal references are accidental, or none are and some leaving ones are preferential too.
        beyond = (preference * traffic.leaving > spare) & (spare < 1.5 * SLACK * received)
        rho = np.where(beyond, traffic.internal + preference * traffic.leaving, supplied) / made
        rho[~informative] = np.average(rho[lenders], weights=made[lenders])
        return rho, (needed - supplied) / received * lenders, spare / received

    seen = np.clip(seen, 0, 1)
    preference = seen * (traffic.internal / received - nu < SLACK)
    for _ in range(int(np.clip(MOST_WORK / max(len(traffic.weight), 1), 3, MOST_STEPS))):
        rho, lacking, spare = rho_at(preference)
        called_for = traffic.mean_over_targets(lacking - np.clip(lacking, -SLACK, SLACK))
        step = np.minimum(called_for + PULL * (seen - preference), SLACK - spare)
        previous, preference = preference, np.clip(preference + step, 0, 1)
        preference[~lenders] = traffic.leaving_preference(rho)[~lenders]
        if abs(preference - previous).max() < 1e-4:
            break
    return np.clip(rho_at(preference)[0], 0, 1)


def seen_preference(g: CitationGraph, degree: Array, traffic: Traffic, nu: Array) -> Array:
    """Each community's leaving preference, read from how well cited the targets of its leaving references are.

    A node's citation number i + 1 is accidental with probability A / (A + i). That gives the mean log degree of
    the target of an accidental and of a preferential citation, and the leaving references lie between the two.
    """

    def total(values: Array) -> Array:
        return np.bincount(g.community, values, traffic.count)

    citations, nu = total(degree), np.clip(nu, 0.05, 0.95)
    offset = (citations / np.bincount(g.community) * (1 - nu) / nu)[g.community]
    log_degree = np.log1p(np.maximum(degree - 1, 0) / (offset + 0.5))
    accidental = (degree > 0) + offset * log_degree  # each node's expected number of such citations
    count, summed = total(accidental), total(accidental * log_degree)
    if_accidental = summed / np.maximum(count, 1e-12)
    if_preferential = (total(degree * log_degree) - summed) / np.maximum(citations - count, 1e-12)
    excess = total(sum_over_leaving(g, log_degree - if_accidental[g.community])) / np.maximum(traffic.leaving, 1)
    contrast = traffic.mean_over_targets(np.maximum(if_preferential - if_accidental, 0))
    return excess / np.maximum(contrast, 1e-3)

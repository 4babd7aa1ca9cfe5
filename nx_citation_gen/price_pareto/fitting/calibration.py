"""The default fit: parameters whose replicas match the graph.

Counts give p, m, mu and the variance. A community's Gini index gives its nu, and so its preferential share.
Once rho passes 1 - mu it no longer acts on the own community; that part shows in how well cited the targets
of the leaving references are. The formulas hold for endless graphs, so replicas measure their error.
"""

from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...basics.stream import branch
from ...graph.citation_graph import NO_NODES, CitationGraph
from ...graph.counts import leaving_references, sum_over_leaving
from ...measures.degrees import gini_by_community
from ...sampling.communities import Communities
from ...sampling.lengths import least_variance
from ...sampling.process import realise
from ..growth.layout import wanted_lengths
from ..paper import nu as nu_of
from ..parameters import Parameters
from ..theory.waring import nu_from_gini, waring_gini

# As many replicas as add up to this many edges, within these counts.
REPLICA_EDGES, FEWEST_REPLICAS, MOST_REPLICAS = 15e6, 1, 10
FEWEST_MEMBERS = 10  # for a community's own Gini index to say anything
MOST_LENGTHENING = 4

BORROWED = "rho borrowed: too few members or references"
ON_A_BOUND = "rho on a bound"


class Statistics(NamedTuple):
    """One value per community."""

    references: Array
    mu: Array
    gini: Array
    preferential_away: Array  # as a share of all references


def calibrate(model_class: type[Parameters], g: CitationGraph, key: int) -> tuple[Parameters, list[str]]:
    sizes = np.bincount(g.community)
    communities, real = Communities(sizes), _measure(g, sizes)
    mean = real.references / sizes
    variance = np.bincount(g.community, (g.out_degree() - mean[g.community]) ** 2) / np.maximum(sizes - 1, 1)
    informative = (sizes >= FEWEST_MEMBERS) & (mean > 0)

    def estimate(gini_error: Array, away_error: Array, kept: Array) -> tuple[Parameters, list[str]]:
        m = mean / np.maximum(kept, 1 / MOST_LENGTHENING)
        rho, flags = _rho(communities, m, real.mu, real.gini - gini_error, real.preferential_away - away_error)
        flags[~informative] = BORROWED
        lenders = informative if informative.any() else mean > 0
        rho[~informative] = np.average(rho[lenders], weights=real.references[lenders])
        mu = real.mu if len(sizes) > 1 else None
        return model_class(communities.shares, m, rho, mu, 1.0, np.maximum(variance, least_variance(m))), flags.tolist()

    model, flags = estimate(np.zeros(1), np.zeros(1), np.ones(1))
    errors = []
    for run in range(int(np.clip(REPLICA_EDGES / g.number_of_edges(), FEWEST_REPLICAS, MOST_REPLICAS))):
        errors.append(_errors(model, communities, sizes, branch(key, run)))
        # Early replicas are of a model that was still far off, so only the later half is averaged.
        model, flags = estimate(*np.mean(errors[len(errors) // 2 :], axis=0))
    return model, flags


def _errors(model: Parameters, communities: Communities, sizes: Array, key: int) -> tuple[Array, Array, Array]:
    """How far one replica's statistics are from the formulas, and the share of wanted references it made."""
    community, _ = communities.assign(int(sizes.sum()), branch(key, 0), NO_NODES.community)
    replica = realise(model, len(community), key, NO_NODES, False, community)
    measured, (a, b) = _measure(replica, sizes), model.citation_rates
    wanted = np.bincount(community, wanted_lengths(model, community, branch(key, 1))[1:])
    return (
        measured.gini - waring_gini(a + b, nu_of(a, b)),
        measured.preferential_away - np.maximum(model.each("rho") + model.leaving_share - 1, 0),
        np.where(wanted > 0, measured.references / np.maximum(wanted, 1), 1),
    )


def _rho(communities: Communities, m: Array, mu: Array, gini: Array, away: Array) -> tuple[Array, Array]:
    received = m * (1 - mu) + communities.inflow(m * mu)
    nu = nu_from_gini(received, gini)
    away = np.clip(away, 0, mu)
    spills = np.ones(len(m), bool)
    for _ in range(3):  # what the others spill changes what a community needs of its own
        own = (nu * received - communities.inflow(m * away * spills)) / np.maximum(m, 1e-12)
        # The model spills only once the own share is full. Take whichever reading is nearer to that rule.
        spills = away > 1 - mu - own
    rho = np.clip(np.where(spills, 1 - mu + away, own), 0, 1)
    flags = np.full(len(m), "", object)
    flags[own > 1 - mu + 0.1] = "more unequal than its mixing allows"
    flags[(rho < 1e-9) | (rho > 1 - 1e-9)] = ON_A_BOUND
    return rho, flags


def _measure(g: CitationGraph, sizes: Array) -> Statistics:
    def total(values: Array) -> Array:
        return np.bincount(g.community, values, len(sizes))

    degree = g.in_degree()
    references, gini = total(g.out_degree()), gini_by_community(g.community, degree, len(sizes))
    if len(sizes) == 1:
        return Statistics(references, np.zeros(1), gini, np.zeros(1))

    # A node's citation number i is accidental with probability A / (A + i). That tells how famous the
    # target of an accidental and of a preferential citation is on average.
    citations = total(degree)
    nu = np.clip(nu_from_gini(citations / sizes, gini), 0.05, 0.95)
    offset = (citations / sizes * (1 - nu) / nu)[g.community]
    fame = np.log1p(np.maximum(degree - 1, 0) / (offset + 0.5))
    accidental = (degree > 0) + offset * fame
    accidental_count, accidental_fame = total(accidental), total(accidental * fame)
    plain = accidental_fame / np.maximum(accidental_count, 1e-12)
    famous = (total(degree * fame) - accidental_fame) / np.maximum(citations - accidental_count, 1e-12)
    contrast = sizes * np.maximum(famous - plain, 0)
    contrast_elsewhere = (contrast.sum() - contrast) / (sizes.sum() - sizes)

    excess = total(sum_over_leaving(g, fame - plain[g.community])) / np.maximum(contrast_elsewhere, 1e-3)
    made = np.maximum(references, 1)
    return Statistics(references, total(leaving_references(g)) / made, gini, excess / made)

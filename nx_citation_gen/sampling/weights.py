"""Weights for any graph: a node's strength is its degree to the power `beta`, and a share `mu_weight` leaves.

An edge's weight is the product of a factor for each of its ends and one for its kind. Iterative scaling finds them.
"""

from typing import NamedTuple

import numpy as np

from ..basics.parameters import Array
from ..errors import UnmetError
from ..graph.citation_graph import CitationGraph
from ..native.kernel import Kernel
from ..native.primitives import prefetch, unsigned
from ..native.types import Floats, Floats2D, Int8s, Int32s, Int64s
from ..truth.mixing import leaving_edges

INNER, LEAVING, OF_OUTLIER = range(3)  # the kinds of edge
FACTOR, STRENGTH = range(2)
# The median error in the strengths is at most PROMISED. The turns end once MOST_NODES are CLOSE.
PROMISED, CLOSE, MOST_NODES, MOST_TURNS = 0.01, 0.004, 0.9, 150
# A hub may want more strength than its neighbours have to give. This bound on its factor keeps it from draining them.
MOST_PULL = 10
PREFETCH_AHEAD = 32


class Factors(NamedTuple):
    indptr: Int64s
    indices: Int32s
    kinds: Int8s  # of each edge
    of_kind: Floats
    nodes: Floats2D  # each node's FACTOR and STRENGTH, side by side so that one memory read gets both


def with_weights(g: CitationGraph, mu_weight: float, beta: float) -> CitationGraph:
    kinds, degree = _kinds(g), g.in_degree() + g.out_degree()
    counts = np.array([np.count_nonzero(kinds == kind) for kind in (INNER, LEAVING)])
    shares, linked = np.array([1 - mu_weight, mu_weight]), degree > 0
    for kind in np.flatnonzero((counts > 0) != (shares > 0))[: int(counts.any())]:
        some = "some" if counts[kind] else "no"
        raise UnmetError(
            f"mu_weight cannot be {mu_weight:g}: weights are positive, and {some} edges "
            f"{'leave' if kind == LEAVING else 'stay in'} their communities"
        )
    aim, nodes, of_kind = np.maximum(degree, 1) ** beta, np.empty((len(g), 2)), np.ones(3)
    nodes[:, FACTOR] = first = aim / np.maximum(degree, 1) / np.sqrt(aim[linked].sum() / max(degree.sum(), 1) or 1)
    of_kind[:2] = np.where(counts > 0, shares * counts.sum() / np.maximum(counts, 1), 1)
    factors, work, ratio = Factors(g.indptr, g.indices, kinds, of_kind, nodes), len(kinds) / 4, np.ones(len(g))
    for _ in range(MOST_TURNS if len(kinds) else 0):
        step = np.sqrt(ratio * np.sqrt(ratio))  # both ends of an edge move, so a full step would overshoot
        nodes[:, FACTOR] = np.clip(nodes[:, FACTOR] * step, first / MOST_PULL**3, first * MOST_PULL)
        nodes[:, STRENGTH], totals = 0, np.zeros(3)
        _add_up.over(0, len(g), factors, totals, work=work)
        np.divide(aim, nodes[:, STRENGTH], out=ratio, where=linked)
        correction = np.divide(shares * totals[:2].sum(), totals[:2], out=np.ones(2), where=counts > 0)
        of_kind[:2] *= correction
        errors = abs(ratio[linked] - 1) + abs(correction - 1).max()
        if np.mean(errors < CLOSE) > MOST_NODES:
            break
    if len(kinds) and (error := np.median(errors)) > PROMISED:
        raise UnmetError(
            f"with mu_weight = {mu_weight:g}, most strengths miss degree ** {beta:g} by {error:.0%}, as too many "
            "nodes lack edges of one kind; bring mu_weight nearer to the mixing, or beta nearer to 1"
        )
    weights = np.empty(len(kinds))
    _multiply.over(0, len(g), factors, weights, work=work)
    return g.unchecked_copy(edge_data={**g.edge_data, "weight": weights})


def _kinds(g: CitationGraph) -> Array:
    kinds = leaving_edges(g.truth, g.indptr, g.indices).view(np.int8)
    if (outliers := g.truth.outliers) is not None:
        kinds[outliers.repeat(g.out_degree()) | outliers[g.indices]] = OF_OUTLIER
    return kinds


@Kernel
def _add_up(start: int, stop: int, factors: Factors, totals: Floats) -> None:
    """Each node's strength, and the weight of each kind of edge."""
    indptr, indices, kinds, of_kind, nodes = factors
    for node in range(start, stop):
        factor, strength = nodes[node, FACTOR], 0.0
        for edge in range(indptr[node], indptr[node + 1]):
            prefetch(nodes, 2 * indices[unsigned(min(edge + PREFETCH_AHEAD, len(indices) - 1))])
            target, kind = unsigned(indices[unsigned(edge)]), unsigned(kinds[unsigned(edge)])
            weight = factor * nodes[target, FACTOR] * of_kind[kind]
            nodes[target, STRENGTH] += weight
            totals[kind] += weight
            strength += weight
        nodes[node, STRENGTH] += strength


@Kernel
def _multiply(start: int, stop: int, factors: Factors, weights: Floats) -> None:
    indptr, indices, kinds, of_kind, nodes = factors
    for node in range(start, stop):
        for edge in range(indptr[node], indptr[node + 1]):
            weights[edge] = nodes[node, FACTOR] * nodes[indices[edge], FACTOR] * of_kind[kinds[edge]]

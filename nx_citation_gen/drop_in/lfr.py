"""The LFR benchmark's sizes, degrees and mixing, in a citation network. Each graph is checked against them."""

from typing import Any, NamedTuple, NoReturn

import networkx as nx
import numpy as np

from ..basics.parameters import Array, whole_number
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..native.stream import branch, key_from
from ..sampling.sizes import power_law_sizes, sizes_exist
from .lfr_model import Shape, community_degrees, first_guess, solve
from .lfr_request import Request
from .lowest_degree import fill_up, raise_degrees

# What is promised. In small graphs, whole edges and chance need more.
MEAN_DEGREE, MIXING, COMMUNITY_MIXING, DISTANCE = 0.01, 0.005, 0.04, 0.1
# Shares of those at which the search ends: at first, and after a sixth of its graphs.
GOOD, GOOD_ENOUGH = 0.8, 0.95
MOST_GRAPHS, MOST_SIZE_DRAWS = 60, 30
MOVES = (0, -1), (1, 0), (0, 1), (-1, 0)  # of rho and of the last lists


class Miss(NamedTuple):
    ratio: float  # of an error to its bound
    reason: str


def lfr_graph(request: Request, max_iters: Any, seed: Any) -> nx.Graph:
    g, miss = _search(request, min(whole_number("max_iters", max_iters, 1), MOST_GRAPHS), key_from(seed))
    members = np.split(g.community.argsort(kind="stable"), np.bincount(g.community).cumsum()[:-1])
    about = {"labels": tuple(set(nodes.tolist()) for nodes in members), "node_data": {"time": np.arange(len(g))}}
    G = g.unchecked_copy(**about).to_networkx(nx.Graph)
    raise_degrees(G, degrees := _degrees(g), request)
    if miss.ratio > 1 or degrees.min() < (request.min_degree or 0):
        fill_up(G, degrees, request)
        if (miss := _worst_miss(request, g.community, degrees, *np.array(G.edges, int).reshape(-1, 2).T)).ratio > 1:
            _give_up(miss)
    if degrees.min() < (request.min_degree or 0):
        _give_up(Miss(np.inf, f"the lowest degree is {degrees.min()}; raise max_degree or max_community"))
    if (miss := _distance(request, degrees)).ratio > 1:
        _give_up(miss)
    return G


def _search(request: Request, most: int, key: int) -> tuple[CitationGraph, Miss]:
    """The first guess nearly always serves. If not, move its settings one at a time while that helps."""
    shape = centre = first_guess(request.law)
    closest, at_centre, move, failures, step = Miss(np.inf, ""), np.inf, 0, 0, 0.2
    smallest = request.smallest
    for attempt in range(most):
        attempt_key = branch(key, attempt)
        if at_centre == np.inf:
            sizes, degree = _communities(request, smallest, branch(attempt_key, 0))
        g = solve(request, sizes, degree, shape, branch(attempt_key, 1)).sample(request.n, branch(attempt_key, 2))
        if (miss := _worst_miss(request, g.community, _degrees(g), g.sources(), g.indices)) < closest:
            closest, best = miss, g
        if closest.ratio <= (GOOD if attempt < most // 6 else GOOD_ENOUGH):
            break
        if miss.ratio < at_centre:
            centre, at_centre, failures = shape, miss.ratio, 0
        else:
            move, failures = (move + 1) % len(MOVES), failures + 1
        if failures == len(MOVES):  # no move helps: go on with finer steps, and new sizes that leave more room
            larger = min(smallest + 1 + smallest // 2, (request.smallest + request.largest) // 2)
            smallest = larger if sizes_exist(request.n, larger, request.largest) else smallest
            shape, at_centre, step = centre, np.inf, step * 0.6
        else:
            rho, last_list = (step * sign for sign in MOVES[move])
            shape = Shape(min(max(centre.rho + rho, 0), 0.95), centre.last_list * (1 + last_list))
    return best, closest


def _communities(request: Request, low: int, key: int) -> tuple[Array, Array]:
    """Sizes that can hold the edges, and their mean degrees. The bounds narrow if a draw cannot."""
    n, high = request.n, request.largest
    for attempt in range(MOST_SIZE_DRAWS):
        sizes = np.array(power_law_sizes(n, request.tau2, low, high, branch(key, attempt)))
        degree = community_degrees(request, sizes)
        ends = sizes * degree
        if ends.sum() < n * request.law.mean * (1 - MEAN_DEGREE / 10):
            bounds = low + 1 + low // 10, high
        elif request.mu and 2 * ends.max() > ends.sum() * (1 + MIXING):  # the others cannot take its leaving edges
            bounds = low, high - 1 - high // 10
        else:
            break
        low, high = bounds if bounds[0] <= bounds[1] and sizes_exist(n, *bounds) else (low, high)
    return sizes, degree


def _worst_miss(request: Request, community: Array, degrees: Array, sources: Array, targets: Array) -> Miss:
    edges, mu, mean = max(len(targets), 1), request.mu, request.law.mean
    citing, cited = community[sources], community[targets]
    leaves, ends = citing != cited, np.maximum(np.bincount(community, degrees), 1)
    outer = np.bincount(citing, leaves, len(ends)) + np.bincount(cited, leaves, len(ends))
    off = abs(outer / ends - mu) / np.maximum(COMMUNITY_MIXING, 2.5 / ends)
    mixing, worst = outer.sum() / (2 * edges), off.argmax()
    room = "allow larger communities, or a max_degree further above the average"
    return max(
        Miss(
            abs(2 * edges / request.n / mean - 1) / max(MEAN_DEGREE, 2 / edges),
            f"the mean degree is {2 * edges / request.n:.4g} in place of {mean:.4g}; {room}",
        ),
        Miss(abs(mixing - mu) / max(MIXING, 1.5 / edges), f"the mixing is {mixing:.3f} in place of {mu:g}; {room}"),
        Miss(off[worst], f"one community's mixing is {outer[worst] / ends[worst]:.3f} in place of {mu:g}; {room}"),
        _distance(request, np.maximum(degrees, request.law.floor)),
    )


def _distance(request: Request, degrees: Array) -> Miss:
    distance = request.law.distance(degrees)
    return Miss(
        distance / max(DISTANCE, 1.5 / request.n**0.5),
        f"the degrees are at a KS distance of {distance:.2f} from the power law, which runs from {request.law.floor} "
        f"to {request.highest}; bring tau1 nearer to 2.5, or max_degree nearer to three times the mean degree",
    )


def _give_up(miss: Miss) -> NoReturn:
    raise ParameterError(f"no citation network was found for these settings: at best, {miss.reason}")


def _degrees(g: CitationGraph) -> Array:
    return np.bincount(g.indices, minlength=len(g)) + g.out_degree()

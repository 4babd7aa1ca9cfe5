"""With the mixing set, every seed gives nearly all of the edges asked for, or else the request is refused."""

import math
from dataclasses import replace

import numpy as np

from ..basics.parameters import Array
from ..errors import ParameterError
from ..graph.citation_graph import CitationGraph
from ..native.draws import shuffled
from ..native.stream import branch
from ..sampling.room import share_with_room
from ..sampling.rounding import round_to_nearest
from .process import Process, expected_sizes, realise

PROMISED = 0.95
REQUIRED = 0.96  # of an estimate or a trial graph; the margin lets most other graphs keep the promise
TRIAL_KEY, MOST_DRAWS = 0x7E57, 40
LARGEST_SEARCHED = 200_000  # nodes and edges; beyond, the search for an `m` that fits grows no trial graphs


def deliver(process: Process, N: int, key: int, initial: CitationGraph, multigraph: bool) -> CitationGraph:
    """The seed's graph. If chance left it short of edges, it is drawn again, with the expected community sizes."""
    if process._demand is None or N < 2:
        return realise(process, N, key, initial, multigraph)
    check_room(process, N, initial, multigraph)
    if _has_edges(process, g := realise(process, N, key, initial, multigraph), initial, PROMISED):
        return g
    for draw_key in [*(branch(key, -1 - draw) for draw in range(MOST_DRAWS)), TRIAL_KEY]:
        if _has_edges(process, g := _with_expected_sizes(process, N, draw_key, initial, multigraph), initial, PROMISED):
            return g
    raise RuntimeError("no graph had the edges that there is room for; please report this, with the model and seed")


def check_room(process: Process, N: int, initial: CitationGraph, multigraph: bool) -> None:
    """Refuse a request that lacks room. The answer does not depend on any seed, so a loop over seeds asks once."""
    if process._demand is None or N < 2 or (not len(initial) and vars(process).get("_has_room") == (N, multigraph)):
        return
    if not _fits(process, N, initial, multigraph, may_try=True):
        cap = "" if process._demand.max_degree is None else " and under this max_degree"
        raise ParameterError(
            f"N = {N:,} nodes in these communities have no room for {PROMISED:.0%} of the edges at this mixing{cap}; "
            f"{_what_fits(process, N, initial, multigraph)}, or else use more nodes or fewer communities"
        )
    if not len(initial):
        process.keep(_has_room=(N, multigraph))


def _fits(process: Process, N: int, initial: CitationGraph, multigraph: bool, may_try: bool) -> bool:
    """Two estimates settle most requests, and one trial graph the rest."""
    assert process._demand is not None
    room = process._demand, *_sizes(process, N, initial), not multigraph
    if share_with_room(*room, cautious=True) >= REQUIRED:
        return True
    if not may_try or share_with_room(*room, cautious=False) < REQUIRED:
        return False
    return _has_edges(process, _with_expected_sizes(process, N, TRIAL_KEY, initial, multigraph), initial, REQUIRED)


def _what_fits(process: Process, N: int, initial: CitationGraph, multigraph: bool) -> str:
    """Search for the largest `m` that fits. Each candidate is rounded before it is tried, so the advice is exact."""
    m = process.parameters["m"]
    one_for_all = isinstance(m, float)
    advice, low, high = "no m would fit", math.log(1e-3 / np.max(m)), 0.0
    for _ in range(11):
        middle = (low + high) / 2
        number = float(f"{math.exp(middle) * (m if one_for_all else 1):.2g}")
        try:
            smaller = replace(process, m=number if one_for_all else np.multiply(m, number))  # type: ignore[call-arg]
            may_try = N * (1 + smaller.each("m") @ smaller.communities.shares) <= LARGEST_SEARCHED
            fits = _fits(smaller, N, initial, multigraph, may_try)
        except ParameterError:  # the distribution of the out-degrees does not allow this mean
            fits = False
        if fits:
            advice, low = f"m = {number:g} would fit" if one_for_all else f"m times {number:g} would fit", middle
        else:
            high = middle
    return advice


def _sizes(process: Process, N: int, initial: CitationGraph) -> tuple[Array, Array]:
    """The expected sizes as whole numbers, and the initial nodes among them."""
    sizes = round_to_nearest(expected_sizes(process, N, initial))
    return sizes, np.bincount(initial.community, minlength=len(sizes))


def _with_expected_sizes(process: Process, N: int, key: int, initial: CitationGraph, multigraph: bool) -> CitationGraph:
    sizes, given = _sizes(process, N, initial)
    new = shuffled(np.arange(len(sizes), dtype=np.int32).repeat(sizes - given), branch(key, 0))
    return realise(process, N, key, initial, multigraph, np.concatenate([initial.community, new]))


def _has_edges(process: Process, g: CitationGraph, initial: CitationGraph, share: float) -> bool:
    m, new = process.each("m"), g.community[len(initial) :]
    made = g.number_of_edges() - initial.number_of_edges()
    return made >= share * m.max() * len(new) or made >= share * math.floor(m[new].sum())

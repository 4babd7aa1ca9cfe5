"""Either every seed gives the graph that was asked for, or the request is refused for every seed."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..basics.parameters import Array
from ..errors import ParameterError, UnmetError
from ..graph.citation_graph import CitationGraph
from ..native.draws import shuffled
from ..native.stream import branch
from ..sampling.room import share_with_room
from ..sampling.rounding import round_to_nearest
from .process import Process, expected_sizes, realise

MARGIN = 0.8  # of the missing edges that are allowed, the share that an estimate or a trial graph may miss
TRIAL_KEY = 0x7E57
MOST_DRAWS, FEWEST_DRAWS = 40, 6  # large graphs vary less, and cost more
LARGEST_SEARCHED = 200_000  # nodes and edges; beyond, the search for an `m` that fits grows no trial graphs


def deliver(process: Process, N: int, key: int, initial: CitationGraph, multigraph: bool) -> CitationGraph:
    """The seed's graph. If chance left it short of the request, it is drawn again, with the expected sizes."""
    check_request(process, N, initial, multigraph)
    for draw in range(MOST_DRAWS if N < LARGEST_SEARCHED else FEWEST_DRAWS):
        try:
            if draw:
                g = _redrawn(process, N, branch(key, -draw), initial, multigraph)
            else:
                g = realise(process, N, key, initial, multigraph)
        except UnmetError:
            continue
        if _has_edges(process, g, initial, process._promised_edges):
            return g
    if _has_edges(process, g := _redrawn(process, N, TRIAL_KEY, initial, multigraph), initial, process._promised_edges):
        return g
    raise _no_room(process, N, initial, multigraph)


def check_request(process: Process, N: int, initial: CitationGraph, multigraph: bool) -> None:
    """Refuse a request that cannot be met. The answer does not depend on any seed, so a loop over seeds asks once."""
    if vars(process).get("_can_meet") == (N, multigraph) and not initial.initial_nodes:
        return
    if not _fits(process, N, initial, multigraph, may_try=True):
        raise _no_room(process, N, initial, multigraph)
    if not initial.initial_nodes:
        process.keep(_can_meet=(N, multigraph))


def _fits(process: Process, N: int, initial: CitationGraph, multigraph: bool, may_try: bool) -> bool:
    """Two estimates settle most requests, and one trial graph the rest. That graph may raise its own refusal."""
    (sizes, given), required = _sizes(process, N, initial), 1 - MARGIN * (1 - process._promised_edges)
    demand, sure = process._demand if N > 1 else None, True
    if demand is not None and share_with_room(demand, sizes, given, not multigraph, cautious=True) < required:
        sure = False
        if share_with_room(demand, sizes, given, not multigraph, cautious=False) < required:
            return False
    needs_trial = process._needs_trial(sizes, initial) or not sure
    if not (needs_trial and may_try):
        return sure
    return _has_edges(process, _redrawn(process, N, TRIAL_KEY, initial, multigraph), initial, required)


def _no_room(process: Process, N: int, initial: CitationGraph, multigraph: bool) -> ParameterError:
    cap = " and under this max_degree" if process._demand and process._demand.max_degree else ""
    return ParameterError(
        f"N = {N:,} nodes in these communities have no room for {process._promised_edges:.0%} of the edges at this "
        f"mixing{cap}; {_what_fits(process, N, initial, multigraph)}, or else use more nodes or fewer communities"
    )


def _what_fits(process: Process, N: int, initial: CitationGraph, multigraph: bool) -> str:
    """Search for the largest `m` that fits. Each candidate is rounded before it is tried, so the advice is exact."""
    m = process.parameters["m"]
    one_for_all = isinstance(m, float)
    advice, low, high = "no m would fit", math.log(1e-3 / np.max(m)), 0.0
    for _ in range(11):
        middle, fits = (low + high) / 2, False
        number = float(f"{math.exp(middle) * (m if one_for_all else 1):.2g}")
        with suppress(ParameterError):  # as when the distribution of the out-degrees does not allow this mean
            smaller = replace(process, m=number if one_for_all else np.multiply(m, number))  # type: ignore[call-arg]
            may_try = N * (1 + smaller.each("m") @ smaller.communities.shares) <= LARGEST_SEARCHED
            fits = _fits(smaller, N, initial, multigraph, may_try)
        if fits:
            advice, low = f"m = {number:g} would fit" if one_for_all else f"m times {number:g} would fit", middle
        else:
            high = middle
    return advice


def _sizes(process: Process, N: int, initial: CitationGraph) -> tuple[Array, Array]:
    """The expected sizes as whole numbers, and the initial nodes among them."""
    sizes = round_to_nearest(expected_sizes(process, N, initial))
    return sizes, np.bincount(initial.community, minlength=len(sizes))


def _redrawn(process: Process, N: int, key: int, initial: CitationGraph, multigraph: bool) -> CitationGraph:
    if process._demand is None:
        return realise(process, N, key, initial, multigraph)
    sizes, given = _sizes(process, N, initial)
    new = shuffled(np.arange(len(sizes), dtype=np.int32).repeat(sizes - given), branch(key, 0))
    return realise(process, N, key, initial, multigraph, np.concatenate([initial.community, new]))


def _has_edges(process: Process, g: CitationGraph, initial: CitationGraph, share: float) -> bool:
    if process._demand is None or len(g) < 2:
        return True
    m, new, made = process._demand.m, g.community[len(initial) :], g.number_of_edges() - initial.number_of_edges()
    if made >= share * m.max() * len(new):
        return True
    asked = np.append(m, m @ process.communities.shares)[new].sum()  # an outlier's community is -1
    return made >= share * math.floor(asked)

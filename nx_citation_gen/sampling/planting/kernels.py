"""The two passes over a grown graph: one makes its edges follow the cover, the other sets the mixing at each level."""

from ...basics.parameters import Array
from ...native.kernel import Kernel
from ...native.primitives import below, bisect, helper, prefetch, unsigned
from ...native.stream import branch
from ...native.types import Bools, Int8s, Int64s
from .cover import OUTLIER, any_community, belongs, community_of, count_of, reach
from .exchange import ANY_REACH, Exchange, find, pop, swap
from .hierarchy import NONE, at_distance

CERTAIN = 2**32  # chances are whole numbers out of this
GOLDEN_STEP = int(0.6180339887 * CERTAIN)  # spreads the picks evenly over a reference list
AHEAD = 24  # edges, for prefetching
PATIENCE, LONGEST_WAIT = 4, 16  # targets that may wait for a free reference before one is made free; and at all


@Kernel
def follow_cover(start: int, stop: int, key: int, exchange: Exchange, to_come: Int64s, reaches: Int8s) -> None:
    """Spread the inner edges of overlapping nodes over their communities, and the edges of outliers over all.

    `to_come` counts each community's members that have not arrived. Each edge's reach is stored.

    Such a node's citations wait for a new citer: in stack `k + c` for a member of community c, or in one of the
    last two stacks for anyone. Those two take turns, so that no node takes back what it has just given up.
    """
    cover, indices, k, last = exchange.cover, exchange.indices, len(to_come), len(exchange.indices) - 1
    for node in range(start, stop):
        code, first, end = cover.code[node] + 0, exchange.indptr[node], exchange.indptr[node + 1]
        for number in range(count_of(cover, code)):
            to_come[community_of(cover, code, number)] -= 1
        for edge in range(first, end):
            _look_ahead(exchange, min(edge + AHEAD, last), min(edge + 2 * AHEAD, last))
            theirs = cover.code[unsigned(indices[unsigned(edge)])] + 0
            if code | theirs < 0:
                _redirect(exchange, to_come, node, edge, branch(key, 2 * edge))
                theirs = cover.code[unsigned(indices[unsigned(edge)])] + 0
            reaches[unsigned(edge)] = reach(cover, exchange.hierarchy, code, theirs)
        for number in range(-1, count_of(cover, code) if end > first else -1):
            community = community_of(cover, code, number) if number >= 0 else OUTLIER
            stack = k + community if number >= 0 else 2 * k + (node & 1)
            patience = min(PATIENCE, to_come[community] // 8) if number >= 0 else 0
            if exchange.height[stack] > patience:
                _make_room(exchange, node, stack, patience, community, reaches, branch(key, 2 * first + 1) + number)
        exchange.arrived[exchange.routes.community[node]] += 1


@helper
def _look_ahead(exchange: Exchange, near: int, far: int) -> None:
    """Prefetch the code of one edge's target; and for a nearer edge, whose code has come, what that leads to."""
    cover, target = exchange.cover, exchange.indices[unsigned(near)]
    code = cover.code[unsigned(target)]
    prefetch(cover.code, exchange.indices[unsigned(far)])
    prefetch(cover.table, max(-2 - code, 0))
    prefetch(exchange.routes.community, target * (code == OUTLIER))


@helper
def _redirect(exchange: Exchange, to_come: Array, node: int, edge: int, key: int) -> None:
    """Each end of an edge draws one of its communities. If these differ, the two ends part."""
    cover, first_community, k, old = exchange.cover, exchange.routes.community, len(to_come), exchange.indices[edge]
    code, theirs = cover.code[node] + 0, cover.code[old] + 0
    grown_in = first_community[old] + 0 if theirs == OUTLIER else community_of(cover, theirs, 0)
    home, inner = any_community(cover, theirs, branch(key, -1)), grown_in == first_community[node]
    if code == OUTLIER:
        wanted, inner = first_community[below(key, node)] + 0, False
    elif inner or theirs == OUTLIER:
        wanted = any_community(cover, code, key) if inner else grown_in
    else:
        return
    if wanted == home:
        return
    stack = home
    if theirs < 0:
        waiting, citers = (
            (k + home, to_come[home]) if theirs != OUTLIER else (2 * k + 1 - (node & 1), len(cover.code) - node - 2)
        )
        if exchange.height[waiting] < min(citers, LONGEST_WAIT + exchange.indptr[node + 1] - exchange.indptr[node]):
            stack = waiting
        elif theirs == OUTLIER or (inner and belongs(cover, theirs, wanted)):
            return  # no one else has room to cite it
    new = pop(exchange, k + wanted, node, ANY_REACH) if inner else NONE
    if new == NONE:
        new = find(exchange, wanted, node, ANY_REACH, key)
    if new != NONE:
        swap(exchange, edge, new, stack)


@helper
def _make_room(
    exchange: Exchange, node: int, stack: int, patience: int, community: int, reaches: Array, key: int
) -> None:
    """Cite waiting targets in place of random references within the community, or for outliers of any references."""
    cover, first, length = exchange.cover, exchange.indptr[node], exchange.indptr[node + 1] - exchange.indptr[node]
    for attempt in range(2 * length + 2):
        draw = branch(key, attempt)
        edge = first + below(draw, length)
        theirs = cover.code[exchange.indices[edge]] + 0
        if theirs != OUTLIER and (community == OUTLIER or belongs(cover, theirs, community)):
            new = pop(exchange, stack, node, ANY_REACH)
            if new == NONE:
                break
            home = any_community(cover, theirs, branch(draw, 0)) if community == OUTLIER else community
            swap(exchange, edge, new, home)
            reaches[edge] = reach(cover, exchange.hierarchy, cover.code[node] + 0, cover.code[new] + 0)
            if exchange.height[stack] <= patience:
                break


@Kernel
def pick_edges(start: int, stop: int, key: int, indptr: Int64s, reaches: Int8s, chances: Int64s, picked: Bools) -> None:
    """Pick each edge with the chance of its reach."""
    for node in range(start, stop):
        bits = below(branch(key, -1 - node), CERTAIN)
        for edge in range(indptr[node], indptr[node + 1]):
            bits = (bits + GOLDEN_STEP) & CERTAIN - 1
            picked[unsigned(edge)] = bits < chances[unsigned(reaches[unsigned(edge)])]


@Kernel
def set_mixing(
    start: int, stop: int, key: int, exchange: Exchange, reaches: Int8s, surplus: Int64s, picked: Int64s
) -> None:
    """Turn the picked edges, while their reach is in `surplus`, into edges of a reach that is lacking."""
    index, last = bisect(picked, exchange.indptr[start], 0, len(picked)), len(picked) - 1
    for node in range(start, stop):
        while index <= last and picked[index] < exchange.indptr[node + 1]:
            _look_ahead(exchange, picked[min(index + AHEAD // 4, last)], picked[min(index + AHEAD // 2, last)])
            edge, index = picked[index], index + 1
            if surplus[unsigned(reaches[unsigned(edge)])] > 0:
                _change_reach(exchange, node, edge, reaches, surplus, branch(key, edge))
        exchange.arrived[exchange.routes.community[node]] += 1


@helper
def _change_reach(exchange: Exchange, node: int, edge: int, reaches: Array, surplus: Array, key: int) -> None:
    cover, steps, lacking = exchange.cover, 0, 0
    for other in range(len(surplus)):
        lacking += max(-surplus[unsigned(other)], 0)
    point = below(branch(key, -4), lacking)
    for other in range(len(surplus)):  # a reach in proportion to what it lacks
        point -= max(-surplus[unsigned(other)], 0)
        steps += point >= 0
    own = any_community(cover, cover.code[node] + 0, branch(key, -1))
    wanted = at_distance(exchange.hierarchy, exchange.routes, own, steps, branch(key, -2))
    if wanted == NONE or reach(cover, exchange.hierarchy, cover.code[node] + 0, wanted) < steps:
        return  # through another of the node's communities, all of those members are too near
    new = find(exchange, wanted, node, steps, key)
    if new != NONE:
        swap(exchange, edge, new, any_community(cover, cover.code[exchange.indices[edge]] + 0, branch(key, -3)))
        surplus[reaches[edge]] -= 1
        surplus[steps] += 1
        reaches[edge] = steps

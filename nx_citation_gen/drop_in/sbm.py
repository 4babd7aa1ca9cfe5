"""The stochastic block model's edge counts, in a citation network."""

from itertools import islice
from typing import Any

import networkx as nx
import numpy as np

from ..basics import memory
from ..basics.arrays import starts_of
from ..basics.parameters import MAX_NODES, SHARE, Array, Rule, number, numbers_of, refuse
from ..errors import InfeasibleError, ParameterError
from ..graph.citation_graph import NO_NODES
from ..graph.export import networkx_form
from ..graph.selection import select
from ..model.process import realise
from ..native.draws import uniforms
from ..native.stream import branch, key_from
from ..price_pareto.model import PricePareto

SIZE: Rule = ("a whole number, 0 or more", lambda x: (x >= 0) & (x <= MAX_NODES) & (np.floor(x) == x))
ASYMMETRY = 1e-8  # what NetworkX allows
EVENNESS = 0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.97  # how far arrivals move from chance towards taking turns


def sbm_graph(sizes: Any, p: Any, nodelist: Any, seed: Any, directed: bool, selfloops: bool, rho: Any) -> nx.Graph:
    if selfloops:
        refuse("selfloops", "False, as a node cites only earlier ones and so never itself", selfloops)
    sizes = numbers_of("sizes", sizes, SIZE).astype(np.int64)
    N, key = int(sizes.sum()), key_from(seed)
    expected = _expected_edges(sizes, _densities(p, len(sizes), directed), directed)
    memory.require(networkx_form(False), N, expected.sum())
    ids = _ids(nodelist, N)
    if N:
        block, source, target, edges = _arrivals_and_counts(sizes, expected, directed, key)
        m = np.bincount(source, edges, len(sizes)) / np.maximum(sizes, 1)
        model = PricePareto(sizes, m, rho, flows={"source": source, "target": target, "weight": edges})
    else:
        block, model = NO_NODES.community, PricePareto(max(len(sizes), 1), 0, rho)

    g = realise(model, N, branch(key, 3), NO_NODES, False, block).unchecked_copy(model=model)
    time = block.argsort(kind="stable")
    h = select(g, nodes=time).unchecked_copy(ids=ids, node_data={"block": block[time], "time": time})
    G = h.to_networkx(nx.DiGraph if directed else nx.Graph)
    nodes = iter(G)
    blocks = [set(islice(nodes, size)) for size in sizes.tolist()]
    G.graph.update(g.attributes(), partition=blocks, name="stochastic_block_model")
    return G


def partition_graph(sizes: Any, p_in: Any, p_out: Any, seed: Any, directed: bool, rho: Any) -> nx.Graph:
    count = len(numbers_of("sizes", sizes, SIZE))
    memory.require("arrays", count, count**2)
    p = np.where(np.eye(count, dtype=bool), number("p_in", p_in, SHARE), number("p_out", p_out, SHARE))
    return sbm_graph(sizes, p, None, seed, directed, False, rho)


def _densities(p: Any, count: int, directed: bool) -> Array:
    rule = f"a {count} by {count} array of numbers, as sizes has {count} blocks"
    try:
        density = np.asarray(p)
    except ValueError:
        refuse("p", rule, p)
    if density.dtype.kind not in "biuf" or (density.shape != (count, count) and (count or density.size)):
        refuse("p", rule, p)
    density = density.astype(float).reshape(count, count)
    for row, column in np.argwhere(~((density >= 0) & (density <= 1)))[:1]:
        refuse(f"p[{row}][{column}]", "between 0 and 1", density[row, column])
    for row, column in np.argwhere(abs(density - density.T) > (1 if directed else ASYMMETRY))[:1]:
        rule = f"symmetric unless directed=True, but p[{column}][{row}] is {density[column, row]:g}"
        raise ParameterError(f"p must be {rule} and p[{row}][{column}] is {density[row, column]:g}")
    return density


def _ids(nodelist: Any, N: int) -> Array | None:
    if nodelist is None:
        return None
    try:
        ids = np.fromiter(nodelist, object)
        distinct = set(ids)
    except TypeError:
        refuse("nodelist", "a sequence of hashable nodes", nodelist)
    if not len(ids) == len(distinct) == N or None in distinct:
        refuse("nodelist", f"{N} different nodes, as sizes sums to that", nodelist)
    return ids


def _expected_edges(sizes: Array, density: Array, directed: bool) -> Array:
    """For each pair of blocks. Undirected, only the upper triangle is filled."""
    pairs = np.outer(sizes * 1.0, sizes)
    np.fill_diagonal(pairs, sizes * (sizes - 1.0) / (1 if directed else 2))
    expected = pairs * (density if directed else np.triu(density))
    for row, column in np.argwhere(bool(directed) & (expected - pairs / 2 > np.maximum(1, expected / 200)))[:1]:
        raise InfeasibleError(
            f"p[{row}][{column}] is too high for directed=True: it asks for {expected[row, column]:,.0f} edges, and "
            f"there is room for {pairs[row, column] / 2:,.0f}, as a node cites only earlier ones. "
            "Keep the densities at 0.5 or below, or use directed=False"
        )
    return expected


def _arrivals_and_counts(sizes: Array, expected: Array, directed: bool, key: int) -> tuple[Array, Array, Array, Array]:
    """Each arriving node's block; and the citing block, the cited block and the edges of each pair that has any."""
    rounded = np.floor(expected + uniforms(branch(key, 0), expected.size).reshape(expected.shape))
    source, target = rounded.nonzero()
    edges, by_block = rounded[source, target], np.arange(len(sizes), dtype=np.int32).repeat(sizes)
    time = uniforms(branch(key, 1), len(by_block))
    block = by_block[time.argsort()]
    if not directed:  # an edge points whichever way the order of arrival lets it
        forward = np.floor(edges / 2 + uniforms(branch(key, 2), len(edges)))
        backward_room = _room(block, sizes, target, source, edges - forward)
        forward = np.clip(forward, edges - backward_room, _room(block, sizes, source, target, forward + edges))
        return block, np.append(source, target), np.append(target, source), np.append(forward, edges - forward)

    # Blocks that take turns leave half of the pairs in each direction. But their turns tell the blocks apart, so the
    # arrivals are only as even as the edges need.
    rank = np.arange(len(by_block)) - starts_of(sizes)[by_block]
    turn = (rank + 0.5) / sizes[by_block]
    for evenness in EVENNESS:
        block = by_block[(evenness * turn + (1 - evenness) * time).argsort()]
        if (_room(block, sizes, source, target, edges) >= edges).all():
            return block, source, target, edges
    block = by_block[np.lexsort(((by_block + 1) * (-1) ** rank, turn))]  # in a tie, each goes first in turn
    return block, source, target, np.minimum(edges, _room(block, sizes, source, target, edges))


def _room(block: Array, sizes: Array, source: Array, target: Array, needed: Array) -> Array:
    """The pairs of a member of `source` and an earlier one of `target`; or a lower bound, if it reaches `needed`."""
    early = np.bincount(block[: len(block) // 2], minlength=len(sizes))
    room = np.where(source == target, sizes[source] * (sizes[source] - 1) / 2, (sizes - early)[source] * early[target])
    unsure = np.flatnonzero((room < needed) & (source != target))
    unsure = unsure[target[unsure].argsort()]
    for pairs in np.split(unsure, np.flatnonzero(np.diff(target[unsure])) + 1) if len(unsure) else ():
        room[pairs] = np.bincount(block, (block == target[pairs[0]]).cumsum(), len(sizes))[source[pairs]]
    return room

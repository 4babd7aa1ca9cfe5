"""Chance leaves a few nodes below LFR's lowest degree. They take over edges from others in their community."""

from collections.abc import Iterator
from itertools import chain, cycle, islice

import networkx as nx
import numpy as np

from ..basics.parameters import Array
from .lfr_request import Request

DONORS = 8  # at least this many take turns


def raise_degrees(G: nx.Graph, degrees: Array, request: Request) -> None:
    """Change `G` and its `degrees`. Moving one end of an edge within a community keeps the mean and the mixing."""
    lowest, neighbours = request.law.floor, dict(G.adjacency())
    donors: dict[int, tuple[list[int], Iterator[int]]] = {}
    for node in np.flatnonzero(degrees < lowest).tolist():
        members, own = G.nodes[node]["community"], neighbours[node]
        if id(members) not in donors:
            rich = sorted((v for v in members if len(neighbours[v]) > lowest), key=lambda v: (-len(neighbours[v]), v))
            donors[id(members)] = rich, cycle(rich[: max(DONORS, len(rich) // 4)])
        rich, turns = donors[id(members)]
        for _ in range(lowest - len(own)):
            spare = (donor for donor in chain(islice(turns, DONORS), rich) if len(neighbours[donor]) > lowest)
            edges = ((donor, end) for donor in spare for end in reversed(neighbours[donor]))
            if edge := next(((donor, end) for donor, end in edges if end != node and end not in own), None):
                G.remove_edge(*edge)
                G.add_edge(node, edge[1])
                degrees[edge[0]] -= 1
        degrees[node] = len(own)


def fill_up(G: nx.Graph, degrees: Array, request: Request) -> None:
    """Where the cap is close to the lowest degree, the last nodes find all others full, and none has an edge to spare.

    Two missing ends then split an edge of their community between them, which leaves the others' degrees alone.
    """
    waiting: dict[int, int] = {}
    for node in np.arange(len(G)).repeat(np.maximum(request.law.floor - degrees, 0)).tolist():
        members = G.nodes[node]["community"]
        if (other := waiting.pop(id(members), None)) is None:
            waiting[id(members)] = node
            continue
        strangers = (one for one in sorted(members) if one != node and one not in G[node])
        edges = ((one, end) for one in strangers for end in G[one] if end in members)
        if edge := next(((one, end) for one, end in edges if end not in (node, other) and end not in G[other]), None):
            G.remove_edge(*edge)
            G.add_edges_from([(node, edge[0]), (other, edge[1])])
            np.add.at(degrees, [node, other], 1)
    for node in np.flatnonzero(degrees < (request.min_degree or 0)).tolist():
        for _ in range(request.law.floor - degrees[node]):
            if (other := _new_neighbour(G, node, request)) is not None:
                G.add_edge(node, other)
                degrees[[node, other]] += 1


def _new_neighbour(G: nx.Graph, node: int, request: Request) -> int | None:
    """Rounding can leave a whole community an edge short."""
    members = G.nodes[node]["community"]
    outside = (other % len(G) for other in range(node, node + len(G)) if other % len(G) not in members)
    others = chain(sorted(members) if request.mu < 1 else (), outside if request.mu else ())
    return next((v for v in others if v != node and v not in G[node] and len(G[v]) < request.highest), None)

"""Count the references between communities, and order the communities by them."""

import networkx as nx
import numpy as np

from ...basics.parameters import Array
from ...graph.citation_graph import CitationGraph
from ...graph.counts import STEP
from ...native.kernel import Kernel
from ...native.types import Int32s, Int64s, Int64s2D
from ...sampling.flows import Flows

TOKEN = 1e-9


def counted_flows(g: CitationGraph) -> Flows:
    """The references from each community to each, itself included.

    A community whose references all stay gets a token flow to the largest other one, so that the model still
    works if its `mu` is raised.
    """
    count = int(g.community.max()) + 1
    if count**2 <= g.number_of_edges():
        table = np.zeros((count, count), np.int64)
        _count_pairs.over(0, len(g), g.indptr, g.indices, g.community, table, work=STEP * g.number_of_edges())
        (source, target), references = table.nonzero(), table[table > 0]
    else:
        pairs = (g.community.astype(np.int64) * count).repeat(g.out_degree()) + g.community[g.indices]
        pairs, references = np.unique(pairs, return_counts=True)
        source, target = np.divmod(pairs, count)
    closed = (np.bincount(source[source != target], minlength=count) == 0) & (count > 1)
    return with_token_flows(source, target, references, np.flatnonzero(closed), np.bincount(g.community))


def with_token_flows(source: Array, target: Array, weight: Array, needy: Array, sizes: Array) -> Flows:
    """The flows, and a negligible one from each of the `needy` communities to the largest other one."""
    by_size = np.argsort(sizes, kind="stable")
    token_target = by_size[-1 - (needy == by_size[-1])]
    entries = np.append(source, needy), np.append(target, token_target), np.append(weight, np.full(len(needy), TOKEN))
    return Flows(dict(zip(("source", "target", "weight"), entries, strict=True)), len(sizes))


@Kernel
def _count_pairs(start: int, stop: int, indptr: Int64s, indices: Int32s, community: Int32s, table: Int64s2D) -> None:
    for node in range(start, stop):
        for edge in range(indptr[node], indptr[node + 1]):
            table[community[node], community[indices[edge]]] += 1


def tour(g: CitationGraph, group: Array) -> Array:
    """Each group's place in a walk round the tree of the strongest ties, which keeps related groups together."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    count, ends = int(group.max()) + 1, (group[g.sources()], group[g.indices])
    volume = np.bincount(np.concatenate(ends), minlength=count)
    links = coo_array((np.ones(g.number_of_edges()), ends), shape=(count, count))
    links = (links + links.T).tocoo()
    distance = np.sqrt(volume[links.row] * 1.0 * volume[links.col]) / links.data
    tree = minimum_spanning_tree(coo_array((distance, (links.row, links.col)), shape=links.shape)).tocoo()
    walk, order = nx.empty_graph(count), np.argsort(tree.data, kind="stable")  # it takes the strongest tie first
    walk.add_edges_from(zip(tree.row[order].tolist(), tree.col[order].tolist(), strict=True))
    return np.argsort(list(nx.dfs_preorder_nodes(walk)))

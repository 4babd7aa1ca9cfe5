"""The measures of realism that need no detector, as a user of NetworkX would write them."""

from collections import Counter

import networkx as nx
import numpy as np


def distance_measures(U):
    counts = Counter(d for node in U for d in nx.single_source_shortest_path_length(U, node).values() if d)
    total, within, d = counts.total(), 0, 1
    while within + counts[d] < 0.9 * total:
        within, d = within + counts[d], d + 1
    return {
        "effective_diameter": d - 1 + (0.9 * total - within) / counts[d],
        "mean_path_length": sum(d * count for d, count in counts.items()) / total,
    }


def label_measures(G):
    label = nx.get_node_attributes(G, "community")
    parts = [{node for node in G if label[node] == name} for name in set(label.values())]
    inside, pairs = sum(label[u] == label[v] for u, v in G.edges), sum(len(part) * (len(part) - 1) for part in parts)
    citations = nx.MultiGraph(list(G.edges))
    citations.add_nodes_from(G)

    def participation(neighbours):
        counts = Counter(label[node] for node in neighbours)
        return 1 - sum((count / counts.total()) ** 2 for count in counts.values()) if counts else 0

    return {
        "modularity": nx.community.modularity(G, parts),
        "conductance": np.mean([nx.conductance(citations, part) for part in parts]),
        "density_between": (G.number_of_edges() - inside) / (len(G) * (len(G) - 1) - pairs),
        "density_within": inside / pairs,
        "in_participation": [participation(G.pred[node]) for node in G],
        "out_participation": [participation(G.succ[node]) for node in G],
    }


def depths(G, back_edges):
    acyclic, depth = nx.restricted_view(G, [], back_edges), {}
    for node in reversed(list(nx.topological_sort(acyclic))):
        depth[node] = 1 + max((depth[cited] for cited in acyclic[node]), default=-1)
    return [depth[node] for node in G]


def measures(G, back_edges):
    """Of a simple DiGraph. NetworkX lacks Eades' heuristic, so it is told the back-edges."""
    U, census = nx.Graph(G), nx.triadic_census(G)
    return (distance_measures(U) | label_measures(G)) | {
        "reach": [len(nx.descendants(G, node)) for node in G],
        "in_assortativity": nx.degree_pearson_correlation_coefficient(G, "in", "in"),
        "out_assortativity": nx.degree_pearson_correlation_coefficient(G, "out", "out"),
        "in_degree": [degree for _, degree in G.in_degree],
        "out_degree": [degree for _, degree in G.out_degree],
        "transitivity": nx.transitivity(U),
        "feed_forward_loops": census["030T"],
        "local_clustering": list(nx.clustering(U).values()),
        "triad_census": {name: count for name, count in census.items() if name not in ("003", "012", "102")},
        "betweenness": list(nx.betweenness_centrality(G).values()),
        "strong_components": list(map(len, nx.strongly_connected_components(G))),
        "depth": depths(G, back_edges),
    }

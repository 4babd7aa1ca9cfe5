import random
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
from checks import assert_same_means
from scipy import stats

import nx_citation_gen as ncg
from nx_citation_gen.graph.export import bare_igraph
from nx_citation_gen.graph.intake import as_citation_graph
from nx_citation_gen.measures.greedy import greedy_communities
from nx_citation_gen.measures.label_propagation import label_propagation
from nx_citation_gen.measures.undirected import undirected


def every_outcome(G):
    """The partitions at which greedy merging can end, however it breaks ties."""

    @cache
    def gain(one, other):
        return 2 * G.size() * nx.cut_size(G, one, other) - nx.volume(G, one) * nx.volume(G, other)

    @cache
    def outcomes(parts):
        gains = {pair: gain(*pair) for pair in combinations(parts, 2)}
        if (most := max(gains.values(), default=0)) <= 0:
            return {parts}
        return set().union(*(outcomes(parts - {a, b} | {a | b}) for (a, b), value in gains.items() if value == most))

    return outcomes(frozenset(frozenset([node]) for node in G))


def test_each_merger_is_a_best_one(any_way):
    for seed in range(40):
        G = nx.gnm_random_graph(1 + seed // 2, seed, seed)
        found = greedy_communities(undirected(as_citation_graph(G, None, directed=False)))
        parts = frozenset(frozenset(np.flatnonzero(found == c).tolist()) for c in range(found.max() + 1))
        assert parts in every_outcome(G)


def test_greedy_merging_does_as_well_as_igraphs_which_breaks_ties_otherwise():
    differences = []
    for seed in range(30):
        g = ncg.TopicSpace(6, 5, 0.3).sample(600, seed)
        graph = bare_igraph(g, directed=False)
        pair = greedy_communities(undirected(g)), np.array(graph.community_fastgreedy().as_clustering().membership)
        differences.append(np.subtract(*[(graph.modularity(c.tolist()), ncg.score(g, c)["ami"]) for c in pair]))
    assert (abs(np.mean(differences, axis=0)) < 3.5 * stats.sem(differences)).all()


def test_label_propagation_ends_with_a_commonest_label_at_every_node(either_way):
    for seed in range(20):
        G = nx.gnm_random_graph(1 + 2 * seed, 3 * seed, seed)
        found = label_propagation(undirected(as_citation_graph(G, None, directed=False)), seed)
        for node in G:
            votes = np.bincount(found[list(G[node])], minlength=len(G))
            assert votes[found[node]] == votes.max()


def test_label_propagation_has_the_distribution_of_igraphs():
    g = ncg.TopicSpace(6, 3, 0.3).sample(600, 1)
    graph, neighbours = bare_igraph(g, directed=False), undirected(g)
    random.seed(1)
    ours = [label_propagation(neighbours, seed) for seed in range(300)]
    theirs = [np.array(graph.community_label_propagation().membership) for _ in range(300)]
    assert_same_means(*([(c.max(), graph.modularity(c.tolist())) for c in runs] for runs in (ours, theirs)))

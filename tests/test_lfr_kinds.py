"""Overlap, outliers, levels and weights in the LFR drop-in."""

import pickle
import random
from collections import Counter, defaultdict
from itertools import product

import networkx as nx
import numpy as np
import pytest
from checks import assert_same_means, assert_simple_and_acyclic, sample_both_ways
from scipy import stats

import nx_citation_gen as ncg

STANDARD = {"n": 1000, "tau1": 2, "tau2": 1, "mu": 0.3, "average_degree": 20, "max_degree": 50}
STANDARD |= {"min_community": 10, "max_community": 50}
ALL = {"overlap": 0.2, "memberships": 3, "outliers": 0.1, "levels": [(4, 0.1)], "mu_weight": 0.2}


def labels_of(G, level=0):
    labels = {node: set() for node in G}
    for number, members in enumerate(ncg.cover(G, level)):
        for node in members:
            labels[node].add(number)
    return labels


def assert_delivers(settings, seed):
    """Counted edge by edge, without the package's own measures."""
    G, n = nx.lfr_citation_graph(**settings, seed=seed), settings["n"]
    labels, degree = labels_of(G), np.array([k for _, k in G.degree])
    counts = Counter(map(len, labels.values()))
    assert counts.pop(0, 0) == round(settings.get("outliers", 0) * n)
    assert counts.pop(settings.get("memberships", 2), 0) == round(settings.get("overlap", 0) * n)
    assert set(counts) <= {1}
    assert all(settings["min_community"] <= len(members) <= settings["max_community"] for members in ncg.cover(G))
    assert degree.mean() == pytest.approx(settings["average_degree"], rel=0.01)
    assert 1 <= degree.min() <= degree.max() <= settings["max_degree"]
    assert nx.number_of_selfloops(G) == 0
    edges = [(u, v, weight) for u, v, weight in G.edges(data="weight") if labels[u] and labels[v]]
    for level, (groups, mu) in enumerate([(None, settings["mu"]), *settings.get("levels", ())]):
        own = labels_of(G, level)
        share = np.mean([own[u].isdisjoint(own[v]) for u, v, _ in edges])
        assert abs(share - mu) <= (max(0.005, 1.5 / len(edges)) + 1e-12 if mu else 0)
        assert not isinstance(groups, int) or len(ncg.cover(G, level)) == groups
    if "mu_weight" in settings:
        leaving = sum(weight for u, v, weight in edges if labels[u].isdisjoint(labels[v]))
        assert leaving / sum(weight for *_, weight in edges) == pytest.approx(settings["mu_weight"], abs=0.005)
        strength = np.array([k for _, k in G.degree(weight="weight")])
        assert np.median(abs(strength / degree ** settings.get("beta", 1.5) - 1)) <= 0.01
    return G


@pytest.mark.parametrize(("mu", "low", "overlap", "om"), list(product([0.1, 0.3], [10, 20], [0.1, 0.5], [2, 8])))
def test_the_overlap_of_2009_is_served(mu, low, overlap, om):
    changes = {"mu": mu, "min_community": low, "max_community": 5 * low, "overlap": overlap, "memberships": om}
    assert_delivers(STANDARD | changes, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("n", "mu", "low"), list(product([1000, 5000], [0.1, 0.3], [10, 20])))
def test_it_is_served_for_every_number_of_memberships(n, mu, low):
    for seed, (overlap, om) in enumerate(product([0.1, 0.3, 0.5], range(2, 9))):
        changes = {"n": n, "mu": mu, "min_community": low, "max_community": 5 * low}
        assert_delivers(STANDARD | changes | {"overlap": overlap, "memberships": om}, seed)


@pytest.mark.parametrize(
    "changes",
    [
        ALL,
        {"mu": 0.5, "mu_weight": 0.1},
        {"mu": 0.5, "mu_weight": 0.8},
        {"mu": 0.8, "mu_weight": 0.1, "beta": 1},
        {"overlap": 1},
        {"outliers": 0.001},
        {"outliers": 0.7},
        {"mu": 0, "overlap": 0.2, "outliers": 0.1},
        {"levels": [(2, 0.1)], "overlap": 0.3},
        {"levels": [(4, 0)]},
        {"levels": [(4, 0.3)]},
        {"levels": [(15, 0.2), (3, 0.1), (1, 0)]},
        {"levels": [([0, 1, 2] * 10, 0.1)]},
        {"n": 128, "average_degree": 16, "max_degree": 16, "min_community": 32, "max_community": 32}
        | {"levels": [(2, 0.1)]},
    ],
    ids=str,
)
def test_other_kinds_are_served(changes):
    for seed in range(2):
        assert_delivers(STANDARD | changes, seed)


def test_random_requests_are_met_for_all_seeds_or_none():
    source, met = random.Random(1), 0
    for _ in range(40):
        degree, low, mu = source.randint(6, 12), source.randint(12, 25), source.choice([0.1, 0.3, 0.6])
        settings = {"n": source.randint(200, 500), "tau1": source.uniform(2, 3), "tau2": 1.5, "mu": mu}
        settings |= {"average_degree": degree, "max_degree": 2 * degree, "min_community": low, "max_community": 3 * low}
        options = [
            {"overlap": source.uniform(0, 0.6), "memberships": source.randint(2, 4)},
            {"outliers": source.uniform(0, 0.4)},
            {"levels": [(source.randint(2, 4), mu * source.random())]},
            {"mu_weight": mu * source.uniform(0.7, 1.2)},
        ]
        for option in source.sample(options, source.randint(1, 4)):
            settings |= option
        try:
            assert_delivers(settings, 0)
        except ncg.InfeasibleError:
            with pytest.raises(ncg.InfeasibleError):
                nx.lfr_citation_graph(**settings, seed=1)
        else:
            assert_delivers(settings, 1)
            met += 1
    assert met >= 34


def test_neither_degree_nor_id_tells_who_overlaps_or_is_an_outlier():
    rows = []
    for seed in range(12):
        G = nx.lfr_citation_graph(**STANDARD | {"mu": 0.1}, overlap=0.3, memberships=3, outliers=0.1, seed=seed)
        rows += [(len(labels), G.degree(node), node) for node, labels in G.nodes(data="communities")]
    count, *columns = np.array(rows).T
    for column, kind in product(columns, [0, 3]):
        assert stats.ks_2samp(column[count == kind], column[count == 1]).pvalue > 1e-3


def test_inner_edges_divide_evenly_and_the_first_community_is_any():
    G = nx.lfr_citation_graph(5000, 2, 1, 0.3, 20, None, 50, 40, 100, overlap=0.2, seed=1)
    labels = dict(G.nodes(data="communities"))
    inner = np.array([[sum(c in labels[u] for u in G[v]) for c in labels[v]] for v in G if len(labels[v]) == 2])
    difference = inner[:, 0] - inner[:, 1]
    assert np.mean(abs(difference) <= 2) > 0.95
    assert abs(difference.mean()) < 4 * difference.std() / len(inner) ** 0.5


def naive_graph(source, n=240, mu=0.4, upper=0.2):
    """Degree 12, six communities of 44 in two groups, 24 outliers and 48 nodes in two. Each end takes a random kind."""
    nodes = source.sample(range(n), n)
    outliers, slots = set(nodes[:24]), nodes[24:] + nodes[-48:]
    source.shuffle(slots)
    while twice := [i for i, node in enumerate(slots) if node in slots[i // 44 * 44 : i]]:
        other = source.randrange(len(slots))
        slots[twice[0]], slots[other] = slots[other], slots[twice[0]]
    labels = {node: {i // 44 for i, other in enumerate(slots) if other == node} for node in range(n)}
    groups = {node: {label // 3 for label in labels[node]} for node in labels}

    def kind(u, v):
        if u in outliers or v in outliers:
            return "outlier"
        return "inner" if labels[u] & labels[v] else "group" if groups[u] & groups[v] else "far"

    # A node in both groups has no far edges, so the others have more.
    far = upper * (n - 24) / sum(len(own) == 1 for own in groups.values())
    pools = defaultdict(list)
    for node in list(range(n)) * 12:
        if node in outliers or source.random() < 0.1:
            pools["outlier", 0].append(node)
        elif (u := source.random()) < far and len(groups[node]) == 1:
            pools["far", 0].append(node)
        else:
            label = source.choice(sorted(labels[node]))
            pools[("group", label // 3) if u < mu else ("inner", label)].append(node)
    G = nx.empty_graph(n)
    for (wanted, _), ends in pools.items():
        source.shuffle(ends)
        ends.sort(key=lambda node: node not in outliers)  # the members' ends need an outlier's, so they go first
        while ends:
            u = ends.pop()
            fitting = (i for i, v in enumerate(ends) if u != v and kind(u, v) == wanted and not G.has_edge(u, v))
            if (index := next(fitting, None)) is not None:
                G.add_edge(u, ends.pop(index))
    return G, labels


def kinds_of_edge(G, labels):
    """The share of the edges for each pair of numbers of communities, inside and outside; and of closed triples."""
    counts = Counter((*sorted([len(labels[u]), len(labels[v])]), bool(labels[u] & labels[v])) for u, v in G.edges)
    kinds = [
        (0, 0, False),
        (0, 1, False),
        (0, 2, False),
        *((a, b, c) for a, b in [(1, 1), (1, 2), (2, 2)] for c in (0, 1)),
    ]
    return [counts[kind] / G.number_of_edges() for kind in kinds] + [nx.transitivity(G)]


def test_the_edges_are_like_those_of_a_naive_matching():
    model = ncg.LFR([44] * 6, 2, 0.4, 12, 12, overlap=0.2, outliers=0.1, levels=[(2, 0.2)])
    ours = [model.graph(240, seed, create_using=nx.Graph) for seed in range(15)]
    naive = [kinds_of_edge(*naive_graph(random.Random(seed))) for seed in range(15)]
    assert_same_means([kinds_of_edge(G, labels_of(G)) for G in ours], naive)


def test_the_two_forms_hold_one_graph():
    G, D = (nx.lfr_citation_graph(**STANDARD, **ALL, directed=directed, seed=1) for directed in (False, True))
    assert (type(G), type(D), G.adj) == (nx.Graph, nx.DiGraph, D.to_undirected().adj)
    assert all(u > v for u, v in D.edges)
    for node, labels in D.nodes(data="communities"):
        members = {other for other, theirs in D.nodes(data="communities") if labels and labels[0] in theirs}
        assert D.nodes[node]["community"] == (labels[0] if labels else -1)
        assert G.nodes[node] == D.nodes[node] | {"community": members}
    assert G.graph["model"] == D.graph["model"]


def test_the_model_is_saved_sampled_and_predicted():
    model = ncg.LFR([40, 30, 30, 25, 25, 50], 2, 0.3, 16, 8, **ALL | {"levels": [(2, 0.1)]})
    assert ncg.Model.from_json(model.to_json()) == pickle.loads(pickle.dumps(model)) == model
    g = sample_both_ways(model, 200, 1)
    assert_simple_and_acyclic(g)
    sizes = np.array([*map(len, ncg.cover(g))])
    assert (sizes.sum(), abs(sizes - 1.3 * np.array(model.p)).max() < 1) == (260, True)
    exact = model.with_parameters(p=sizes).sample(200, 2)
    assert [*map(len, ncg.cover(exact))] == sizes.tolist()
    assert model.expected_mixing(200) == pytest.approx(0.3, abs=0.005)
    assert model.expected_degree_sequence(200).sum() == pytest.approx(800, rel=0.02)
    with pytest.raises(ncg.ParameterError, match="N = 300, or the 390 memberships"):
        model.sample(300)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"overlap": 0.7, "outliers": 0.4}, "too much"),
        ({"overlap": 0.01, "memberships": 200}, "the number of communities"),
        ({"levels": [(4, 0.5)]}, "at most 0.3"),
        ({"levels": [(200, 0.1)]}, "the number of communities in the level below"),
        ({"levels": [([0, 0, 1, 1], 0.1)]}, "the parents of 4 communities"),
        ({"mu_weight": 0}, "weights are positive"),
        ({"min_community": 50, "overlap": 0.01}, "the 1010 memberships"),
    ],
    ids=str,
)
def test_impossible_requests_are_refused_with_the_reason(changes, message):
    for seed in range(2):
        with pytest.raises(ncg.ParameterError, match=message):
            nx.lfr_citation_graph(**STANDARD | changes, seed=seed)

"""Overlap, outliers, levels and weights in the models. All measures here are made with plain sets."""

import pickle
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from checks import FALSE_ALARM, assert_follows, assert_same_means, assert_simple_and_acyclic, sample_both_ways
from scipy import stats

import nx_citation_gen as ncg

MODELS = [lambda p, m, mu, **more: ncg.PricePareto(p, m, 0.5, mu, **more), ncg.TopicSpace]
ALL = {"overlap": 0.2, "outliers": 0.1, "levels": [(6, 0.2), (2, 0.05)], "mu_weight": 0.15}


def memberships(G):
    return [set(row.get("communities", [row["community"]])) for _, row in G.nodes(data=True)]


def mixing(G, sets, weight=None):
    edges = [(not sets[u] & sets[v], w) for u, v, w in G.edges(data=weight or "none", default=1) if sets[u] and sets[v]]
    return sum(w for leaves, w in edges if leaves) / sum(w for _, w in edges)


def assert_as_asked(model, N, seed):
    G, count = model.graph(N, seed), len(model.communities)
    sets, edges = memberships(G), G.number_of_edges()
    assert sum(len(own) > 1 for own in sets) == round(model.overlap * N)
    assert sum(not own for own in sets) == round(model.outliers * N)
    assert edges == pytest.approx(model.m * N, rel=0.01)
    assert mixing(G, sets) == pytest.approx(model.mu, abs=0.005)
    if model.mu_weight is not None:
        assert mixing(G, sets, "weight") == pytest.approx(model.mu_weight, abs=0.005)
        assert min(weight for *_, weight in G.edges(data="weight")) > 0
        errors = [
            abs(strength / G.degree[v] ** model.beta - 1) for v, strength in G.degree(weight="weight") if strength
        ]
        assert np.median(errors) < 0.01
    for level, (groups, mu) in enumerate(model.levels or (), 1):
        parent = [c * groups // count for c in range(count)] if isinstance(groups, int) else groups
        sets, count = [{parent[c] for c in own} for own in sets], max(parent) + 1
        assert mixing(G, sets) == pytest.approx(mu, abs=0.01)
        assert all(G.nodes[v][f"community_{level}"] in (own or {-1}) for v, own in enumerate(sets))
    return G


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("keywords", [*({name: value} for name, value in ALL.items()), ALL], ids=str)
def test_each_keyword_is_met(make, keywords):
    model = make(12, 6, 0.3, **keywords)
    G = assert_as_asked(model, 3000, 1)
    assert ("communities" in G.nodes[0]) == bool(model.overlap or model.outliers)
    assert ("weight" in next(iter(G.edges.values()))) == ("mu_weight" in keywords)
    assert_simple_and_acyclic(sample_both_ways(model, 400, 1))


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("settings", [15, pytest.param(400, marks=pytest.mark.slow)])
def test_random_requests_are_met_or_refused_for_every_seed(make, settings):
    source, met = random.Random(settings), 0
    for _ in range(settings):
        count, N, mu = source.choice([4, 12, 40]), source.choice([300, 1500]), source.choice([0, 0.05, 0.3, 0.7])
        keywords = {"overlap": source.choice([0, 0.1, 0.6]), "outliers": source.choice([0, 0.05, 0.4])}
        keywords |= {"memberships": source.choice([2, 4, [0.5, 0.5]]), "out_variance": source.choice([None, 30])}
        keywords["levels"] = source.choice([None, [(2, mu / 2)], [([c % 3 for c in range(count)], mu / 2), (2, 0)]])
        keywords |= {"mu_weight": source.choice([None, mu, mu / 2]), "beta": source.choice([1, 1.5, 2])}
        if not (keywords["overlap"] or keywords["levels"] or keywords["mu_weight"]):
            keywords["outliers"] = 0.1
        model = make(count, source.choice([3, 8]), mu, **keywords)
        try:
            model.sample(N, 0)
        except ncg.ParameterError:
            for seed in range(1, 4):
                with pytest.raises(ncg.ParameterError):
                    model.sample(N, seed)
        else:
            met += 1
            for seed in range(1, 4):
                assert_as_asked(model, N, seed)
    assert met > settings / 2


def naive_graph(source, N, count, m, mu, overlap, outliers):
    """Straight from the definitions, for accidental references: each is drawn among all earlier nodes."""
    kinds = [2] * round(overlap * N) + [0] * round(outliers * N)
    kinds = source.sample(kinds + [1] * (N - len(kinds)), N)
    own = [tuple(source.sample(range(count), kind)) for kind in kinds]
    edges = []
    for node in range(N // 2, N):
        for _ in range(m):
            target = source.randrange(node)
            if own[node] and own[target]:
                leaves, community = source.random() < mu, source.choice(own[node])
                for target in iter(lambda: source.randrange(node), None):  # noqa: B023
                    if leaves:  # a node in two communities is apart from fewer others, and yet is cited as often
                        evened = (count - len(own[node]) - 1) / (count - 1) if len(own[target]) == 1 else 1
                        fits = not set(own[node]) & set(own[target]) and source.random() < evened
                    else:
                        fits = source.choice(own[target] or [None]) == community
                    if own[target] and fits:
                        break
            edges.append((node, target))
    return own, edges


def summary(own, edges):
    """Who is cited, and through which of its communities."""
    rows = []
    for u, v in edges:
        shared = set(own[u]) & set(own[v])
        by_first = [len(own[end]) == 2 and (own[end][0] in shared) - (own[end][1] in shared) for end in (u, v)]
        kinds = [len(own[v]) == 0, len(own[v]) == 2, not own[u] and not own[v], not own[u] and 0 in own[v][:1]]
        rows.append([*by_first, *kinds, not own[v] and 0 in own[u][:1]])
    return np.mean(rows, axis=0)


def test_agrees_with_a_naive_simulator():
    N, source, model = 1200, random.Random(0), ncg.PricePareto(6, 3, 0, 0.3, overlap=0.3, outliers=0.2)
    ours = []
    for seed in range(60):
        G = model.graph(N, seed)
        ours.append(summary([*dict(G.nodes(data="communities")).values()], G.edges(range(N // 2, N))))
    assert_same_means(ours, [summary(*naive_graph(source, N, 6, 3, 0.3, 0.3, 0.2)) for _ in range(60)])


def test_references_stay_as_old_as_they_grew():
    """An exchanged target waits some arrivals for its new citer. In a large graph that is nothing."""
    graphs = (ncg.PricePareto(12, 3, 0, 0.3, **ALL | {"mu_weight": None}).sample(200_000, seed) for seed in range(8))
    waits = [np.mean((g.sources() / 2 - g.indices)[g.indptr[100_000] :]) for g in graphs]
    assert abs(np.mean(waits)) < 0.005 * 75_000  # half a percent of the mean age


@pytest.mark.parametrize("make", MODELS)
def test_neither_degree_nor_id_nor_order_tells_who_overlaps_or_is_an_outlier(make):
    G = make(10, 8, 0.3, overlap=0.2, outliers=0.1, out_variance=20).graph(10_000, 1)
    counts = np.array([len(own) for own in memberships(G)])
    for clue in [*zip(*G.in_degree, strict=True)][1], [*zip(*G.out_degree, strict=True)][1], range(len(G)):
        for kind in (0, 2):
            assert stats.ks_2samp(np.array(clue)[counts == kind], np.array(clue)[counts == 1]).pvalue > FALSE_ALARM
    lists = [counts[list(G[v])] for v in G if G.out_degree[v] > 1]
    assert_same_means([[*np.equal(row[0], (0, 2)) - np.mean(np.equal.outer(row, (0, 2)), 0)] for row in lists], [0, 0])


@pytest.mark.parametrize("make", MODELS)
def test_an_outlier_favours_no_community(make):
    """Two neighbours of one outlier share a community as often as any two nodes do."""
    source, shares = random.Random(1), []
    G = make(5, 8, 0.1, outliers=0.1).graph(8000, 1).to_undirected(as_view=True)
    for node, own in G.nodes(data="communities"):
        if not own and node > 500:
            members = [G.nodes[v]["community"] for v in G[node] if G.nodes[v]["communities"]]
            shares += [[len(set(source.sample(members, 2))) == 1]] if len(members) > 1 else []
    assert_same_means(shares, [1 / 5])


def test_memberships_follow_their_probabilities_and_the_flows_or_levels():
    sets = memberships(ncg.TopicSpace(9, 4, 0.3, overlap=0.5, memberships=[0.6, 0, 0.4]).graph(1000, 1))
    assert Counter(map(len, sets)) == {1: 500, 2: 300, 4: 200}
    flows = [[0, 3, 1, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0]]
    for keywords, second in [
        ({"flows": flows}, {1: 0.75, 2: 0.25}),
        ({"levels": [(2, 0.1)]}, {1: 2 / 3, 2: 1 / 6, 3: 1 / 6}),
    ]:
        G = ncg.PricePareto([2000] * 4, 4, 0.5, 0.3, overlap=0.3, **keywords).graph(8000, 1)
        assert_follows([own[1] for _, own in G.nodes(data="communities") if own[:1] == (0,) and len(own) > 1], second)


def test_exact_sizes_may_leave_the_outliers_out():
    g = ncg.TopicSpace([200, 700], 5, 0.2, outliers=0.1).sample(1000, 1)
    assert np.bincount(g.community + 1).tolist() == [100, 200, 700]
    assert np.sum(ncg.TopicSpace([300, 700], 5, 0.2, outliers=0.1).sample(1000, 1).community == -1) == 100


def test_siblings_are_neighbours_on_the_ring():
    g = ncg.TopicSpace(6, 5, 0.3, stray=0, levels=[([0, 1, 0, 1, 0, 1], 0.1)]).sample(1200, 1, latent=True)
    assert np.count_nonzero(np.diff(g.community[g.node_data["place"].argsort()] % 2)) == 1


def test_the_models_own_options_still_hold():
    G = assert_as_asked(ncg.TopicSpace(12, 6, 0.3, reciprocity=0.2, **ALL), 3000, 1)
    assert nx.reciprocity(G) == pytest.approx(0.2, abs=0.001)
    assert nx.transitivity(G.to_undirected()) > 3 * nx.transitivity(nx.gnm_random_graph(3000, 18_000, 1))
    G = assert_as_asked(ncg.PricePareto(12, 6, 0.8, 0.3, max_degree=30, **ALL), 3000, 1)
    assert max(degree for _, degree in G.degree) == 30


@pytest.mark.parametrize(
    ("plain", "mu_weight"),
    [(ncg.VigorDormancy(6, 10, 8, 4, 0.3), 0.1), (ncg.PricePareto(1, 4, 0.9), 0), (ncg.PricePareto(4, 8, 0.6), 0.5)],
    ids=repr,
)
def test_weights_go_on_any_models_own_graph(plain, mu_weight):
    G = plain.with_parameters(mu_weight=mu_weight).graph(2000, 1)
    assert list(G.edges) == list(plain.graph(2000, 1).edges)
    assert mixing(G, memberships(G), "weight") == pytest.approx(mu_weight, abs=1e-9)
    assert np.median([abs(s / G.degree[v] ** 1.5 - 1) for v, s in G.degree(weight="weight") if s]) < 0.01


@pytest.mark.parametrize("make", MODELS)
def test_every_interface_has_them(make, tmp_path, python):
    model = make(12, 6, 0.3, **ALL, memberships=[0.5, 0.5])
    function = nx.topic_space_graph if make is ncg.TopicSpace else nx.community_price_pareto_graph
    G = function(600, seed=1, **model.parameters)
    model.save(tmp_path / "model.json")
    assert len({model, pickle.loads(pickle.dumps(model)), ncg.load_model(tmp_path / "model.json")}) == 1
    assert eval(repr(model), {type(model).__name__: type(model)}) == model
    name = ["topic-space"] if make is ncg.TopicSpace else ["price-pareto", "--rho", "0.5"]
    options = (
        "-p 12 -m 6 --mu 0.3 --overlap 0.2 --memberships 0.5,0.5 --outliers 0.1 --levels 6,0.2;2,0.05 --mu-weight 0.15"
    )
    python("-m", "nx_citation_gen", "generate", *name, *options.split(), "-N", 600, "--seed", 1, "-o", "g.npz")
    assert nx.utils.graphs_equal(ncg.read_graph(tmp_path / "g.npz").to_networkx(), G)
    assert model.expected_mixing(600) == pytest.approx(0.3, abs=0.005)
    assert model.expected_degree_sequence(600).sum() == pytest.approx(3600, rel=0.01)
    sequence = model.expected_degree_sequence(600, community=3)
    assert (len(sequence), sequence.mean()) == (45, pytest.approx(6, rel=0.05))


def test_a_plain_model_is_saved_as_it_was_without_the_keywords():
    assert not any(name in ncg.TopicSpace(3, 4, 0.2).to_json() for name in [*ALL, "beta", "memberships"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"overlap": 1.2}, "overlap must be between 0 and 1"),
        ({"outliers": 1}, "outliers must be at least 0 and below 1"),
        ({"overlap": 0.7, "outliers": 0.4}, "shares of all nodes"),
        ({"overlap": 0.1, "memberships": 7}, "at most 6, the number of communities"),
        ({"overlap": 0.1, "memberships": 1}, "memberships must be a whole number from 2"),
        ({"memberships": [0.5, 0.2]}, "sum to 1"),
        ({"overlap": 1, "memberships": 4}, "too few pairs of nodes do not share a community"),
        ({"overlap": 0.1, "mu": None}, "need mu or flows"),
        ({"levels": 3}, r"pairs \(groups, mu\)"),
        ({"levels": [(2, 0.4)]}, "at most 0.3, that of the level below"),
        ({"levels": [(3, 0.1), (2, 0.2)]}, r"levels\[1\] must be at most 0.1"),
        ({"levels": [(1, 0.1)]}, "its one group"),
        ({"levels": [(6, 0.1)]}, "only one community"),
        ({"levels": [(7, 0.1)]}, "at most 6"),
        ({"levels": [([0, 0, 1], 0.1)]}, "each of the 6 communities"),
        ({"levels": [([0, 0, 0, 2, 2, 2], 0.1)]}, "none left out"),
        ({"mu_weight": 0}, "some edges leave"),
        ({"mu_weight": 0.2, "mu": 0}, "no edges leave"),
        ({"mu_weight": 0.9, "mu": 0.01}, "bring mu_weight nearer"),
        ({"mu_weight": 0.2, "beta": -1}, "beta must be"),
        ({"outliers": 0.1, "initial_graph": ncg.PricePareto(6, 2, 0.5).sample(50, 1)}, "cannot be continued"),
    ],
)
def test_impossible_requests_are_refused_with_the_reason(change, message):
    with pytest.raises(ncg.ParameterError, match=message):
        nx.community_price_pareto_graph(**{"N": 600, "p": 6, "m": 4, "rho": 0.5, "mu": 0.3} | change)

"""The functions that take NetworkX's own arguments."""

import inspect
import pickle
import random
from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

import nx_citation_gen as ncg

SETTINGS_OF_2009 = [
    {"n": n, "tau1": 2, "tau2": 1, "mu": mu / 10, "average_degree": 20, "max_degree": 50}
    | {"min_community": low, "max_community": 5 * low}
    for n, low, mu in product([1000, 5000], [10, 20], range(1, 10))
]
NETWORKX_EXAMPLE = {"n": 250, "tau1": 3, "tau2": 1.5, "mu": 0.1, "average_degree": 5, "min_community": 20}


def named(settings):
    return "-".join(map(str, settings.values())) if isinstance(settings, dict) else None


def power_law(settings):
    """The probability of each degree: a whole power law from `min_degree`, or a rounded one with the given mean."""
    tau, top = settings["tau1"], settings.get("max_degree", settings["n"] - 1)
    degree = np.arange(1.0, top + 1)

    def law(low):
        weight = np.diff(-(np.maximum(np.append(degree, top + 1) - 0.5, low) ** (1 - tau)))
        return weight / weight.sum()

    if "min_degree" in settings:
        weight = degree**-tau * (degree >= settings["min_degree"])
        return weight / weight.sum()
    return law(brentq(lambda low: law(low) @ degree - settings["average_degree"], 0.5, top))


def assert_delivers(settings, seeds):
    n, mu, law = settings["n"], settings["mu"], power_law(settings)
    for seed in seeds:
        G = nx.lfr_citation_graph(**settings, seed=seed)
        lists = [list(row) for _, row in G.adjacency()]
        degree = np.array([*map(len, lists)])
        first = {id(members): index for index, (_, members) in enumerate(G.nodes(data="community"))}
        community = np.unique([first[id(members)] for _, members in G.nodes(data="community")], False, True)[1]
        own, sizes = community.repeat(degree), np.bincount(community)
        leaves = own != community[np.concatenate(lists)]
        assert degree.mean() == pytest.approx(law @ np.arange(1, len(law) + 1), rel=0.01)
        assert settings.get("min_degree", 1) <= degree.min() <= degree.max() <= len(law)
        assert settings.get("min_community", 1) <= sizes.min() <= sizes.max() <= settings.get("max_community", n)
        assert abs(leaves.mean() - mu) <= (0.005 if 0 < mu < 1 else 0)
        ends = np.bincount(own)
        assert (abs(np.bincount(own, leaves) / ends - mu) <= np.where(ends < 60, 2.5 / ends, 0.04)).all()
        assert abs(np.bincount(degree, minlength=len(law) + 1)[1:].cumsum() / n - law.cumsum()).max() <= 0.1


@pytest.mark.parametrize("settings", [NETWORKX_EXAMPLE, *SETTINGS_OF_2009], ids=named)
def test_lfr_delivers_the_standard_settings(settings):
    assert_delivers(settings, range(5000 // settings["n"]))


@pytest.mark.slow
@pytest.mark.parametrize("settings", [NETWORKX_EXAMPLE, *SETTINGS_OF_2009], ids=named)
@pytest.mark.parametrize("first_seed", [0, 500])
def test_lfr_delivers_them_for_a_thousand_seeds(settings, first_seed):
    assert_delivers(settings, range(first_seed, first_seed + 500))


@pytest.mark.parametrize(
    "settings",
    [
        {"tau1": 2, "mu": 0.1, "min_degree": 10, "max_degree": 50, "min_community": 10, "max_community": 50},
        {"tau1": 3, "mu": 0, "min_degree": 10, "max_degree": 50, "min_community": 20, "max_community": 100},
        {"tau1": 2, "mu": 1, "average_degree": 10, "max_degree": 50, "min_community": 20},
        {"tau1": 3, "mu": 0.3, "min_degree": 5},
        {"tau1": 3, "mu": 0.5, "average_degree": 20, "max_degree": 50},
        {"tau1": 2.5, "mu": 0.2, "min_degree": 1, "max_degree": 30, "min_community": 10, "max_community": 50},
        {"tau1": 2, "mu": 0.4, "average_degree": 20, "max_degree": 200, "min_community": 20, "max_community": 500},
        {"tau1": 2.5, "mu": 0.3, "average_degree": 15, "min_community": 50},
        {"tau1": 3, "mu": 0.5, "average_degree": 8, "min_community": 400},
        {"tau1": 1.5, "mu": 0.3, "average_degree": 25, "max_degree": 60, "min_community": 30, "max_community": 100},
    ],
    ids=named,
)
def test_lfr_delivers_other_settings(settings):
    assert_delivers({"n": 1000, "tau2": 1.5} | settings, range(5))


def outcome(arguments, seed):
    try:
        return nx.lfr_citation_graph(*arguments, seed=seed)
    except nx.ExceededMaxIterations:
        return None


def test_random_requests_are_met_for_all_seeds_or_none_and_always_if_they_are_roomy():
    source = random.Random(0)
    for _ in range(60):
        n, degree, mu = source.randint(20, 300), source.randint(2, 8), source.choice([0, 0.1, 0.3, 0.7, 1])
        tau1, top, low = source.uniform(1.5, 4), source.choice([1, 2, 3]) * degree, source.randint(2, 30)
        top, is_mean = min(top, n), source.random() < 0.5
        given = (degree, None) if is_mean else (None, degree)
        graphs = [outcome((n, tau1, 1.5, mu, *given, top, low, 3 * low), seed) for seed in range(3)]
        assert len({G is None for G in graphs}) == 1
        assert graphs[0] is not None or not (degree < top < 2 * low < n / 3)
        for G in filter(None, graphs):
            degrees, sizes = [k for _, k in G.degree], [*map(len, ncg.partition(G))]
            assert not is_mean or abs(sum(degrees) - n * degree) <= max(0.01 * n * degree, 4)
            assert (1 if is_mean else degree) <= min(degrees) <= max(degrees) <= top
            assert low <= min(sizes) <= max(sizes) <= 3 * low
            assert abs(ncg.mixing(G) - mu) <= max(0.005, 1.5 / G.number_of_edges()) + 1e-12


@pytest.mark.parametrize(
    ("arguments", "seeds"),
    [
        ((2000, 2, 2, 0.2, 4, None, 100), range(3)),
        ((100, 2, 2, 0.1, 5, None, None, 20), range(50, 70)),
        ((500, 1.5, 1.5, 0.3, 10), range(2)),
        ((1000, 1.5, 1.5, 0.3, 10, None, 100, 10, 100), range(2)),
    ],
)
def test_wide_distributions_have_their_mean_and_no_isolated_nodes(arguments, seeds):
    for seed in seeds:
        degrees = [k for _, k in nx.lfr_citation_graph(*arguments, seed=seed).degree]
        assert min(degrees) >= 1
        assert np.mean(degrees) == pytest.approx(arguments[4], rel=0.01)


def test_the_hubs_are_there_and_old_and_every_node_has_its_share_of_leaving_edges():
    G = nx.lfr_citation_graph(10_000, 2.5, 1.5, 0.3, None, 8, 500, 20, 1000, seed=1)
    degree = np.array([k for _, k in G.degree])
    expected = 10_000 * (1 - power_law({"n": 10_000, "tau1": 2.5, "min_degree": 8, "max_degree": 500}).cumsum())
    assert abs((degree[:, None] > np.arange(1, 501)).sum(0) - expected).max() <= 1
    assert degree[:100].min() > np.median(degree) > degree[-100:].mean()
    leaving = np.array([len(G[v].keys() - members) for v, members in G.nodes(data="community")])
    assert abs(leaving - 0.3 * degree).max() < 1.5


def test_inner_edges_are_uniform_among_the_graphs_with_their_degrees():
    """Of the 70 graphs in which six nodes each have two neighbours, 10 are two triangles."""
    model = ncg.LFR([6] * 3000, 2, 0, max_degree=2, min_degree=2)
    triangles = nx.number_connected_components(model.graph(18_000, 1, create_using=nx.Graph)) - 3000
    assert abs(triangles - 3000 / 7) < 4 * (3000 / 7 * 6 / 7) ** 0.5


@pytest.mark.parametrize("kind", ["LFR", "SBM"])
def test_the_order_of_neighbours_does_not_tell_the_inner_ones(kind):
    if kind == "LFR":
        G = nx.lfr_citation_graph(2000, 2, 1, 0.5, 20, None, 50, 60, 100, seed=1)
    else:
        G = nx.sbm_citation_graph([100] * 20, np.where(np.eye(20), 0.1, 0.005), seed=1)
    label, time = dict(G.nodes(data="community")), dict(G.nodes(data="time"))
    # Citers stand in the order of the nodes, which is known anyway. Only the references have an order of their own.
    rows = [[label[u] == label[v] for u in G[v] if time[u] < time[v]] for v in G]
    rows = [row for row in rows if len(row) > 2]
    for position in (0, 1, -1):
        assert abs(np.mean([row[position] - np.mean(row) for row in rows])) < 4 * 0.5 / len(rows) ** 0.5
    assert all((citers := [u for u in G[v] if time[u] > time[v]]) == sorted(citers) for v in G)


def test_lfr_ids_do_not_tell_the_communities():
    G = nx.lfr_citation_graph(2000, 2, 1, 0.5, 10, None, 10, 100, 100, seed=1)
    together = sum(v + 1 in G.nodes[v]["community"] for v in G)
    assert abs(together - 99) < 4 * 99**0.5


def test_fractional_bounds_are_rounded_inwards():
    fractional = nx.lfr_citation_graph(300, 3, 1.5, 0.1, None, 3.5, 30.9, 0.1 * 3 * 100, 90.5, seed=1)
    assert nx.utils.graphs_equal(fractional, nx.lfr_citation_graph(300, 3, 1.5, 0.1, None, 4, 30, 30, 90, seed=1))


def test_a_request_that_cannot_be_met_raises_what_networkx_raises():
    with pytest.raises(nx.ExceededMaxIterations) as caught:
        nx.lfr_citation_graph(**SETTINGS_OF_2009[0] | {"average_degree": 2})
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (isinstance(copy, ncg.ParameterError), copy.args) == (True, caught.value.args)
    with pytest.raises(nx.ExceededMaxIterations, match="no room"):
        ncg.LFR([5] * 20, 2, 0.1, max_degree=30, average_degree=10).sample(100)


def test_lfr_has_the_form_of_networkx():
    G, H = nx.lfr_citation_graph(**NETWORKX_EXAMPLE, seed=10), nx.LFR_benchmark_graph(**NETWORKX_EXAMPLE, seed=10)
    assert (type(G), list(G), nx.number_of_selfloops(G)) == (type(H), list(H), 0)
    assert all(type(members) is set and node in members for node, members in G.nodes(data="community"))
    assert nx.community.is_partition(G, {frozenset(G.nodes[v]["community"]) for v in G})
    assert [time for _, time in G.nodes(data="time")] == list(range(250))
    model = ncg.Model.from_json(G.graph["model"])
    assert sorted(model.p) == sorted(map(len, ncg.partition(G)))
    assert model.sample(250, seed=1).number_of_edges() == G.number_of_edges()
    assert model.expected_mixing() == pytest.approx(0.1, abs=0.005)


def test_small_communities_get_the_lower_degrees():
    G = nx.lfr_citation_graph(**SETTINGS_OF_2009[0], seed=1)
    means = [np.mean([k for _, k in G.degree(part)]) for part in sorted(ncg.partition(G), key=len)]
    assert max(means[:5]) < 13 < 25 < min(means[-3:])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"min_degree": 3}, "exactly one"),
        ({"average_degree": None}, "exactly one"),
        ({"tau1": 0.5}, "tau1 must"),
        ({"mu": 1.1}, "mu must"),
        ({"max_degree": 15}, "from 1 to 15, which is max_degree"),
        ({"max_degree": 1001}, "max_degree must"),
        ({"max_community": 15}, "fit in max_community = 15"),
        ({"average_degree": 2}, "at least 2.769"),
        ({"min_community": 60}, "min_community must"),
        ({"min_community": 600, "max_community": None}, "two communities or more"),
        ({"min_community": 48, "max_community": 49}, "no community sizes"),
        ({"tau1": 1, "max_degree": 500, "max_community": 500, "average_degree": 80}, "no room"),
    ],
    ids=named,
)
def test_lfr_refuses_with_the_reason(changes, message):
    with pytest.raises(ncg.ParameterError, match=message):
        nx.lfr_citation_graph(**SETTINGS_OF_2009[0] | changes, seed=1)


def assert_has_expected_edges(sizes, p, directed, seed, bound=1):
    G = nx.sbm_citation_graph(sizes, p, seed=seed, directed=directed)
    block, time = dict(G.nodes(data="block")), dict(G.nodes(data="time"))
    counts = np.zeros((len(sizes), len(sizes)))
    for u, v in G.to_directed(as_view=True).edges:
        counts[block[u], block[v]] += 1
        assert time[u] > time[v] if directed else u != v
    error = abs(counts - (np.outer(sizes, sizes) - np.diag(sizes)) * p) / (1 if directed else 1 + np.eye(len(sizes)))
    assert (error < bound).all()
    assert not counts[np.equal(p, 0)].any()
    return G


@pytest.mark.parametrize("seeds", [5, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("sizes", "p", "directed"),
    [
        ([300, 700], [[0.05, 0.005], [0.005, 0.025]], False),
        ([75, 75, 300], [[0.25, 0.05, 0.02], [0.05, 0.35, 0.07], [0.02, 0.07, 0.40]], False),
        ([75, 75, 300], [[0.25, 0.05, 0], [0.4, 0, 0.07], [0.02, 0.01, 0.40]], True),
        ([20, 30, 9], np.ones((3, 3)), False),
        ([40, 40], [[0, 0.9], [0.9, 0]], False),
        ([1, 0, 99, 1], [[1, 1, 1, 0.5], [1, 1, 1, 1], [1, 1, 0.05, 0.2], [0.5, 1, 0.2, 0]], False),
        ([1, 60, 25], np.full((3, 3), 0.48), True),
        ([4] * 60, np.where(np.eye(60), 1, 0.01), False),
    ],
    ids=range(8),
)
def test_sbm_has_each_pairs_expected_edges(sizes, p, directed, seeds):
    for seed in range(seeds):
        assert_has_expected_edges(sizes, p, directed, seed)


@given(st.lists(st.integers(0, 20), min_size=1, max_size=5), st.booleans(), st.integers(0, 2**32))
def test_sbm_takes_any_blocks(sizes, directed, seed):
    p = np.random.default_rng(seed).choice([0, 0.03, 0.4, 0.95, 1], (len(sizes), len(sizes)))
    p = 0.4 * p if directed else np.maximum(p, p.T)
    assert_has_expected_edges(sizes, p, directed, seed, 3 if directed else 1)


@pytest.mark.parametrize("sizes", [[30, 30, 30], [10, 30, 47], [1, 2, 5]])
def test_directed_sbm_serves_a_density_of_one_half_and_refuses_more_for_every_seed(sizes):
    for seed in range(10):
        assert_has_expected_edges(sizes, np.full((3, 3), 0.5), True, seed, 3)
        with pytest.raises(nx.ExceededMaxIterations, match="too high"):
            nx.sbm_citation_graph(sizes, [[0, 0, 0], [0, 0, 0.7], [0, 0, 0]], seed=seed, directed=True)


@pytest.mark.parametrize("z_out", [0, 3, 8])
def test_girvan_and_newmans_benchmark_has_mean_degree_16(z_out):
    G = nx.sbm_citation_graph([32] * 4, np.where(np.eye(4), (16 - z_out) / 31, z_out / 96), seed=1)
    assert 2 * G.number_of_edges() / 128 == pytest.approx(16, abs=0.1)


def test_rare_edges_between_many_blocks_are_not_rounded_away():
    edges, expected = nx.sbm_citation_graph([2] * 200, (1 - np.eye(200)) / 100, seed=1).number_of_edges(), 796
    assert abs(edges - expected) < 4 * expected**0.5


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("nodelist", [None, [*"abcdef", (1, 2), 9, 3]])
def test_sbm_has_the_form_of_networkx(directed, nodelist):
    arguments = [4, 0, 5], np.full((3, 3), 0.3), nodelist, 1, directed, False, False
    G, H = nx.sbm_citation_graph(*arguments), nx.stochastic_block_model(*arguments)
    assert (type(G), G.name, G.graph["partition"]) == (type(H), H.name, H.graph["partition"])
    assert list(G) == (nodelist or list(range(9)))
    assert dict(G.nodes(data="block")) == dict(H.nodes(data="block"))
    assert sorted(time for _, time in G.nodes(data="time")) == list(range(9))
    assert ncg.Model.from_json(G.graph["model"]).p == (4, 0, 5)


@pytest.mark.parametrize("directed", [False, True])
def test_the_partition_graphs_are_the_sbm_with_two_densities(directed):
    G = nx.planted_partition_citation_graph(2, 30, 0.3, 0.05, 1, directed, rho=0.2)
    same = nx.sbm_citation_graph([30, 30], [[0.3, 0.05], [0.05, 0.3]], None, 1, directed, rho=0.2)
    H = nx.planted_partition_graph(2, 30, 0.3, 0.05, 1, directed)
    assert nx.utils.graphs_equal(G, same)
    assert (type(G), G.name, G.graph["partition"]) == (type(H), H.name, H.graph["partition"])
    assert len(nx.planted_partition_citation_graph(0, 5, 0.3, 0.05)) == 0
    with pytest.raises(nx.NetworkXError, match="p_out must"):
        nx.random_partition_citation_graph([10, 10], 0.3, 1.1)


def test_sbm_without_nodes():
    assert nx.sbm_citation_graph([], []).graph["partition"] == []
    assert nx.sbm_citation_graph([0], [[1]]).graph["partition"] == [set()]


def test_rho_makes_the_degrees_unequal():
    low, high = (max(k for _, k in nx.sbm_citation_graph([1000], [[0.01]], seed=1, rho=rho).degree) for rho in (0, 0.8))
    assert high > 3 * low


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"selfloops": True}, "never itself"),
        ({"p": [[0.1, 0.2], [0.1, 0.1]]}, "symmetric"),
        ({"p": [[0.1, 0.2], [0.2]]}, "2 by 2"),
        ({"p": [[0.1, 0], [0, np.nan]]}, r"p\[1\]\[1\] must"),
        ({"p": [[0.8, 0], [0, 0.1]], "directed": True}, r"p\[0\]\[0\] is too high"),
        ({"p": [[0, 0.9], [0.9, 0]], "directed": True}, "too high"),
        ({"sizes": [10, -1]}, r"sizes\[1\]"),
        ({"nodelist": [0] * 30}, "30 different nodes"),
        ({"rho": 2}, "rho must"),
        ({"sizes": [10**8, 10**8]}, "memory"),
    ],
    ids=named,
)
def test_sbm_refuses_with_the_reason(changes, message):
    with pytest.raises(ncg.ParameterError, match=message):
        nx.sbm_citation_graph(**{"sizes": [10, 20], "p": np.full((2, 2), 0.1)} | changes)


@pytest.mark.parametrize(
    ("ours", "theirs", "arguments"),
    [
        (nx.lfr_citation_graph, nx.LFR_benchmark_graph, NETWORKX_EXAMPLE),
        (nx.sbm_citation_graph, nx.stochastic_block_model, {"sizes": [20, 30], "p": np.full((2, 2), 0.1)}),
        (nx.planted_partition_citation_graph, nx.planted_partition_graph, {"l": 3, "k": 20, "p_in": 0.3, "p_out": 0.1}),
        (nx.random_partition_citation_graph, nx.random_partition_graph, {"sizes": [9, 30], "p_in": 0.3, "p_out": 0.1}),
    ],
    ids=["LFR", "SBM", "planted", "random"],
)
def test_the_arguments_are_networkxs_and_one_seed_gives_one_graph(ours, theirs, arguments):
    def positional(function):
        parameters = inspect.signature(function).parameters.values()
        return [(item.name, item.default) for item in parameters if item.kind is item.POSITIONAL_OR_KEYWORD]

    assert positional(ours) == positional(theirs)
    first, same, other = (ours(**arguments, seed=seed) for seed in (1, random.Random(1), 2))
    assert nx.utils.graphs_equal(first, same)
    assert first.adj != other.adj

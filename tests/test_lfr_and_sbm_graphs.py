"""The two functions that take NetworkX's own arguments."""

import inspect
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


@given(
    n=st.integers(2, 120),
    tau1=st.floats(1, 6),
    tau2=st.floats(0, 4),
    mu=st.floats(0, 1),
    degree=st.integers(1, 15),
    is_mean=st.booleans(),
    bounds=st.tuples(*[st.none() | st.integers(0, 60)] * 3),
)
def test_lfr_keeps_every_bound_or_refuses(n, tau1, tau2, mu, degree, is_mean, bounds):
    try:
        G = nx.lfr_citation_graph(n, tau1, tau2, mu, *((degree, None) if is_mean else (None, degree)), *bounds, 0, 5, 1)
    except ncg.ParameterError:
        return
    degrees, sizes = [k for _, k in G.degree], [*map(len, ncg.partition(G))]
    assert abs(sum(degrees) - n * degree) <= max(0.011 * n * degree, 5) if is_mean else min(degrees) >= degree
    assert max(degrees) <= (bounds[0] or n)
    assert (bounds[1] or 0) <= min(sizes) <= max(sizes) <= (bounds[2] or n)


def test_lfr_has_the_form_of_networkx():
    G, H = nx.lfr_citation_graph(**NETWORKX_EXAMPLE, seed=10), nx.LFR_benchmark_graph(**NETWORKX_EXAMPLE, seed=10)
    assert (type(G), list(G), nx.number_of_selfloops(G)) == (type(H), list(H), 0)
    assert all(type(members) is set and node in members for node, members in G.nodes(data="community"))
    assert nx.community.is_partition(G, {frozenset(G.nodes[v]["community"]) for v in G})
    assert [time for _, time in G.nodes(data="time")] == list(range(250))
    model = ncg.Model.from_json(G.graph["model"])
    assert sorted(model.p) == sorted(map(len, ncg.partition(G)))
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
        ({"tau1": 1.2, "max_degree": 150, "max_community": 300}, "KS distance"),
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
    ],
    ids=["LFR", "SBM"],
)
def test_the_arguments_are_networkxs_and_one_seed_gives_one_graph(ours, theirs, arguments):
    def positional(function):
        parameters = inspect.signature(function).parameters.values()
        return [(item.name, item.default) for item in parameters if item.kind is item.POSITIONAL_OR_KEYWORD]

    assert positional(ours) == positional(theirs)
    first, same, other = (ours(**arguments, seed=seed) for seed in (1, random.Random(1), 2))
    assert nx.utils.graphs_equal(first, same)
    assert first.adj != other.adj

import dataclasses
import gc
import json
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from checks import assert_follows, checksum_of
from reference import outcome_of

import nx_citation_gen as ncg
from nx_citation_gen.basics import memory

# The checksums pin the seed policy: a change to any of them belongs in the changelog.
PINNED = [
    (ncg.PricePareto([0.2, 0.3, 0.5], [5, 10, 8], [0.3, 0.6, 0.8]), 3612597945),
    (ncg.PricePareto([100, 500], 4.5, 0.9, mu=0.3, q=0.95, out_variance=30), 4110292247),
    (ncg.PricePareto(1, 7, 1, q=1e-200, out_variance=3), 3018700424),
    (ncg.PricePareto(2, 5, 0.5, flows=[[3, 1], [1, 1]], max_degree=20), 2124906063),
    (ncg.VigorDormancy(5, 9, math.inf), 3362321483),
    (ncg.VigorDormancy([3, 5], 9, 0.5, p=2, mu=0.3), 3204883092),
]
MODELS = [model for model, _ in PINNED]


@pytest.mark.parametrize(("model", "checksum"), PINNED)
def test_one_seed_gives_one_graph_interpreted_or_built_in_any_chunks(model, checksum, any_way):
    assert checksum_of(model.sample(600, 1)) == checksum


def test_every_interface_gives_the_same_graph():
    g = ncg.PricePareto(3, 4, 0.5).sample(200, 7)
    G, graph = nx.community_price_pareto_graph(200, 3, 4, 0.5, seed=7), g.to_igraph()
    assert list(G.edges) == list(zip(g.sources(), g.indices, strict=True)) == graph.get_edgelist()
    assert [label for _, label in G.nodes(data="community")] == g.community.tolist() == graph.vs["community"]
    assert graph.is_directed()
    assert (g.to_scipy() != nx.to_scipy_sparse_array(G)).nnz == 0
    assert {type(value) for node, label in G.nodes(data="community") for value in (node, label, *G[node])} == {int}
    assert nx.utils.graphs_equal(
        nx.price_pareto_graph(50, 3, 0.5, 1), nx.community_price_pareto_graph(50, 1, 3, 0.5, 1)
    )


def test_threads_do_not_disturb_each_other():
    def indices(seed):
        return MODELS[0].sample(50_000, seed).indices

    with ThreadPoolExecutor(2) as pool:
        assert all(map(np.array_equal, pool.map(indices, range(4)), map(indices, range(4))))


@pytest.mark.parametrize(
    "make_seed",
    [
        int,
        np.int64,
        lambda number: -(2**80) - number,
        random.Random,
        np.random.RandomState,
        np.random.default_rng,
        lambda number: random.seed(number) or None,
        lambda number: random.seed(number) or random,
        lambda number: np.random.seed(number) or np.random,
    ],
)
def test_every_seed_form(make_seed):
    one, same, other = (outcome_of(MODELS[0].sample(40, make_seed(number))) for number in (1, 1, 2))
    assert one == same != other


def test_forms_of_p():
    assert np.bincount(ncg.PricePareto([3, 0, 7.0], 2, 0.5).sample(10, 1).community).tolist() == [3, 0, 7]
    assert ncg.PricePareto([0.33, 0.33, 0.33], 2, 0.5).p == pytest.approx([1 / 3] * 3)
    for p, shares in [(700, [1 / 700] * 700), ([0, 0.999, 0, 0.001, 0], [0, 0.999, 0, 0.001])]:
        drawn = ncg.PricePareto(p, 0, 0).sample(200_000, 1).community.tolist()
        assert_follows(drawn, {index: share for index, share in enumerate(shares) if share})


class Subclass(nx.DiGraph):
    pass


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph, nx.MultiDiGraph, nx.MultiGraph, Subclass])
def test_create_using_matches_the_public_route(kind):
    G = nx.price_pareto_graph(100, 5, 0.8, 1, create_using=kind)
    g, expected = ncg.PricePareto(1, 5, 0.8).sample(100, 1, multigraph=G.is_multigraph()), kind(**G.graph)
    expected.add_nodes_from(range(100), community=0)
    expected.add_edges_from(zip(g.sources().tolist(), g.indices.tolist(), strict=True))
    assert type(G) is kind
    assert pickle.loads(pickle.dumps(G)).adj == expected.adj
    assert list(G.edges) == list(expected.edges)
    assert not G.is_directed() or G.pred == expected.pred
    assert (len(set(G.edges())) < G.number_of_edges()) == G.is_multigraph()
    assert g.to_scipy().sum() == G.number_of_edges()


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.Graph])
def test_each_edge_has_one_dict_of_its_own(kind):
    G = nx.price_pareto_graph(30, 3, 0.5, 1, create_using=kind)
    G[1][0]["weight"] = 2
    assert (G.pred if G.is_directed() else G.adj)[0][1] == {"weight": 2}
    assert G.size("weight") == G.size() + 1
    assert gc.isenabled()


def test_an_instance_is_filled_but_survives_bad_parameters():
    G = nx.DiGraph([("a", "b")])
    with pytest.raises(ncg.ParameterError):
        nx.price_pareto_graph(-1, 2, 0.5, create_using=G)
    assert list(G.edges) == [("a", "b")]
    assert nx.price_pareto_graph(3, 2, 0.5, create_using=G) is G
    assert list(G) == [0, 1, 2]


@pytest.mark.parametrize("model", [MODELS[0], MODELS[3]])
@pytest.mark.parametrize(
    ("write", "read"),
    [
        (nx.write_graphml, lambda path: nx.read_graphml(path, int)),
        (nx.write_gml, lambda path: nx.read_gml(path, destringizer=None, label="id")),
        (nx.write_gexf, lambda path: nx.read_gexf(path, int)),
        (
            lambda G, path: path.write_text(json.dumps(nx.node_link_data(G, edges="edges"), allow_nan=False)),
            lambda path: nx.node_link_graph(json.loads(path.read_text()), edges="edges"),
        ),
    ],
)
def test_round_trips_through_networkx_formats(tmp_path, model, write, read):
    G = model.graph(60, 1)
    write(G, tmp_path / "graph")
    H = read(tmp_path / "graph")
    assert set(H.edges) == set(G.edges)
    assert dict(H.nodes(data="community")) == dict(G.nodes(data="community"))
    assert write is nx.write_gexf or type(model).from_json(H.graph["model"]) == model


@pytest.mark.parametrize("model", [*MODELS, ncg.PricePareto([0.111] * 9, 2, 0.5)])
def test_models_are_immutable_values(model, tmp_path):
    model.save(tmp_path / "model.json")
    assert len({model, pickle.loads(pickle.dumps(model)), ncg.load_model(tmp_path / "model.json")}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.m = 3


def test_format_1_of_saved_models_loads():
    text = '{"format": 1, "model": "VigorDormancy", "parameters": {"m": [2], "m0": 3, "alpha": ["inf"], "p": null}}'
    assert ncg.VigorDormancy.from_json(text) == ncg.VigorDormancy([2], 3, [math.inf])
    for damaged, cause in [
        (text[:-5], "JSON"),
        (text.replace('"format": 1', '"format": 3'), "newer"),
        (text.replace("VigorDormancy", "sweep"), "known"),
        (text.replace('"p"', '"z"'), "those of VigorDormancy"),
    ]:
        with pytest.raises(ncg.ParameterError, match=cause):
            ncg.VigorDormancy.from_json(damaged)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"N": -1}, "N must be a whole number.*-1"),
        ({"N": 2.5}, "N must be a whole number.*2.5"),
        ({"N": 2**31}, "N must be.*2147483647"),
        ({"N": "10"}, "N must be"),
        ({"p": [0.5, 0.4]}, "p must be.*sum is 0.9"),
        ({"p": [50, 60]}, "N must be 110.*got 100"),
        ({"p": [1.2, -0.2]}, r"p\[1\] must be.*-0.2"),
        ({"p": []}, "p must be"),
        ({"p": 0}, "number of communities"),
        ({"p": 0.5}, "number of communities"),
        ({"p": [[0.5], [0.2, 0.3]]}, "flat sequence"),
        ({"m": math.nan}, "m must be.*nan"),
        ({"m": math.inf}, "m must be.*inf"),
        ({"m": None}, "m must be.*None"),
        ({"m": True}, "m must be.*True"),
        ({"m": [1, 2, 3]}, r"m must be one number or one per community \(2\); got 3"),
        ({"rho": [0.5, 1.5]}, r"rho\[1\] must be between 0 and 1; got 1.5"),
        ({"mu": -0.1}, "mu must be"),
        ({"mu": 0.2, "p": [1, 0]}, "mu must be 0 when there is one community"),
        ({"q": 0}, "q must be above 0"),
        ({"q": [0.9] * 7}, "q must be one number or one per community"),
        ({"m": 2.5, "out_variance": 0.2}, "out_variance must be at least 0.25"),
        ({"m": 0, "out_variance": 1}, "out_variance must be 0"),
        ({"seed": "one"}, "seed must be.*'one'"),
        ({"create_using": list}, "create_using must be"),
    ],
)
def test_bad_price_pareto_parameters(change, message):
    with pytest.raises(nx.NetworkXError, match=message) as raised:
        nx.community_price_pareto_graph(**{"N": 100, "p": 2, "m": 3, "rho": 0.5} | change)
    assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"m0": 3}, "m0 must be greater than m = 3.*got 3"),
        ({"m": 2.5}, "m must be a whole number"),
        ({"m": 0}, "m must be a whole number"),
        ({"m": math.inf}, "m must be a whole number"),
        ({"alpha": 0}, "alpha must be positive"),
        ({"alpha": math.nan}, "alpha must be positive"),
        ({"N": 9}, "N must be at least 10"),
        ({"mu": 0.1}, "one community"),
        ({"p": 2, "m": [8, 2], "mu": 0.5}, "mu must be at most 0.25 for field 0"),
        ({"p": [95, 5]}, r"p\[1\] must be at least 10"),
    ],
)
def test_bad_vigor_dormancy_parameters(change, message):
    with pytest.raises(ncg.ParameterError, match=message):
        nx.vigor_dormancy_graph(**{"N": 100, "m": 3, "m0": 10, "alpha": 5} | change)


@pytest.mark.parametrize("model", [ncg.PricePareto(5, 10, 0.5), ncg.VigorDormancy(10, 20, 5)])
def test_a_request_beyond_memory_is_refused(monkeypatch, model):
    monkeypatch.setattr(memory, "available", lambda: 4 * 2**30)
    with pytest.raises(ncg.ParameterError, match=r"needs 2\d\.\d GiB.*4.0 GiB is free; model.sample"):
        model.graph(10**7)
    with pytest.raises(ncg.ParameterError, match=r"GiB is free$"):
        model.graph(10**9)
    with pytest.raises(ncg.ParameterError, match="as arrays"):
        model.sample(10**9)


def test_reprs_are_short_and_small_models_can_be_rebuilt_from_theirs():
    assert repr(ncg.PricePareto(2, [3, 4], 0.5, q=0.9)) == "PricePareto(p=2, m=(3.0, 4.0), rho=0.5, q=0.9)"
    model = ncg.TopicSpace([0.3, 0.7], 5, 0.2, width=2)
    assert eval(repr(model), {"TopicSpace": ncg.TopicSpace}) == model
    many = ncg.PricePareto(5000, 10, np.linspace(0.1, 0.8, 5000))
    assert repr(many) == "PricePareto(p=5000, m=10.0, rho=<5,000 values from 0.1 to 0.8>)"
    assert "with mean 2." in repr(ncg.VigorDormancy(3, 30, 20).degree_distribution(1000))
    assert repr(ncg.PricePareto(2, 4, 0.5).degree_distribution(100, method="paper")).endswith("with mean 4>")


def test_a_loop_sees_changed_arguments():
    rho = np.array([0.1, 0.9])
    for _ in range(2):
        for given in (rho, rho.tolist()):
            G = nx.community_price_pareto_graph(50, 2, 3, given, seed=1)
            assert list(G.edges) == list(ncg.PricePareto(2, 3, given).graph(50, 1).edges)
        rho[:] = 1, 0
    nx.price_pareto_graph(5, 1, 0.5)
    with pytest.raises(ncg.ParameterError, match="m must be"):
        nx.price_pareto_graph(5, True, 0.5)

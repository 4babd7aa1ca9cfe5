"""The realism report, its baseline and its plot, and `compare`."""

import math
import pickle
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from networkx_measures import measures
from scipy import stats
from sklearn.metrics import adjusted_mutual_info_score

import nx_citation_gen as ncg
from nx_citation_gen.baselines.dc_sbm import dc_sbm_of, matched_stubs
from nx_citation_gen.graph.intake import as_citation_graph
from nx_citation_gen.measures.order import back_edges
from nx_citation_gen.reports import run as specimen
from nx_citation_gen.reports.catalogue import GROUPS, PUBLISHED_GROUPS, chosen
from nx_citation_gen.reports.prepared import prepare
from nx_citation_gen.reports.report import Report

MODEL = ncg.PricePareto(3, 3, 0.6, mu=0.2, out_variance=6)
QUICK = {"runs": 1, "skip": ["detected", "ami"]}


def with_cycles(seed, N=150):
    G = MODEL.graph(N, seed)
    G.add_edges_from([(v, u) for u, v in list(G.edges)[::15]])
    return G


def reference(G):
    g = as_citation_graph(G)
    back = back_edges(g)
    return measures(G, list(zip(g.sources()[back].tolist(), g.indices[back].tolist(), strict=True)))


def test_there_are_26_measures():
    assert [len(GROUPS[group]) for group in PUBLISHED_GROUPS] == [3, 4, 6, 6, 4, 3]


def test_the_errors_agree_with_networkx():
    G, H = with_cycles(1), with_cycles(2, N=170)
    report, real, other = ncg.realism(G, H, **QUICK), reference(G), reference(H)
    assert set(report.errors["candidate"]) == set(real) == set(chosen(PUBLISHED_GROUPS, "detected"))
    for name, value in real.items():
        if isinstance(value, dict):
            total, other_total = sum(value.values()), sum(other[name].values())
            expected = total, sum(abs(value[triad] / total - other[name][triad] / other_total) for triad in value)
        elif isinstance(value, list):
            expected = np.mean(value), stats.wasserstein_distance(value, other[name])
        else:
            expected = value, abs(other[name] / value - 1)
        assert (report.values["real"][name], report.errors["candidate"][name]) == pytest.approx(expected), name
    assert "candidate: It is not of the real size" in repr(report)


def cliques(sizes):
    G = nx.disjoint_union_all([nx.complete_graph(size) for size in sizes])
    nx.set_node_attributes(G, dict(enumerate(np.arange(len(sizes)).repeat(sizes) // 2)), "community")
    return G


def test_the_detected_measures_on_separate_cliques():
    G = cliques([5] * 8)
    report = ncg.realism(G, cliques([4, 6] * 4), runs=2, measures=["detected", "ami"], baseline=False)
    expected = {"infomap_code_length": math.log2(5), "leiden_modularity": 1 - 1 / 8, "leiden_2_modularity": 1 - 2 / 8}
    assert {name: report.values["real"][name] for name in expected} == pytest.approx(expected)
    for name in ("infomap_sizes", "leiden_sizes", "leiden_2_sizes"):
        assert (report.values["real"][name], report.errors["candidate"][name]) == pytest.approx((5, 1))
    score = adjusted_mutual_info_score(np.arange(40) // 10, np.arange(40) // 5)
    detectors = ["louvain", "leiden", "infomap", "label-propagation", "greedy"]
    assert report.ami["real"] == pytest.approx(dict.fromkeys(detectors, score))


def test_resolution_2_gives_smaller_communities():
    values = ncg.realism(nx.ring_of_cliques(40, 5), {}, measures="detected", baseline=False).values["real"]
    assert values["leiden_2_sizes"] < 6 < 7 < values["leiden_sizes"]


def test_the_summaries_by_hand():
    names = ["reach", "in_degree", "out_degree", "depth"]
    errors = {"a": [[1, 3], [0, 0], [1, 1], [0, 0]], "b": [[8, 8], [1, 1], [1, 1]]}
    errors["baseline"] = [[4, 4], [0, 0], [4, 4], [1, 1]]
    errors = {graph: dict(zip(names, runs, strict=False)) for graph, runs in errors.items()}
    scores = {"real": [0.5, 0.7], "a": [0.8, 0.6], "b": [0.7, 0.5], "baseline": [0.2, 0.2]}
    report = Report({graph: {"ami_greedy": runs} for graph, runs in scores.items()}, errors, 2, ())
    assert report.spread["a"]["reach"] == pytest.approx(math.sqrt(2))
    assert report.ratios["a"] == {"reach": 0.5, "in_degree": 1, "out_degree": 0.25, "depth": 0}
    assert report.ratios["b"] == {"reach": 2, "in_degree": math.inf, "out_degree": 0.25}
    assert report.median_ratio() == {"a": 0.375, "b": 2, "baseline": 1}
    assert report.median_ratio(skip="degrees")["a"] == report.median_ratio("out_degree")["a"] == 0.25
    assert report.won() == {"a": ["reach", "out_degree", "depth"], "b": ["out_degree"], "baseline": []}
    assert report.mean_rank() == pytest.approx({"a": 4 / 3, "b": 7.5 / 3, "baseline": 6.5 / 3})
    assert report.by_group()["a"] == {"global": 0.5, "degrees": 0.625, "flow": 0}
    assert report.ami_error() == pytest.approx({"a": 0.1, "b": 0, "baseline": 0.4})


def test_every_kind_of_candidate_and_every_view():
    g = MODEL.sample(400, 1)
    candidates = {"fit": ncg.PricePareto.fit(g), "model": MODEL, "<itself>": g.to_igraph()}
    candidates["$function$"] = lambda seed: MODEL.graph(400, seed)
    report = ncg.realism(g, candidates, runs=3, seed=4)
    assert set(report.errors["<itself>"].values()) == {0}
    assert all(report.spread[name]["in_degree"] > 0 for name in ("fit", "model", "$function$", "baseline"))
    assert ncg.realism(g, {"model": MODEL}, runs=3, seed=4).run_errors["model"] == report.run_errors["model"]
    assert ncg.realism(g, {"model": MODEL}, runs=3, seed=5).run_errors["model"] != report.run_errors["model"]
    assert f"{len(report.won()['fit'])} of 26" in repr(pickle.loads(pickle.dumps(report)))
    assert "&lt;itself&gt;" in report._repr_html_()
    table = report.to_pandas().set_index(["graph", "measure"])
    assert len(table) == 6 * 31
    assert table.loc["fit", "depth"]["ratio"] == report.errors["fit"]["depth"] / report.errors["baseline"]["depth"]
    ax = ncg.plot_realism(report)
    ax.figure.canvas.draw()
    assert ax.containers[0][0].get_xdata().tolist() == [x for x in report.ratios["fit"].values() if 0.01 <= x <= 100]


def test_what_does_not_apply_is_left_out():
    G = with_cycles(1)
    unlabelled = ncg.realism(nx.DiGraph(G.edges), MODEL, runs=1)
    assert list(unlabelled.errors["candidate"]) == chosen(PUBLISHED_GROUPS, "labels")
    mixed = ncg.realism(G, {"sbm": ncg.matched_sbm(G, 1), "one": ncg.PricePareto(1, 3, 0.5)}, **QUICK)
    assert {"in_degree", "depth", "density_within"}.isdisjoint(mixed.errors["sbm"])
    assert {"modularity", "transitivity"} <= set(mixed.errors["sbm"])
    assert list(mixed.errors["one"]) == chosen(PUBLISHED_GROUPS, ["labels", "detected"])


@pytest.mark.parametrize("form", [nx.Graph, lambda G: nx.Graph(G).to_directed(), ncg.as_lfr])
def test_an_undirected_real_graph(form):
    G = with_cycles(1)
    report, U = ncg.realism(form(G), {"directed": G}, **QUICK), nx.Graph(G)
    assert set(report.errors["directed"].values()) == {0}
    assert {"out_degree", "depth", "triad_census", "reach"}.isdisjoint(report.values["real"])
    expected = {
        "in_degree": 2 * U.number_of_edges() / len(U),
        "in_assortativity": nx.degree_assortativity_coefficient(U),
        "modularity": nx.community.modularity(U, ncg.partition(U)),
        "betweenness": np.mean(list(nx.betweenness_centrality(U).values())),
    }
    assert {name: report.values["real"][name] for name in expected} == pytest.approx(expected)


def test_unlabelled_nodes_loops_and_repeats_are_left_out_as_in_the_fits():
    G = with_cycles(1)
    untidy = nx.MultiDiGraph(G)
    untidy.add_edges_from([(3, 3), next(iter(G.edges)), ("stranger", 5)])
    report = ncg.realism(untidy, G, **QUICK)
    assert set(report.errors["candidate"].values()) == {0}
    assert report.notes == tuple(f"real: {note}" for note in ncg.PricePareto.fit(untidy).notes[:3])


def test_labels_under_another_name():
    G = with_cycles(1)
    H = nx.DiGraph()
    H.add_nodes_from((node, {"field": f"f{label}"}) for node, label in G.nodes(data="community"))
    H.add_edges_from(G.edges)
    for community in ("field", ncg.partition(G)):
        assert ncg.realism(H, G, runs=1, community=community).errors["candidate"]["modularity"] == 0
    assert ncg.realism(H, H, runs=1, community="field").errors["candidate"]["modularity"] == 0


def test_a_table_or_a_matrix_with_labels():
    G = with_cycles(1)
    G.add_node(len(G), community=0)  # in no edge
    labels = dict(G.nodes(data="community"))
    for real, community in [(nx.to_pandas_edgelist(G), labels), (nx.to_scipy_sparse_array(G), [*labels.values()])]:
        errors = ncg.realism(real, G, runs=1, community=community, measures=["degrees", "labels"]).errors["candidate"]
        assert list(errors.values()) == [0] * 10


def test_zero_and_undefined_values():
    tree = nx.DiGraph([(1, 0), (2, 0), (3, 1), (4, 1), (4, 5)])
    chain = nx.DiGraph([(1, 0), (2, 1), (2, 0), (3, 2), (4, 3), (5, 4)])
    report = ncg.realism(tree, {"chain": chain, "line": nx.path_graph(6, nx.DiGraph)}, **QUICK)
    assert report.errors["chain"]["feed_forward_loops"] == 1
    assert "real: feed_forward_loops is 0, so its errors are absolute." in report.notes
    assert report.errors["line"]["out_assortativity"] == math.inf
    report = ncg.realism(nx.path_graph(6, nx.DiGraph), tree, **QUICK)
    assert "out_assortativity" not in report.values["real"] | report.errors["candidate"]
    assert "Left out as undefined: in_assortativity, out_assortativity." in repr(report)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [nx.DiGraph, nx.Graph])
def test_a_baseline_that_loses_every_edge(form):
    report = ncg.realism(nx.cycle_graph(3, form), {}, runs=40)
    assert 0 in report.run_values["baseline"]["in_degree"]
    assert report.errors["baseline"]["mean_path_length"] == math.inf


def test_reference_ages():
    g = as_citation_graph(nx.DiGraph({0: [], 1: [0], 2: [0, 1], 3: [2]}), None)
    real, slower = (replace(g, node_data={"time": np.array([0, 1, 3, np.nan]) * pace}) for pace in (1, 2))
    dated = replace(g, node_data={"time": np.array(["2000", "2004", "2012", "NaT"], "datetime64[D]")})
    report = ncg.realism(real, {"slower": slower, "dated": dated, "timeless": g}, **QUICK)
    assert (report.values["real"]["reference_ages"], report.errors["slower"]["reference_ages"]) == (2, 2)
    assert [name for name, errors in report.errors.items() if "reference_ages" in errors] == ["slower"]
    assert report.median_ratio()["slower"] == report.median_ratio()["timeless"]
    assert "reference_ages" in repr(report)
    assert ncg.realism(dated, {}, **QUICK).values["real"]["reference_ages"] == pytest.approx(8, abs=0.01)


def test_a_large_graph_is_sampled_and_says_so(monkeypatch):
    g = MODEL.sample(1500, 1)
    exact = ncg.realism(g, {}, runs=1, measures="global", baseline=False).values["real"]
    monkeypatch.setattr(specimen, "MOST_SOURCES", 200)
    monkeypatch.setattr(specimen, "MOST_FOR", {"infomap": (300, 10**6), "greedy": (400, 10**6)})
    report = ncg.realism(g, {}, runs=100, measures="global", baseline=False)
    for name, value in exact.items():
        runs = report.run_values["real"][name]
        assert abs(np.mean(runs) - value) < 4 * stats.sem(runs)
    report = ncg.realism(g, {}, runs=1, measures=["global", "infomap_sizes", "ami_greedy"], baseline=False)
    assert all(size in " ".join(report.notes) for size in ("200 random sources", "of 300 nodes", "of 400 nodes"))


def test_greedy_modularity_is_spared_the_largest_hubs():
    G = nx.star_graph(3000)
    nx.set_node_attributes(G, {node: node % 2 for node in G}, "community")
    report = ncg.realism(G, {}, runs=1, measures="ami_greedy", baseline=False)
    assert report.ami["real"] == pytest.approx({"greedy": 0}, abs=1e-6)
    assert "without the edges of nodes of degree over 2,500" in repr(report)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=14), st.booleans())
def test_any_small_graph_gets_a_report(edges, directed):
    G = (nx.MultiDiGraph if directed else nx.MultiGraph)([*edges, (0, 1)])
    nx.set_node_attributes(G, {node: node % 3 for node in G}, "community")
    report = ncg.realism(G, G, runs=2)
    assert set(report.errors["candidate"].values()) == {0}
    assert not np.isnan([*report.errors["baseline"].values(), *report.values["real"].values()]).any()
    assert "nan" not in repr(report)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runs": 0}, "runs must be"),
        ({"skip": "depht"}, "each of skip must be one of"),
        ({"measures": 3}, "names of measures"),
        ({"measures": "times"}, "apply to the real graph"),
        ({"community": "field"}, "no node has a label under community='field'"),
        ({"time": "year"}, "time must be"),
        ({"candidates": {"baseline": MODEL}}, "name must be"),
        ({"candidates": {"x": ncg.PricePareto}}, "x: it must be a fit"),
        ({"candidates": {"x": "cora.cites"}}, "x: "),
        ({"candidates": {"x": nx.empty_graph(3)}}, "x: the graph has no edge"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ncg.ParameterError, match=message):
        ncg.realism(with_cycles(1), **{"candidates": MODEL} | options)


def test_matching_stubs_is_uniform_within_each_community():
    ends, community, source = np.array([0, 3, 1, 2, 4]), np.array([0, 0, 0, 1, 1]), np.random.default_rng(0)
    counts = Counter(tuple(matched_stubs(ends, community, source).tolist()) for _ in range(2400))
    assert all(sorted(way) == [0, 1, 2, 3, 4] and {way[1], way[4]} == {3, 4} for way in counts)
    assert len(counts) == 12
    assert stats.chisquare(list(counts.values())).pvalue > 1e-3


def test_the_baseline_keeps_degrees_and_blocks_and_is_near_acyclic():
    g = ncg.PricePareto(3, 3, 0.1, mu=0.2).sample(3000, 1)
    h = dc_sbm_of(prepare(g, "community", 0).g, True)(1)
    assert h.simple
    assert nx.is_directed_acyclic_graph(h.to_networkx())
    lost = g.in_degree() + g.out_degree() - h.in_degree() - h.out_degree()  # only to loops and repeats
    assert lost.min() == 0
    assert lost.sum() < 0.01 * 2 * g.number_of_edges()
    before, after = (np.sort(x.community[[x.sources(), x.indices]], axis=0).T.tolist() for x in (g, h))
    assert not Counter(map(tuple, after)) - Counter(map(tuple, before))
    assert len(set(g.to_networkx().edges) & set(h.to_networkx().edges)) < 0.02 * g.number_of_edges()


def test_the_baseline_reverses_the_real_share_of_back_edges(monkeypatch):
    real = prepare(with_cycles(1, N=2000), "community", 0)
    turned, share = dc_sbm_of(real.g, True)(1).to_networkx(), back_edges(real.g).mean()
    monkeypatch.setattr("nx_citation_gen.baselines.dc_sbm.back_edges", lambda g: np.zeros(1))
    acyclic = dc_sbm_of(real.g, True)(1).to_networkx()
    assert nx.is_directed_acyclic_graph(acyclic)
    assert nx.utils.edges_equal(nx.Graph(turned).edges, nx.Graph(acyclic).edges)
    assert len(turned.edges - acyclic.edges) == round(share * len(acyclic.edges)) > 0


def test_compare_takes_undirected_graphs():
    g = MODEL.sample(600, 1)
    sbm = ncg.matched_sbm(g, 1)
    result = ncg.compare(g, {"sbm": sbm, "lfr": ncg.as_lfr(g)})
    expected = {
        "mean_degree": 2 * sbm.ecount() / 600,
        "ks_degree": stats.ks_2samp(sbm.degree(), g.in_degree() + g.out_degree()).statistic,
        "mixing": ncg.mixing(sbm),
        "clustering": sbm.transitivity_undirected(),
        "modularity": sbm.modularity(sbm.vs["community"]),
    }
    assert {name: result["sbm"][name] for name in expected} == pytest.approx(expected)
    assert {name: result["lfr"][name] for name in expected} == pytest.approx({n: result["real"][n] for n in expected})
    assert np.isnan([result["sbm"][name] for name in ("ks_in_degree", "ks_out_degree", "gini")]).all()

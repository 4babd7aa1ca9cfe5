"""Sweeps on every kind of truth and generator, and their summaries and plots."""

import warnings
from functools import partial

import networkx as nx
import numpy as np
import pandas
import pytest
from click.testing import CliRunner
from matplotlib import pyplot
from scipy import stats

import nx_citation_gen as ncg
from nx_citation_gen.cli.sweep import sweep as command
from nx_citation_gen.measures.detector_input import each_edge_once
from nx_citation_gen.measures.detectors import DETECTORS, weighted_igraph
from nx_citation_gen.sweeps.trial import labelled

MODEL = ncg.PricePareto(4, 5, 0.5, mu=0.2)


def test_every_detector_gets_the_weights():
    G = nx.gnp_random_graph(60, 0.5, seed=1)
    nx.set_node_attributes(G, {node: node % 3 for node in G}, "community")
    nx.set_edge_attributes(G, {(u, v): 50 if u % 3 == v % 3 else 1 for u, v in G.edges}, "weight")
    detectors = {name: name for name in DETECTORS} | {"off by default": nx.community.greedy_modularity_communities}
    detectors["unweighted"] = partial(nx.community.louvain_communities, weight=None)
    table = ncg.sweep(G, seeds=1, detectors=detectors)
    assert (table["ami"][:-1] > 0.9).all()
    assert table["ami"].iloc[-1] < 0.2
    assert table["modularity"][0] == pytest.approx(nx.community.modularity(G, ncg.partition(G)))


def test_a_baseline_says_that_it_has_no_weights():
    def silences(G):
        warnings.simplefilter("ignore")  # as importing cdlib does
        return [set(G)]

    with pytest.warns(UserWarning, match="not the graph's weights"):
        ncg.sweep(MODEL.with_parameters(mu_weight=0.2), 200, seeds=1, detectors=silences, baselines="sbm")


def test_repeated_edges_add_their_weights_and_mutual_ones_get_the_mean():
    G = nx.MultiDiGraph()
    G.add_nodes_from(range(4), community=0)
    G.add_weighted_edges_from([(3, 0, 7), (0, 1, 1), (0, 1, 2), (1, 0, 5), (2, 1, 6)])
    expected = {True: {(0, 1): 3, (1, 0): 5, (2, 1): 6, (3, 0): 7}, False: {(0, 1): 4, (1, 2): 6, (0, 3): 7}}
    for directed, weights in expected.items():
        graph = weighted_igraph(each_edge_once(labelled(G), directed), directed)
        assert {edge.tuple: edge["weight"] for edge in graph.es} == weights


def test_each_level_has_the_scores_of_score(tmp_path):
    model = ncg.TopicSpace(6, 6, 0.3, overlap=0.1, outliers=0.05, levels=[(2, 0.1)], mu_weight=0.2)
    cover = [set(range(150)), set(range(100, 280))]
    run = partial(ncg.sweep, model, 300, seeds=1, detectors=lambda G: cover, output=tmp_path / "sweep.csv")
    table, g = run(), model.sample(300, 0)
    for level, suffix in enumerate(["", "_1"]):
        for name, value in ncg.score(g, cover, level=level).items():
            assert table[name + suffix][0] == pytest.approx(value, nan_ok=True)
    assert table["mixing"][0] == pytest.approx(ncg.mixing(nx.Graph(g.to_networkx())))
    assert table["modularity"].isna().all()
    pandas.testing.assert_frame_equal(table, run())


def test_a_hierarchys_best_level_meets_each_true_one():
    G = nx.disjoint_union_all([nx.barbell_graph(5, 0)] * 2)
    for node in G:
        G.add_node(node, community=node // 5, community_1=node // 10)

    def sets(G):
        cliques = [set(clique) for clique in nx.find_cliques(G) if len(clique) == 5]
        return [[{node} for node in G], cliques, list(nx.connected_components(G))]

    def dicts(G):
        return [{node: number for number, part in enumerate(level) for node in part} for level in sets(G)]

    def labels(G):
        return [[level[node] for node in G] for level in dicts(G)]

    dendrogram = ncg.Detector(lambda graph: graph.community_fastgreedy(), "igraph")
    table = ncg.sweep(G, seeds=1, detectors=[sets, dicts, labels, dendrogram, "leiden"])
    assert table["error"].isna().all()
    assert (table[["ami", "communities"]] == [1, 4]).all(axis=None)
    assert (table["ami_1"] == 1).tolist() == [True] * 4 + [False]


def test_disconnected_communities_are_counted_and_unlabelled_nodes_are_not_scored():
    G = nx.disjoint_union_all([nx.complete_graph(size) for size in (3, 4, 5, 6)])
    nx.set_node_attributes(G, {node: min(G.degree(node), 4) for node in G if node}, "community")
    table = ncg.sweep(G, seeds=1, detectors=lambda G: [min(G.degree(node), 4) for node in G])
    assert table.loc[0, ["ami", "communities", "disconnected"]].tolist() == [1, 3, 1 / 3]


def test_only_detectors_that_use_directions_take_them():
    detectors = ["leiden", ncg.Detector("leiden", directed=True)]
    table = ncg.sweep(MODEL.with_parameters(mu=0.5), 300, None, 1, detectors)
    assert table["detector"].tolist() == ["leiden", "directed leiden"]
    assert table["ami"].nunique() == 2
    for name in DETECTORS.keys() - {"leiden", "nx-louvain"}:
        with pytest.raises(ncg.ParameterError, match="no use of directions"):
            ncg.Detector(name, directed=True)


def test_a_graph_and_a_fit_are_generators(tmp_path):
    g = MODEL.sample(300, 1)
    generators = {"real": g.to_networkx(), "replica": (fit := ncg.PricePareto.fit(g)), "model": MODEL}
    run = partial(ncg.sweep, N=200, grid={"mu": [0.1, 0.3], "resolution": [1]}, seeds=1, output=tmp_path / "s.csv")
    table = run(generators)
    assert table["generator"].tolist() == ["real", "replica", "model", "model"]
    assert table["mixing"].tolist()[:2] == [ncg.mixing(g), ncg.mixing(fit.replica(0, N=200))]
    pandas.testing.assert_frame_equal(table, run(generators))
    assert [len(ax.lines) for ax in ncg.plot_sweep(table).figure.axes] == [1, 1, 1]
    with pytest.raises(ncg.ParameterError, match="'real' with other"):
        run(generators | {"real": MODEL.sample(300, 2)})
    with pytest.raises(ncg.ParameterError, match="a parameter of a detector"):
        ncg.sweep([g, fit], grid={"mu": [0.1]})


def test_the_command_takes_several_generators(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    MODEL.sample(200, 1).write("real.tsv")
    line = "real.tsv price-pareto topic-space --replica price-pareto -N 99 -p 3 -m 4 --rho 0.5 --grid mu=0.1,0.3 "
    line += "--seeds 1 --directed --plot p.png -o "
    CliRunner().invoke(command, (line + "s.csv").split(), catch_exceptions=False)
    table = pandas.read_csv("s.csv")
    assert table["generator"].tolist() == [
        "real.tsv",
        "price-pareto replica",
        *["PricePareto"] * 2,
        *["TopicSpace"] * 2,
    ]
    assert table["error"].isna().all()
    assert "another file" in str(CliRunner().invoke(command, (line + "real.tsv").split()).exception)


def made_up(scores):
    """A table from each detector's scores by resolution and seed."""
    rows = [("g", at, seed, name, x) for (name, at), values in scores.items() for seed, x in enumerate(values)]
    return pandas.DataFrame(rows, columns=["generator", "resolution", "seed", "detector", "ami"])


def test_a_summary_has_students_intervals_and_mean_ranks():
    scores = {("a_1", 1): [0.9, 0.8, 0.4], ("a_1", 2): [0.1, np.nan, 0.7], ("b", None): [0.5, 0.8, 0.6]}
    summary = ncg.summarize(made_up(scores), confidence=0.9)
    low, high = stats.ttest_1samp(scores["a_1", 1], 0).confidence_interval(0.9)
    assert summary.loc["g", "1", "a_1"].tolist() == pytest.approx([0.7, low, high, 1.5, 3])
    assert summary.index.get_level_values("resolution").tolist() == ["1", "1", "2", "2", "", ""]
    assert summary["rank"].tolist() == pytest.approx([1.5, 1.5, 5 / 3, 4 / 3, 19 / 12, 17 / 12])
    assert summary["runs"].tolist() == [3, 3, 2, 3, 5, 6]
    assert r"a\_1 & 0.70" in summary.to_latex(float_format="%.2f", escape=True)


@pytest.mark.parametrize("width", [3.4, 7])
def test_a_plot_has_a_colour_for_each_detector_and_a_legend_clear_of_the_panels(width):
    table = made_up({(name, at): [0.1, 0.2, 0.3] for name in DETECTORS for at in (1, 2)})
    figure = ncg.plot_sweep(pandas.concat([table, table.assign(generator="h")]), width=width).figure
    figure.canvas.draw()
    legend = figure.legends[0].get_window_extent()
    assert figure.bbox.contains(*legend.p0)
    for ax in figure.axes:
        assert len({line.get_color() for line in ax.lines}) == len(DETECTORS)
        assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == pytest.approx(0.2 + 4.303 * 0.1 / 3**0.5, 1e-3)
        assert not legend.overlaps(ax.get_tightbbox())
    pyplot.close(figure)

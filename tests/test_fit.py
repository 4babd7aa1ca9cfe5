import math
import pickle
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas
import pytest
from agreement import gini
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import nx_citation_gen as ncg
from nx_citation_gen import PricePareto, VigorDormancy
from nx_citation_gen.model.fitting.intervals import counted_intervals
from nx_citation_gen.price_pareto import paper
from nx_citation_gen.price_pareto.fitting import estimators
from nx_citation_gen.price_pareto.theory import waring

METHODS = ["calibrated", "gini", "intra", "indegree", "msle"]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture(scope="module")
def cora(data):
    return ncg.read_graph(data / "cora/cora.cites")


def test_table_2(cora):
    rows = PricePareto.fit(cora, method="gini").table()[:-1]
    assert [[round(row[name], 3) for name in ("m", "rho", "p", "gini")] for row in rows] == [
        [1.973, 0.457, 0.110, 0.674],
        [2.240, 0.680, 0.154, 0.757],
        [1.798, 0.616, 0.302, 0.724],
        [1.946, 0.534, 0.157, 0.679],
        [2.338, 0.710, 0.080, 0.753],
        [1.955, 0.528, 0.066, 0.711],
        [2.166, 0.677, 0.130, 0.728],
    ]


def test_decay_does_no_worse_than_table_3(cora):
    fit = PricePareto.fit(cora, method="msle", decay=True)

    def loss(m, rho, q):
        a, b = paper.mean_accidental(fit.model.p, m, rho), np.multiply(m, rho)
        return estimators.squared_log_errors(estimators.sorted_degrees(cora), a, b, q).sum() / len(cora)

    m, rho = [1.919, 2.179, 1.749, 1.893, 2.274, 1.902, 2.107], [0.308, 0.749, 0.472, 0.409, 0.583, 0.395, 0.405]
    assert fit.loss == pytest.approx(loss(fit.model.m, fit.model.rho, fit.model.q))
    assert fit.loss <= loss(m, rho, 0.999999898458)


def test_table_1_on_hep_th(data):
    g = ncg.read_graph(data / "hep_th/edges.tsv.gz")
    fit = VigorDormancy.fit(g)
    assert (fit.model.m, fit.model.m0) == ((13,), (631,))
    assert stats.ks_2samp(g.in_degree(), fit.model.sample(len(g), 1).in_degree()).statistic <= 0.02


@pytest.mark.parametrize(
    "files", [["cora/cora.cites"], ["citeseer/citeseer.cites"], ["cora_ml/edges.tsv.gz", "cora_ml/labels.tsv.gz"]]
)
def test_replicas_match_real_networks(data, files):
    fit = PricePareto.fit(ncg.read_graph(*(data / file for file in files)))
    real, replicas = fit.graph, [fit.model.sample(len(fit.graph), seed) for seed in range(20)]
    assert np.mean([g.number_of_edges() for g in replicas]) == pytest.approx(real.number_of_edges(), rel=0.02)
    assert np.mean([ncg.mixing(g) for g in replicas]) == pytest.approx(ncg.mixing(real), abs=0.01)
    assert np.mean([gini(g.in_degree()) for g in replicas]) == pytest.approx(gini(real.in_degree()), abs=0.02)
    assert stats.ks_2samp(real.in_degree(), np.concatenate([g.in_degree() for g in replicas])).statistic <= 0.05


@pytest.mark.parametrize("mu", [None, 0.3, slow(0.05), slow(0.7)])
@pytest.mark.parametrize("m", [2, slow(10), 40])
@pytest.mark.parametrize("rho", [[0.2, 0.5, 0.85], slow([0.9, 0.7, 0.05])], ids=str)
def test_default_recovers_rho(m, mu, rho):
    model = PricePareto([0.3, 0.3, 0.4], m, rho, mu)
    fits = [PricePareto.fit(model.sample(30_000, seed), seed=seed).model for seed in range(16 if m < 10 else 4)]
    assert np.mean([fit.rho for fit in fits], axis=0) == pytest.approx(rho, abs=0.02)
    assert np.mean([fit.m for fit in fits], axis=0) == pytest.approx(m, rel=0.01)
    assert np.mean([fit.mu for fit in fits], axis=0) == pytest.approx(model.leaving_share, abs=0.01)


@pytest.mark.parametrize(
    ("m", "alpha"), [(13, 13), (5, 2), slow(2, 4), slow(2, 24), slow(40, 10), slow(10, 100), slow(10, 0.5)]
)
def test_likelihood_recovers_alpha(m, alpha):
    fits = [VigorDormancy.fit(VigorDormancy(m, 100, alpha).sample(30_000, seed), seed=seed).model for seed in range(4)]
    assert {(fit.m, fit.m0) for fit in fits} == {((m,), (100,))}
    assert np.mean([fit.alpha for fit in fits]) == pytest.approx(alpha, rel=0.1)


def test_scan_finds_alpha_on_its_grid():
    fit = VigorDormancy.fit(VigorDormancy(10, 20, 12).sample(30_000, 1), "scan")
    assert fit.model.alpha[0] in (10.5, 11, 11.5, 12, 12.5, 13, 13.5)


@pytest.mark.parametrize("method", ["intra", "indegree"])
def test_other_estimators_solve_their_equations(method):
    g = PricePareto(3, [4, 6, 8], [0.3, 0.5, 0.4]).sample(60_000, 1)
    model, sizes = PricePareto.fit(g, method=method).model, np.bincount(g.community)
    if method == "intra":
        assert model.leaving_share == pytest.approx(list(ncg.mixing(g, per_community=True).values()))
    else:
        assert sum(model.citation_rates) == pytest.approx(
            np.bincount(g.community, g.in_degree()) / (sizes - 1), rel=1e-4
        )


def test_waring_gini_against_its_series():
    for mean, nu in [(0.3, 0.2), (2, 0.45), (2, 0.95), (40, 0.7), (5, 0)]:
        x = mean * (1 - nu) + nu * np.arange(10**6)
        exact = 1 - np.sum(np.cumprod(x / (x + 1)) ** 2) / mean
        assert waring.waring_gini(mean, nu) == pytest.approx(exact, abs=1e-4)


def gini_errors(fit):
    """Of fresh replicas, in the communities of 200 or more; and whether each is flagged."""
    g, replicas = fit.graph, [fit.replica(seed) for seed in range(100, 106)]
    large = np.flatnonzero(np.bincount(g.community) >= 200)
    real, *others = ([gini(h.in_degree()[h.community == index]) for index in large] for h in [g, *replicas])
    return abs(np.mean(others, axis=0) - real), np.array(fit.flags)[large] != ""


@pytest.mark.parametrize(
    "model",
    [
        ncg.TopicSpace(20, 8, 0.45),
        slow(ncg.TopicSpace(20, 8, 0.1)),
        slow(ncg.TopicSpace(20, 8, 0.8)),
        VigorDormancy(8, 20, [5, 10, 30, 8], p=4, mu=0.3),
        slow(VigorDormancy(8, 20, 10, p=4, mu=0.7)),
    ],
    ids=lambda model: f"{type(model).__name__}-{model.mu}",
)
def test_each_community_keeps_its_gini_in_graphs_of_other_models(model):
    errors, flagged = gini_errors(PricePareto.fit(model.sample(10_000, 1)))
    assert errors.mean() < 0.025
    assert errors[~flagged].max() < 0.05


def test_each_issue_area_keeps_its_gini_unless_the_ages_forbid_it(data):
    g = ncg.read_graph(data / "supreme_court/edges.tsv.gz", data / "supreme_court/nodes.tsv.gz", time_column="year")
    for graph in (g, ncg.degree_corrected_sbm(g, seed=1)):
        assert gini_errors(PricePareto.fit(graph, time=False))[0].max() < 0.04
    fit = PricePareto.fit(g)
    errors, flagged = gini_errors(fit)
    on_a_bound = np.array(fit.remarks)[np.bincount(fit.graph.community) >= 200] == "rho on a bound"
    assert errors[~on_a_bound].max() < 0.04
    assert flagged[errors > 0.06].all()
    assert "the age of references" in fit.verdict.split(" miss ")[0]


def test_what_the_model_cannot_reach_is_flagged():
    fit = PricePareto.fit(VigorDormancy(8, 20, [1, 100, 100, 100], p=4, mu=0.7).sample(6000, 1))
    errors, flagged = gini_errors(fit)
    assert errors[0] > 0.05
    assert flagged[errors > 0.05].all()
    assert "the inequality of citations" in str(fit).splitlines()[-1].split(" miss ")[1]


def test_replicas_keep_the_flows_between_communities(cora):
    def flows(g):
        return np.bincount(7 * g.community[g.sources()] + g.community[g.indices], minlength=49).reshape(7, 7)

    fit = PricePareto.fit(cora)
    assert flows(cora)[fit.labels.index("Rule_Learning"), fit.labels.index("Theory")] == 52
    assert abs(flows(fit.replica(1)) - flows(cora)).max() <= 3


def test_the_mixing_of_a_fitted_model_can_be_raised_from_zero():
    model = PricePareto.fit(PricePareto(3, 4, 0.5, mu=0).sample(900, 1)).model
    assert ncg.mixing(model.sample(900, 1)) == 0
    assert ncg.mixing(model.with_parameters(mu=0.3).sample(900, 1)) == pytest.approx(0.3, abs=0.002)


def test_reversed_columns_are_suspected():
    G = PricePareto(3, 5, 0.6, mu=0.2, out_variance=3).graph(1500, 1)
    assert "may be reversed" in str(PricePareto.fit(G.reverse()))
    assert "reversed" not in str(PricePareto.fit(G))


def test_a_crawl_is_not_taken_for_reversed_columns():
    G = PricePareto(3, 12, 0.2, mu=0.2).graph(3000, 1)
    G.remove_edges_from([(u, v) for u, v in G.edges if u % 5])  # only every fifth list of references was fetched
    G.remove_nodes_from(list(nx.isolates(G)))
    fit = PricePareto.fit(G)
    assert gini(fit.graph.out_degree()) > gini(fit.graph.in_degree()) + 0.1
    assert "reversed" not in str(fit)


def test_intervals_of_counts_agree_with_resampling_the_nodes(cora):
    fit, random = PricePareto.fit(cora), np.random.default_rng(1)
    leaves = cora.community[cora.sources()] != cora.community[cora.indices]
    leaving, members = np.bincount(cora.sources(), leaves, len(cora)), np.flatnonzero(cora.community == 0)
    drawn = random.choice(members, (4000, len(members)))
    made, intervals = cora.out_degree()[drawn], fit.intervals(replicates=5)
    assert intervals["mu"][0] == pytest.approx(
        np.quantile(leaving[drawn].sum(1) / made.sum(1), [0.025, 0.975]), abs=0.005
    )
    assert intervals["m"][0] == pytest.approx(np.quantile(made.mean(1), [0.025, 0.975]), abs=0.02)


def test_intervals_of_counts_cover_where_references_leave_together():
    random, N, trials = np.random.default_rng(1), 600, 500
    truth, covered = {"p": 0.3, "m": 4, "mu": 0.2, "out_variance": 8}, Counter()
    for _ in range(trials):
        community, made = (random.random(N) > 0.3).astype(int), random.negative_binomial(4, 0.5, N)
        leaves = random.random(made.sum()) < random.beta(0.2, 0.8, N).repeat(made)
        cited = np.array([community.argmin(), community.argmax()])[community.repeat(made) ^ leaves]
        g = ncg.CitationGraph(indptr=np.append(0, made.cumsum()), indices=cited, community=community, multigraph=True)
        own = community == 0
        values = [own.mean(), made[own].mean(), leaves[own.repeat(made)].mean(), made[own].var(ddof=1)]
        estimates = {name: np.full(2, value) for name, value in zip(truth, values, strict=True)}
        for name, ((low, high), _) in counted_intervals(g, estimates, 0.9).items():
            covered[name] += low <= truth[name] <= high
    for name in truth:
        assert stats.binomtest(int(covered[name]), trials, 0.9).pvalue > 1e-3, name


@pytest.mark.parametrize(
    ("model", "name", "trials"),
    [
        (PricePareto(4, 3, 0.5, mu=0.2), "rho", 12),
        slow(PricePareto(4, 3, 0.5, mu=0.2), "rho", 100),
        slow(VigorDormancy(10, 20, 20), "alpha", 100),
        slow(PricePareto(1, 4, 0.5, q=0.995), "q", 100),
    ],
    ids=str,
)
def test_intervals_cover_at_their_stated_rate(model, name, trials):
    times = {"time": np.arange(3000) // 20} if name == "q" else {}
    fits = (type(model).fit(model.sample(3000, seed), seed=seed, **times) for seed in range(trials))
    low, high = np.concatenate([fit.intervals(0.8, 12, seed)[name] for seed, fit in enumerate(fits)]).T
    covered = np.sum((low <= getattr(model, name)) & (getattr(model, name) <= high))
    assert stats.binomtest(int(covered), len(low), 0.8).pvalue > 1e-3


def test_every_kind_of_graph_and_of_labels_gives_the_same_model():
    g = PricePareto(3, 5, 0.5, mu=0.05).sample(600, 1)
    G = g.to_networkx()
    nx.set_node_attributes(G, dict(G.nodes(data="community")), "field")
    inputs = [(g,), (G,), (g.to_igraph(),), (G, "field"), (g, dict(G.nodes(data="field"))), (G, ncg.partition(G))]
    assert len({PricePareto.fit(*arguments).model for arguments in inputs}) == 1
    assert PricePareto.fit(G, None).model.p == (1.0,)
    detected = PricePareto.fit(G, "leiden")
    assert sorted(detected.model.p) == pytest.approx(sorted(np.bincount(g.community) / 600), abs=0.02)
    assert pickle.loads(pickle.dumps(detected)).model == PricePareto.fit(G, "leiden").model


def test_a_messy_graph_is_fitted_and_accounted_for():
    G = nx.MultiDiGraph(PricePareto(2, 4, 0.5).graph(300, 1))
    G.add_edges_from([(5, 5), (1, 0), (1, 0), (0, 200), ("stray", 3), (4, "stray")])
    G.add_node("isolated", community=1)
    G.add_node("alone", community="<b>odd</b>")
    G.add_node("blank", community=math.nan)
    fit = PricePareto.fit(G)
    assert fit.labels == (0, 1, "<b>odd</b>")
    assert fit.notes == (
        "Left out 2 unlabelled nodes and their 2 edges.",
        "Left out 1 self-loops.",
        "Left out 2 repeated edges.",
    )
    assert "borrowed" in fit.remarks[2]
    assert all(text in str(fit) for text in [*fit.notes, "<b>odd</b>"])
    assert "&lt;b&gt;odd" in fit._repr_html_()
    assert not pandas.DataFrame(fit.table()).isna().any(axis=None)


def test_a_graph_outside_the_range_is_flagged():
    ring = nx.cycle_graph(200, nx.DiGraph)
    for fit, remark in [
        (PricePareto.fit(ring, None), "rho on a bound"),
        (PricePareto.fit(ring, None, "gini"), "rho on a bound"),
        (VigorDormancy.fit(ring), "m0 on a bound; alpha on a bound"),
    ]:
        assert fit.flags == (f"replicas too unequal by {fit.table()[0]['replica_gini']:.2f} ({remark})",)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=40),
    st.lists(st.integers(0, 3), min_size=12, max_size=12),
    st.sampled_from(METHODS),
)
def test_any_small_graph_gives_a_usable_model(edges, labels, method):
    fit = PricePareto.fit(nx.MultiDiGraph([*edges, (12, 13)]), dict(enumerate([*labels, 0, 1])), method)
    assert len(fit.model.sample(50, 1)) == 50
    assert not pandas.DataFrame(fit.table()).isna().any(axis=None)


@pytest.mark.slow
def test_sixty_thousand_communities():
    g = PricePareto(60_000, 3, 0.5, mu=0.5).sample(600_000, 1)
    fit = PricePareto.fit(g)
    assert fit.replica(1).number_of_edges() == pytest.approx(g.number_of_edges(), rel=0.02)
    assert len(str(fit).splitlines()) < 40


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((nx.path_graph(5), None), "must be directed"),
        ((nx.path_graph(5).to_directed(), None), "every edge goes both ways"),
        ((nx.path_graph(5, nx.DiGraph),), "no node has a label under community='community'"),
        ((nx.empty_graph(5, nx.DiGraph), None), "no edge"),
        ((nx.DiGraph(), None), "no edge"),
        ((nx.path_graph(5, nx.DiGraph), [0, 0, 1]), "one for each of the 5 nodes"),
        ((nx.path_graph(5, nx.DiGraph), None, "best"), "method must be"),
        ((nx.path_graph(5, nx.DiGraph), None, "intra"), "two or more"),
        (("cora.cites",), "the graph must be"),
    ],
)
def test_what_cannot_be_fitted(arguments, message):
    with pytest.raises(ncg.ParameterError, match=message):
        PricePareto.fit(*arguments)


def test_compare_agrees_with_networkx_and_scipy():
    g, other = PricePareto(4, 5, 0.5, mu=0.1).sample(800, 1), PricePareto(4, 3, 0.8, out_variance=9).sample(500, 2)
    result, G = (
        ncg.compare(g, {"other": other, "sbm": ncg.degree_corrected_sbm(g, seed=1)}),
        other.to_networkx(nx.Graph),
    )
    expected = {
        "ks_in_degree": stats.ks_2samp(g.in_degree(), other.in_degree()).statistic,
        "ks_out_degree": stats.ks_2samp(g.out_degree(), other.out_degree()).statistic,
        "gini": gini(other.in_degree()),
        "clustering": nx.transitivity(G),
        "modularity": nx.community.modularity(G, ncg.partition(G)),
    }
    assert {name: result["other"][name] for name in expected} == pytest.approx(expected)
    assert result["real"]["ami"] > 0.95
    assert result["sbm"]["mixing"] == pytest.approx(0.1, abs=0.02)
    assert "leiden_modularity" in str(result)


def test_plots_draw_the_data():
    g = replace(PricePareto(2, 5, 0.5).sample(2000, 1), labels=("$a", "_b"))
    fit = PricePareto.fit(g)
    for method in ("finite", "paper"):
        ax = ncg.plot_survival(fit, method=method)
        assert [len(panel.lines) for panel in ax.figure.axes] == [2, 2]
        worst = np.argmax([row["ks"] * row["nodes"] ** 0.5 for row in fit.table()[:-1]])
        assert ax.lines[0].get_ydata()[0] == np.mean(g.in_degree()[g.community == worst] >= 1)
    with pytest.raises(ncg.ParameterError, match="the result of a fit"):
        ncg.plot_survival(g)
    ax.figure.canvas.draw()
    ax.clear()
    assert ncg.plot_expected_sequence(fit.model, 2000, [1], ax=ax) is ax
    assert ax.lines[0].get_ydata()[0] == fit.model.expected_degree_sequence(2000, 1)[0]
    edges, nodes = ncg.plot_timeline(g, max_edges=100).collections
    assert (len(edges.get_segments()), len(nodes.get_offsets())) == (100, 2000)


def test_a_crawl_that_is_more_equal_than_any_rho_is_matched_without_times(data):
    fit = PricePareto.fit(ncg.read_graph(data / "pubmed/edges.tsv.gz", data / "pubmed/nodes.tsv.gz"))
    assert np.mean([abs(row["gini"] - row["replica_gini"]) for row in fit.table()[:-1]]) < 0.025
    assert "give times" in str(fit)

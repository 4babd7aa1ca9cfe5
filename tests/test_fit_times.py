import csv
from dataclasses import replace
from datetime import date, timedelta

import networkx as nx
import numpy as np
import pandas
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import nx_citation_gen as ncg
from nx_citation_gen import PricePareto
from nx_citation_gen.cli.fit import fit as fit_command
from nx_citation_gen.cli.forecast import forecast as forecast_command
from nx_citation_gen.cli.generate import generate
from nx_citation_gen.graph.chronology import as_numbers, oldest_first
from nx_citation_gen.model.fitting.ages import age_sums, reference_ages


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def dated(model, N, seed=1, steps=200):
    return replace(model.sample(N, seed), node_data={"time": np.arange(N) * steps // N})


def shuffled(g):
    G, H = g.to_networkx(), nx.DiGraph()
    H.add_nodes_from((node, G.nodes[node]) for node in np.random.default_rng(0).permutation(len(g)).tolist())
    H.add_edges_from(G.edges)
    return H


@pytest.fixture(scope="module")
def small():
    return dated(PricePareto(2, 4, 0.5, mu=0.2, q=0.99), 2000, steps=40)


@pytest.mark.parametrize("q", [0.99, 0.999, 0.9999, 1])
@pytest.mark.parametrize(
    "model",
    [PricePareto(4, 10, 0.5, 0.2), slow(PricePareto(1, 5, 0.5)), slow(PricePareto(3, 10, [0.3, 0.6, 0.85], 0.3))],
    ids=["four", "one", "unlike"],
)
def test_q_and_rho_are_recovered(model, q):
    for seed in range(2):
        fitted = PricePareto.fit(dated(model.with_parameters(q=q), 20_000, seed)).model
        assert 1 - fitted.each("q") == pytest.approx(1 - q, rel=0.25)
        assert fitted.rho == pytest.approx(model.each("rho"), abs=0.05)


@pytest.mark.parametrize(("m", "variance"), [(10, 150), (20, 20)])
def test_uneven_lists_do_not_pass_for_ageing(m, variance):
    for seed in range(6):
        g = dated(PricePareto(3, m, [0.1, 0.3, 0.5], 0.3, out_variance=variance), 4000, seed)
        assert PricePareto.fit(g).model.q == 1


def test_an_interval_for_no_ageing_holds_what_could_not_have_been_seen():
    fit = PricePareto.fit(dated(PricePareto(1, 4, 0.5, q=1 - 1e-5), 2000))
    ((low, high),) = fit.intervals(replicates=5)["q"]
    assert 0.999 < low < 1 - 1e-5 < high == fit.model.q == 1


def test_large_and_small_communities_that_age_alike_in_time():
    model = PricePareto([16_000, 3000, 1000], 8, 0.5, 0.2, q=0.5 ** (1 / np.array([800, 150, 50])))
    fit = PricePareto.fit(dated(model, 20_000))
    assert [row["half_life"] for row in fit.table()] == pytest.approx([10] * 4, rel=0.15)
    assert "q differs by community" in str(fit)
    for replica in fit.replica(1), fit.replica(1, N=60_000):
        assert reference_ages(replica).mean() == pytest.approx(reference_ages(fit.graph).mean(), rel=0.04)


def test_every_form_of_times_and_any_order_of_nodes_give_one_fit(small):
    years, G = small.node_data["time"], shuffled(small)
    days = {node: date(2000, 1, 1) + timedelta(7 * int(year)) for node, year in enumerate(years)}
    nx.set_node_attributes(G, {node: day.isoformat() for node, day in days.items()}, "published")
    expected = PricePareto.fit(small)
    for graph, time in [(G, None), (G, "published"), (G, days), (G, pandas.Series(days)), (small, years + 1990.5)]:
        fit = PricePareto.fit(graph, time=time)
        assert (fit.model.q, *fit.model.rho) == pytest.approx((expected.model.q, *expected.model.rho), abs=1e-4)
        assert fit.forecast(200) == pytest.approx(expected.forecast(200), rel=0.01)
    in_years = PricePareto.fit(G, time=days)
    assert in_years.table()[0]["half_life"] == pytest.approx(expected.table()[0]["half_life"] * 7 / 365.25, rel=0.01)
    assert PricePareto.fit(small, time=False).model.q == 1


def test_the_notes_count_what_is_irregular():
    G = nx.DiGraph([("b", "a"), ("c", "a"), ("c", "b"), ("a", "c"), ("d", "a"), ("d", "c")])
    fit = PricePareto.fit(G, None, time={"a": 1990, "b": 1990, "c": 1995})
    assert fit.notes == (
        "Times run from 1990 to 1995. Nodes without a time: 1. "
        "References to a node of the same time: 1; to a later one: 1.",
    )
    assert list(fit.forecast(3))[2:] == ["c", "d"]


def test_missing_times_do_not_bias_q():
    g = dated(PricePareto(1, 8, 0.5, q=0.999), 20_000)
    times = np.where(np.random.default_rng(0).random(len(g)) < 0.3, np.nan, g.node_data["time"])
    fit = PricePareto.fit(g, time=times)
    assert 1 - fit.model.q == pytest.approx(0.001, rel=0.1)


def test_replicas_grow_as_the_graph_did(small):
    times = np.sqrt(np.arange(len(small))).astype(int)
    for fit in PricePareto.fit(small, time=times), ncg.VigorDormancy.fit(replace(small, node_data={"time": times})):
        assert fit.replica(1).node_data["time"].tolist() == times.tolist()
        assert fit.replica(1, N=4000).node_data["time"].tolist() == times.repeat(2).tolist()
    assert ncg.expected_degree_sequence(fit.replica(1)).sum() == pytest.approx(fit.replica(1).number_of_edges())


@pytest.mark.parametrize(
    ("time", "message"),
    [
        ("year", "one of the node attributes"),
        ({"nobody": 1}, "one time for each of the 2,000 nodes"),
        ([1, 2], "one time for each"),
        (1999, "one time for each"),
        ({0: "spring"}, "year first"),
        ({0: None}, "no node has a time"),
        (-np.arange(2000), "run backwards"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_times_are_refused(small, time, message):
    with pytest.raises(ncg.ParameterError, match=message):
        PricePareto.fit(small, time=time)


def test_useless_times_are_noted_and_give_no_forecast(small):
    for column, note in [(np.arange(2000) // 1999, "were not used"), (np.full(2000, "noon", object), "was not used")]:
        fit = PricePareto.fit(replace(small, node_data={"time": column}))
        assert note in fit.notes[0]
        with pytest.raises(ncg.ParameterError, match="publication times"):
            fit.forecast(10)


def test_decay_without_times_is_remarked_on(small):
    fit = PricePareto.fit(small, method="msle", decay=True, time=False)
    assert all("q on a bound" in remark for remark in fit.remarks)
    assert "cannot reveal ageing" in str(fit)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=40),
    st.lists(st.tuples(st.integers(0, 2), st.none() | st.integers(0, 4)), min_size=12, max_size=12),
    st.sampled_from([0, 1, 50, 10**9]),
)
def test_any_small_dated_graph(edges, nodes, new_nodes):
    G = nx.DiGraph([*edges, *((node, 12) for node in range(13, 60))])
    about = dict(enumerate([*nodes, (0, -1), *((1, node % 2) for node in range(47))]))
    nx.set_node_attributes(G, {node: {"community": own, "time": time} for node, (own, time) in about.items()})
    fit = PricePareto.fit(G)
    g, gains = fit.graph, np.array(list(fit.forecast(new_nodes).values()))
    assert ((gains >= 0) & (gains <= new_nodes)).all()
    assert not pandas.DataFrame(fit.table()).isna().any(axis=None)
    assert set(g.to_networkx().edges) == {(u, v) for u, v in G.edges if u != v}

    times, expected = as_numbers(g.node_data["time"]), np.zeros((4, len(fit.labels)))
    for source, target in zip(g.sources(), g.indices, strict=True):
        if times[target] <= times[source]:
            members = times[g.community == g.community[target]]
            then, born = (
                (members < times[node]).sum() + (members == times[node]).sum() / 2 for node in (source, target)
            )
            expected[:, g.community[target]] += 1, then - born, then, times[source] - times[target]
    assert np.array(age_sums(g, times)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "model",
    [
        PricePareto(1, 5, 0.5),
        PricePareto(2, [4, 8], [0.3, 0.7], 0.2, q=[0.999, 0.99], out_variance=10),
        PricePareto(2, 10, 0.9, 0.1),
        slow(PricePareto(1, 10, 0.85, q=0.99)),
    ],
    ids=["plain", "ageing", "hubs", "ageing hubs"],
)
def test_a_forecast_is_the_mean_of_continuations(model):
    N, runs = 6000, 150
    g = dated(model, N, steps=N)
    forecast = np.array(list(PricePareto.fit(g).forecast(2000).values()))
    gains = np.array([model.sample(N + 2000, seed, initial_graph=g).in_degree()[:N] for seed in range(runs)])
    mean, order = gains.mean(axis=0) - g.in_degree(), np.argsort(-forecast)
    for group in np.split(order, [5, 50, 500, 2000])[: 3 if model.ages else 5]:
        assert forecast[group].sum() == pytest.approx(mean[group].sum(), rel=0.1)


def until(G, year):
    return G.subgraph(node for node, time in G.nodes(data="time") if time is not None and time < year)


@pytest.mark.parametrize(
    ("files", "column", "community", "years", "cohort", "target"),
    [
        (["supreme_court/edges.tsv.gz", "supreme_court/nodes.tsv.gz"], "year", "community", (1985, 2000), 10, 0.72),
        (["hep_th/edges.tsv.gz", "hep_th/dates.tsv.gz"], "date", None, (2000, 2003), 1, 0.68),
    ],
    ids=["Supreme Court", "Hep-th"],
)
def test_forecasts_of_real_networks(data, files, column, community, years, cohort, target):
    g = ncg.read_graph(*(data / file for file in files), time_column=column)
    times = g.node_data["time"]
    year = times.astype("datetime64[Y]").astype(int) + 1970 if times.dtype.kind == "M" else times
    past, future, matrix = year < years[0], (year >= years[0]) & (year < years[1]), g.to_scipy()
    labels = community and g.community[past]
    fit = PricePareto.fit(matrix[past][:, past], labels, time=times[past])
    forecast = np.array([gain for _, gain in sorted(fit.forecast(future.sum()).items())])
    real, last_year = (matrix[rows][:, past].sum(axis=0) for rows in (future, year == years[0] - 1))
    assert stats.spearmanr(forecast, real)[0] >= max(target, stats.spearmanr(last_year, real)[0])
    cohorts = (
        pandas.DataFrame({"forecast": forecast, "real": real}).groupby(year[past] // cohort).sum().query("real > 0")
    )
    assert abs(np.log(cohorts.forecast / cohorts.real)).max() <= np.log(1.5)


@pytest.mark.parametrize("community", ["leiden", "community"])
def test_continuing_a_graph_follows_its_times_and_not_its_order(small, community):
    G = shuffled(small)
    fit = PricePareto.fit(G, community)
    longer = fit.model.graph(2100, 1, initial_graph=fit.graph if community == "leiden" else G)
    # The nodes' names are their true order. Without ageing, the older half of a community gets most citations.
    newness = pandas.Series(fit.graph.ids, fit.graph.ids).groupby(fit.graph.community).rank(pct=True)
    assert newness[[target for _, target in longer.out_edges(range(2000, 2100)) if target < 2000]].median() > 0.6


def test_a_continued_graph_keeps_its_order(small):
    longer = PricePareto(2, 4, 0.5).sample(2100, 1, initial_graph=small)
    assert oldest_first(longer) is longer


def test_plots_show_real_times(small):
    fit = PricePareto.fit(small)
    observed, modelled = ncg.plot_ages(fit).lines
    assert observed.get_ydata()[1] == pytest.approx(np.mean(reference_ages(small) >= 1))
    assert modelled.get_ydata()[:10] == pytest.approx(observed.get_ydata()[:10], abs=0.03)
    ax = ncg.plot_timeline(shuffled(small))
    assert ax.get_xlabel() == "time"
    assert np.sort(ax.collections[1].get_offsets()[:, 0].round()).tolist() == small.node_data["time"].tolist()
    assert ncg.plot_timeline(shuffled(small), time=False).get_xlabel() == "position in the list of nodes"
    assert ncg.plot_timeline(PricePareto(2, 2, 0.5).graph(50, 1)).get_xlabel() == "order of arrival"
    with pytest.raises(ncg.ParameterError, match="no publication times"):
        ncg.plot_ages(PricePareto.fit(small, time=False))


@pytest.fixture
def run(small, tmp_path, monkeypatch):
    """Run a command beside the files of a graph whose nodes are listed in no order."""
    monkeypatch.chdir(tmp_path)
    G = nx.relabel_nodes(shuffled(small), "={}".format)
    nx.to_pandas_edgelist(G, "citing", "cited").to_csv("edges.csv", index=False)
    rows = [(node, about["community"], 1980 + about["time"]) for node, about in G.nodes(data=True)]
    pandas.DataFrame(rows, columns=["id", "community", "year"]).to_csv("nodes.csv", index=False)
    return lambda command, line: CliRunner().invoke(command, line.split(), catch_exceptions=False)


FILES = "edges.csv --labels nodes.csv --time-column year"


def test_the_forecast_command(run, tmp_path):
    run(forecast_command, f"{FILES} --new-nodes 200 -o out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    expected = PricePareto.fit(ncg.read_graph("edges.csv", "nodes.csv", time_column="year")).forecast(200)
    assert {row["node"][1:]: float(row["forecast"]) for row in rows} == pytest.approx(expected, rel=1e-5)
    assert rows[0]["node"] == "'" + max(expected, key=expected.get)
    with pytest.raises(ncg.ParameterError, match="another file"):
        run(forecast_command, f"{FILES} --new-nodes 200 -o nodes.csv")
    with pytest.raises(ncg.ParameterError, match="--time-column"):
        run(forecast_command, "edges.csv --labels nodes.csv --new-nodes 200")


def test_a_leiden_fit_continues_its_own_graph_in_real_order(run, tmp_path):
    printed = run(
        fit_command, f"{FILES} --community leiden -o model.json --save-graph fitted.npz --plot fit.png"
    ).stdout
    assert "half_life" in printed
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")
    run(generate, "model.json -N 2200 --initial-graph fitted.npz --seed 1 -o longer.npz")
    g = ncg.read_graph("longer.npz")
    assert (np.diff(g.node_data["time"][:2000].astype(float)) >= 0).all()
    assert g.labels == ncg.load_model("model.json").labels
    assert g.ids[:2000].tolist() == ncg.read_graph("fitted.npz").ids.tolist()

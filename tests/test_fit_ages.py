"""With times, replicas have references as old as the real ones, and forecasts follow the trend in out-degrees."""

import numpy as np
import pandas
import pytest

import nx_citation_gen as ncg
from nx_citation_gen import PricePareto, TopicSpace
from nx_citation_gen.model.fitting.ages import reference_ages

MODELS = [PricePareto, pytest.param(TopicSpace, marks=pytest.mark.slow)]


def by_fitness(years=40, growth=0, out_degree=lambda share: 8, memory=3, inequality=1, count=5, waves=False, N=4000):
    """A graph of none of our models: papers are cited by a lasting fitness, and age in years, not in arrivals."""
    random, pace = np.random.default_rng(1), np.exp(growth * np.arange(years))
    year, fitness = np.sort(random.choice(years, N, p=pace / pace.sum())), random.lognormal(0, inequality, N)
    field = np.sort(random.integers(count, size=N)) if waves else random.integers(count, size=N)
    lists = []
    for node in range(N):
        weight = (fitness * np.exp((year - year[node]) / memory) * np.where(field == field[node], 4 * count, 1))[:node]
        lists.append(np.argsort(random.exponential(size=node) / weight)[: random.poisson(out_degree(node / N))])
    indptr = np.cumsum([0, *map(len, lists)])
    return ncg.CitationGraph(indptr=indptr, indices=np.concatenate(lists), community=field, node_data={"time": year})


def assert_the_ages_match(fit):
    real, *replicas = (
        ages[ages >= 0].mean() for ages in map(reference_ages, [fit.graph, *map(fit.replica, range(20, 30))])
    )
    assert np.mean(replicas) == pytest.approx(real, rel=0.15)
    assert "the age of references" in fit.verdict.split(" miss ")[0]


KINDS = {
    "fast growth": {"growth": 0.15, "memory": 2},
    "lengthening lists": {"out_degree": lambda share: 1 + 20 * share**2, "memory": 6},
    "lengthening lists and no ageing": {"out_degree": lambda share: 1 + 12 * share, "memory": 1000},
    "shortening lists": {"out_degree": lambda share: 12 - 10 * share, "growth": -0.05},
    "tied years": {"years": 5, "memory": 1},
    "unequal citations with a short memory": {"inequality": 2.2, "memory": 1.5},
    "communities in waves": {"count": 12, "waves": True, "memory": 10},
}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_ages_match_in_graphs_of_other_kinds(kind, model):
    assert_the_ages_match(model.fit(by_fitness(**KINDS[kind])))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("community", ["community", None, pytest.param("leiden", marks=pytest.mark.slow)])
def test_the_ages_match_in_the_eu_court(data, tmp_path, model, community):
    nodes = pandas.read_csv(data / "eu_court/nodes.tsv.gz", sep="\t").drop_duplicates("id")
    nodes.assign(subjects=nodes.subjects.str.split("|").str[0]).to_csv(tmp_path / "nodes.csv", index=False)
    g = ncg.read_graph(
        data / "eu_court/edges.tsv.gz", tmp_path / "nodes.csv", label_column="subjects", time_column="year"
    )
    assert_the_ages_match(model.fit(g, community))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("name", "nodes", "label", "time"),
    [
        ("supreme_court", "issues", "issue", "year"),
        ("pubmed", "nodes", "community", "year"),
        pytest.param("hep_th", "dates", None, "date", marks=pytest.mark.slow),
    ],
)
def test_the_ages_match_in_real_networks(data, model, name, nodes, label, time):
    g = ncg.read_graph(
        data / name / "edges.tsv.gz", data / name / f"{nodes}.tsv.gz", label_column=label, time_column=time
    )
    assert_the_ages_match(model.fit(g, "community" if label else "leiden"))


@pytest.mark.parametrize("densification", [0.8, 1, 1.6])
@pytest.mark.parametrize("q", [0.995, 1])
def test_densification_is_recovered_beside_the_other_parameters(densification, q):
    g = PricePareto(3, 8, 0.5, 0.2, q=q, out_variance=20, densification=densification).sample(20_000, 1)
    model = PricePareto.fit(g, time=np.arange(20_000) // 200).model
    assert model.densification == pytest.approx(densification, rel=0.04)
    assert 1 - model.each("q") == pytest.approx(1 - q, rel=0.25)
    assert model.rho == pytest.approx([0.5] * 3, abs=0.05)
    assert model.sample(20_000, 2).out_degree().var() == pytest.approx(g.out_degree().var(), rel=0.1)


def forecast_over_real(g, past):
    matrix = g.to_scipy()
    fit = PricePareto.fit(matrix[:past, :past], g.community[:past], time=g.node_data["time"][:past])
    return sum(fit.forecast(len(g) - past).values()) / matrix[past:, :past].sum()


@pytest.mark.parametrize("densification", [0.6, 1, 2])
def test_a_forecast_follows_the_trend_in_out_degrees(densification):
    g = PricePareto(3, 10, 0.5, 0.2, q=0.9995, out_variance=10, densification=densification).sample(20_000, 1)
    dated = g.unchecked_copy(node_data={"time": np.arange(20_000) // 100})
    assert forecast_over_real(dated, 12_000) == pytest.approx(1, abs=0.1)


def test_a_forecast_follows_a_trend_in_a_graph_of_another_kind():
    g = by_fitness(out_degree=lambda share: 1 + 20 * share, memory=6)
    assert forecast_over_real(g, 2400) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("out_degree", [lambda share: 1 + 60 * share**20, lambda share: 12 * (share < 0.8)])
def test_a_wild_trend_gives_a_bounded_forecast(out_degree):
    g = by_fitness(out_degree=out_degree, N=1500)
    gains = np.array(list(PricePareto.fit(g).forecast(10**6).values()))
    assert gains.min() >= 0
    assert 0 < gains.sum() < 10 * g.number_of_edges()

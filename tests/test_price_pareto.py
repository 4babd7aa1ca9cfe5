from functools import partial

import networkx as nx
import numpy as np
import pytest
import reference
from checks import assert_follows, assert_same_means, assert_simple_and_acyclic, grown, sample_both_ways, summary
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import nx_citation_gen as ncg
from nx_citation_gen.price_pareto import paper
from nx_citation_gen.price_pareto.growth import layout as growth

SEED_GRAPH = (0, 1, 0, 1), ((2,), (0, 3), (0, 1), (1,))  # with cycles
CYCLE = [[0, 3, 1], [0, 0, 1], [1, 0, 0]]


def slow(case):
    return pytest.param(case, marks=pytest.mark.slow)


def sampler(N, simple=True, initial=None, **parameters):
    model, G = ncg.PricePareto(**parameters), None
    if initial:
        G = nx.DiGraph()
        G.add_nodes_from((node, {"community": label}) for node, label in enumerate(initial[0]))
        G.add_edges_from((node, target) for node, cited in enumerate(initial[1]) for target in cited)
    return lambda seed: reference.outcome_of(grown(model, N, seed, initial_graph=G, multigraph=not simple))


@pytest.mark.parametrize(
    "case",
    [
        {"N": 6, "p": [1.0], "m": 2, "rho": 0.5},
        {"N": 5, "p": [1.0], "m": 1.5, "rho": 1},
        {"N": 6, "p": [0.5, 0.5], "m": 1, "rho": 1, "initial": SEED_GRAPH},
        {"N": 5, "p": [0.25, 0.75], "m": [1, 2], "rho": [0.25, 0.75]},
        {"N": 5, "p": [2, 3], "m": 3, "rho": 0.5},
        {"N": 4, "p": [0.5, 0.5], "m": 2, "rho": 0.5, "simple": False},
        {"N": 5, "p": [2, 3], "m": 2, "rho": 0.5, "mu": 0.25},
        slow({"N": 5, "p": [2, 2, 1], "m": 2, "rho": 0.75, "mu": [1, 0.5, 1]}),
        {"N": 5, "p": [2, 3], "m": 2, "rho": 0.75, "mu": 0.5, "simple": False},
        {"N": 6, "p": [1.0], "m": 2, "rho": 0.5, "q": 0.5},
        {"N": 7, "p": [1.0], "m": 1, "rho": 0.5, "q": 0.9},
        slow({"N": 6, "p": [1.0], "m": 1.5, "rho": 0.5, "q": 1e-60}),
        {"N": 5, "p": [2, 3], "m": 2, "rho": 0.5, "q": 0.25},
        {"N": 5, "p": [1.0], "m": 1, "rho": 0.75, "out_variance": 0.5},
        {"N": 6, "p": [0.5, 0.5], "m": 2, "rho": 0.5, "initial": SEED_GRAPH},
        slow({"N": 6, "p": [0.5, 0.5], "m": 2, "rho": 0.75, "mu": 0.5, "q": 0.5, "initial": SEED_GRAPH}),
        {"N": 5, "p": [2, 3], "m": 2, "rho": 0.5, "q": [0.25, 1]},
        {"N": 5, "p": [4, 1], "m": 1.25, "rho": 0.5, "mu": [0.5, 1]},
        slow({"N": 4, "p": [3, 1], "m": 1, "rho": 0.5, "mu": [0.25, 1], "out_variance": 0.5}),
        {"N": 4, "p": [2, 1, 1], "m": 1.5, "rho": 0.75, "flows": [[1, 2, 1], [3, 1, 0], [1, 2, 0]]},
        slow({"N": 5, "p": [3, 1, 1], "m": 2, "rho": 0.5, "mu": [0.5, 1, 0], "flows": CYCLE, "simple": False}),
        slow({"N": 5, "p": [1.0], "m": 1.2, "rho": 0.5, "mu": 0, "densification": 2}),
        {"N": 6, "p": [1.0], "m": 2, "rho": 0.5, "max_degree": 3},
        {"N": 5, "p": [2, 3], "m": 2, "rho": 0.5, "q": [0.25, 1e-60], "max_degree": 3},
        {"N": 4, "p": [2, 2], "m": 2, "rho": 0.5, "max_degree": 4, "simple": False},
        {"N": 5, "p": [2, 3], "m": 2, "rho": 0.75, "mu": 0.5, "max_degree": 2},
        slow({"N": 5, "p": [3, 1, 1], "m": 1, "rho": 0.5, "mu": [0.5, 1, 1], "flows": CYCLE, "max_degree": 2}),
        slow({"N": 6, "p": [0.5, 0.5], "m": 2, "rho": 0.5, "q": 0.5, "max_degree": 4, "initial": SEED_GRAPH}),
    ],
    ids=str,
)
def test_tiny_graphs_have_their_exact_probabilities(case):
    assert_follows(map(sampler(**case), range(12_000)), reference.exact(partial(reference.price_pareto, **case)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"simple": False},
        {"rho": 0.95, "m": 6.5},
        {"mu": [0.1, 0.6, 0.9]},
        {"q": 0.97},
        {"q": 0.7, "rho": 0.9, "out_variance": 20},
        slow({"q": 0.999, "mu": 0.5, "out_variance": [3, 5, 9], "simple": False}),
        slow({"q": [0.7, 1, 0.97]}),
        {"mu": [0.3, 0.6, 0.9], "flows": CYCLE},
        slow({"flows": [[1, 2, 1], [3, 1, 0], [1, 2, 9]], "q": [0.9, 0.99, 1], "out_variance": 12}),
        slow({"max_degree": 12}),
        slow({"mu": 0.3, "densification": [0.5, 2, 1.3], "out_variance": 6}),
        {"max_degree": 9, "mu": 0.6, "q": [0.7, 1, 0.97], "out_variance": 12},
        slow({"max_degree": 14, "mu": 0.5, "flows": CYCLE, "simple": False}),
    ],
    ids=str,
)
def test_agrees_with_the_naive_simulator(options):
    case = {"N": 90, "p": [0.1, 0.3, 0.6], "m": [3, 5, 4.5], "rho": [0.3, 0.6, 0.8]} | options
    naive = [reference.sampled(partial(reference.price_pareto, **case), seed) for seed in range(250)]
    assert_same_means([summary(outcome) for outcome in naive], [*map(summary, map(sampler(**case), range(1500)))])


@pytest.mark.parametrize(
    "options", [{}, {"max_degree": 5}, slow({"max_degree": 5, "q": 0.99}), slow({"max_degree": 5, "q": 1})], ids=str
)
def test_long_histories_agree_across_changes_of_scale_and_removals_of_full_nodes(options):
    case = {"N": 420, "p": [1.0], "m": 2, "rho": 0.6, "q": 0.3, "out_variance": 6} | options
    naive = [summary(reference.sampled(partial(reference.price_pareto, **case), seed)) for seed in range(60)]
    assert_same_means(naive, [*map(summary, map(sampler(**case), range(500)))])


def test_multigraph_follows_equation_7():
    N, model, edges = 3000, ncg.PricePareto(1, 10, 0.6), [1, 10, 50, 300, 1500]
    runs = [np.add.reduceat(model.sample(N, seed, multigraph=True).in_degree(), [0, *edges]) for seed in range(400)]
    assert_same_means(runs, np.add.reduceat(paper.degree(np.arange(1, N + 1), N, 4, 6), [0, *edges]))


def test_multigraph_with_ageing_follows_the_recurrence_for_counts():
    N, a, b, q, starts = 1500, 3, 5, 0.99, [0, 1, 10, 50, 300, 1200, 1450]
    offspring = per_node = 0.0
    counts = np.zeros(N)
    for step in range(N - 1, 0, -1):
        weight = (1 - q**step) / (1 - q)
        echo = b * (1 + offspring) / ((a + b) * weight - b)
        counts[step - 1] = per_node = a * (1 + echo + offspring) / weight + q * per_node
        offspring = q * (offspring + echo)
    model = ncg.PricePareto(1, a + b, b / (a + b), q=q)
    runs = [np.add.reduceat(model.sample(N, seed, multigraph=True).in_degree(), starts) for seed in range(1000)]
    assert_same_means(runs, np.add.reduceat(counts, starts))


@given(
    N=st.integers(0, 200),
    weights=st.lists(st.integers(0, 20), min_size=1, max_size=6).filter(any),
    m=st.floats(0, 30),
    rho=st.floats(0, 1),
    mu=st.none() | st.floats(0, 1),
    q=st.just(1.0) | st.floats(0, 1, exclude_min=True),
    spread=st.none() | st.floats(0.25, 1000),
    seed=st.integers(),
)
def test_any_valid_parameters_give_a_simple_acyclic_graph(N, weights, m, rho, mu, q, spread, seed):
    mu = mu if np.count_nonzero(weights) > 1 else None
    model = ncg.PricePareto(np.divide(weights, sum(weights)), m, rho, mu, q, spread if m else None)
    sample_both_ways(model, N // 4, seed, multigraph=True)
    g = sample_both_ways(model, N, seed)
    assert_simple_and_acyclic(g)
    assert len(g) == N
    assert np.take(weights, g.community).all()


def test_each_node_gets_its_references_once_targets_exist():
    m = np.array([5, 10, 8])
    g = ncg.PricePareto([0.2, 0.3, 0.5], m, [0.3, 0.6, 1]).sample(30_000, 1)
    assert (g.out_degree()[200:] == m[g.community[200:]]).all()


@pytest.mark.parametrize("rho", [0, 0.999, 1])
@pytest.mark.parametrize(("N", "m"), [(0, 5), (1, 5), (40, 1e9), (700, 600), (3000, 150)])
def test_extremes_cite_all_that_they_can(N, m, rho):
    g = ncg.PricePareto(1, m, rho).sample(N, 1)
    assert_simple_and_acyclic(g)
    assert (g.out_degree() == np.minimum(np.arange(N), m)).all()


def test_preferential_references_never_spill_out_of_a_small_community():
    g = ncg.PricePareto(100_000, 10, 1).sample(300_000, 1)
    assert ncg.mixing(g) == 0
    assert g.number_of_edges() == sum(sum(min(10, t) for t in range(size)) for size in np.bincount(g.community))


@pytest.mark.parametrize("q", [1, 0.5])
def test_with_nothing_accidental_the_first_members_take_all_citations(q):
    """Under a cap that no node reaches, the targets are drawn one by one."""
    model = ncg.PricePareto(3, [1, 4, 9], 1, q=q)
    forced, drawn = sample_both_ways(model, 200, 1), model.with_parameters(max_degree=200).sample(200, 1)
    assert reference.outcome_of(forced) == reference.outcome_of(drawn)
    assert np.count_nonzero(forced.in_degree()) == 1 + 4 + 9


def test_urns_that_outgrow_all_their_room_give_the_same_graph(monkeypatch):
    model = ncg.PricePareto(3, 6, 0.5, q=0.99)
    roomy = model.sample(3000, 1)
    monkeypatch.setattr(growth, "_urn_room", lambda model, sizes, edges: sizes * 0)
    assert np.array_equal(model.sample(3000, 1).indices, roomy.indices)


@pytest.mark.parametrize("mu", [0, 0.05, 0.33, 0.5, 0.9, 1])
@pytest.mark.parametrize("options", [{}, {"q": 0.99, "out_variance": 80}], ids=str)
@pytest.mark.parametrize("N", [1000, 100_000])
def test_mixing_is_exact_to_one_edge_per_community(N, options, mu):
    g = ncg.PricePareto(20, 10, 0.6, mu, **options).sample(N, 1)
    references = np.bincount(g.community, g.out_degree())
    assert (abs(np.array([*ncg.mixing(g, per_community=True).values()]) - mu) * references < 1).all()
    assert N == 1000 or abs(g.out_degree().mean() / 10 - 1) < 0.01


@pytest.mark.parametrize(
    "parameters",
    [
        {"p": [0.999, 0.001], "m": 12, "rho": 1, "mu": 0.9},
        {"p": 60, "m": 30, "rho": 0.999, "mu": 0.5, "out_variance": 5000},
        {"p": 2, "m": 8.5, "rho": 1, "q": 1e-300, "out_variance": 200},
        {"p": [1, 2, 297], "m": 150, "rho": 0.5, "mu": 1, "q": 0.5},
    ],
    ids=str,
)
def test_hard_cases_work_for_a_thousand_seeds(parameters):
    model = ncg.PricePareto(**parameters)
    for seed in range(1000):
        assert_simple_and_acyclic(grown(model, 300, seed))


@pytest.mark.parametrize(
    ("m", "variance"),
    [
        (1.973, None),
        (0.3, 0.21),
        (0.3, 0.25),
        (10, 0.1),
        (10.5, 0.3),
        (10, 7),
        (10, 10),
        (2, 40),
        (900, 1),
        (900, 2000),
    ],
)
def test_list_lengths_have_the_requested_mean_and_variance(m, variance):
    lengths = ncg.PricePareto(1, m, 0, out_variance=variance).sample(int(4e6 / (m + 10)), 1, multigraph=True)
    moments = np.column_stack([lengths.out_degree(), (lengths.out_degree() - m) ** 2])[1:]
    assert_same_means(moments, [m, variance or (m % 1) * (1 - m % 1)])


def test_overdispersed_lengths_are_negative_binomial():
    lengths = ncg.PricePareto(1, 4, 0, out_variance=12).sample(50_000, 1, multigraph=True).out_degree()[1:]
    assert_follows(lengths.tolist(), dict(enumerate(stats.nbinom(2, 1 / 3).pmf(range(100)))))

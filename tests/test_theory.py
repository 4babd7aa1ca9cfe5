import math
from functools import partial

import networkx as nx
import numpy as np
import pytest
import reference
from agreement import misses

import nx_citation_gen as ncg
from nx_citation_gen import PricePareto, VigorDormancy
from nx_citation_gen.model.base import remembered_prediction
from nx_citation_gen.price_pareto.theory.first_nodes import HEAD_ERROR, mean_by_arrival

THIRDS = [0.2, 0.3, 0.5]
SAMPLE = [
    (PricePareto(THIRDS, [5, 10, 8], [0.3, 0.6, 0.8]), 100_000, {}),
    (PricePareto(2, 40, [0.3, 0.75]), 10_000, {}),
    (PricePareto(2, 10, [0.9, 0.95]), 10_000, {}),
    (PricePareto(2, 10, 0.8), 10_000, {"multigraph": True}),
    (PricePareto(3, 6, 0.8, mu=0.5, out_variance=40), 20_000, {}),
    (VigorDormancy(13, 631, 13), 100_000, {}),
    (VigorDormancy(5, 6, math.inf), 3000, {}),
]


def fresh_points(count, seed):
    """Drawn at random from where the recurrences serve, so their bounds were not chosen with these in view."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        k, m = int(rng.integers(1, 5)), round(float(np.exp(rng.uniform(0, 3.3))), 1)
        mu = round(rng.uniform(0, 0.8), 2) if k > 1 and rng.random() < 0.6 else None
        variance = round(m * rng.uniform(0.5, 8), 1) if rng.random() < 0.5 else None
        yield PricePareto(k, m, rng.uniform(0, 0.94, k).round(2), mu, out_variance=variance), 20_000, {}
        m = int(rng.integers(1, 25))
        yield VigorDormancy(m, m + int(rng.integers(1, 500)), round(max(12, m) * rng.uniform(1, 2), 1)), 20_000, {}


SAMPLE += fresh_points(3, 2027)
GRID = [
    *fresh_points(15, 1),
    (PricePareto(3, 5, 0.6, q=0.98), 3000, {}),
    (PricePareto(100, 10, 0.5), 1000, {}),
    (PricePareto(2, 4, 0.7), 1000, {"initial_graph": PricePareto(2, 8, 0.2).graph(80, 1)}),
    (VigorDormancy([3, 6], [10, 7], [4, 20], p=[0.3, 0.7], mu=0.3), 2000, {}),
    *(
        (PricePareto(p, m, rho), N, {})
        for p, N in [(1, 2000), (THIRDS, 100_000)]
        for m in (0.5, 2, 10, 40)
        for rho in (0, 0.5, 0.85, 0.95)
    ),
    *((PricePareto(p, m, rho), 3000, {}) for p in (1, 20) for m in (1, 10) for rho in (0.99, 1)),
    *((PricePareto(5, 10, rho, mu=mu), 100_000, {}) for rho in (0.2, 0.9) for mu in (0, 0.4, 0.9)),
    *(
        (PricePareto(3, m, rho, out_variance=v), 100_000, {})
        for m, v in [(10, 3), (10, 100), (3, 300)]
        for rho in (0.5, 0.9)
    ),
    *((PricePareto(3, 10, rho, mu=0.3, q=q), 5000, {}) for rho in (0.3, 0.9) for q in (0.5, 0.99, 0.9999)),
    *((PricePareto(THIRDS, m, 0.9), 100_000, {"multigraph": True}) for m in (2, 40)),
    (PricePareto(4, 5, 0.5, q=0.999), 100_000, {}),
    (PricePareto(10_000, 5, 0.5), 100_000, {}),
    (PricePareto([0.1, 0.9], 20, 0.9, mu=0.6), 100_000, {}),
    (PricePareto(10, 40, 0.95, mu=0.9, out_variance=900), 100_000, {}),
    (PricePareto(THIRDS, [30, 2, 8], [0.9, 0.1, 0.7], mu=[0.5, 0, 0.9]), 100_000, {}),
    (PricePareto(2, 2, 0.95, mu=0.1), 1_000_000, {}),
    (PricePareto([0.1, 0.9], 10, [0.9, 0.1]), 400_000, {}),
    (PricePareto(500, 10, np.linspace(0.1, 0.8, 500)), 400_000, {}),
    (VigorDormancy(5, 6, 12), 1_000_000, {}),
    (VigorDormancy(5, 6, 20), 1_000_000, {}),
    (PricePareto(ncg.power_law_sizes(5000, 1, 10, 500, 1), 10, 0.5, mu=0.3), 5000, {}),
    *(
        (VigorDormancy(m, m0, alpha), N, {})
        for N in (1000, 100_000)
        for m, m0, alpha in [
            (1, 2, 12),
            (1, 2, 40),
            (2, 300, 12),
            (4, 5, 12),
            (5, 6, 7),
            (8, 9, 10),
            (10, 11, 10),
            (40, 41, 40),
            (10, 20, math.inf),
        ]
    ),
    *((VigorDormancy(m, m + 5, alpha), 5000, {}) for m in (1, 5, 20) for alpha in (0.01, 0.5, 2)),
    (VigorDormancy(5, 10, 2), 100_000, {}),
    (VigorDormancy(10, 12, 12, p=8, mu=0.3), 100_000, {}),
]


@pytest.mark.parametrize(
    ("model", "N", "options"),
    [*SAMPLE, *(pytest.param(*case, marks=pytest.mark.slow) for case in GRID)],
    ids=lambda value: str(list(value) if isinstance(value, dict) else value)[:90],
)
def test_default_agrees_with_generated_graphs(model, N, options, request):
    # The oldest nodes' degrees are heavy-tailed, so few runs would understate their standard error.
    edges, fewest = (3e8, 100) if request.node.get_closest_marker("slow") else (3e7, 10)
    found = misses(model, N, int(np.clip(edges / (N * (np.mean(model.m) + 10)), fewest, 3000)), **options)
    assert max(found.values()) <= 1, found


@pytest.mark.slow
@pytest.mark.parametrize(
    "change", [{}, {"p": 2, "ageing": 0}, {"copying": 1, "fitness": 3}, {"m": 2, "mu": 0.7}], ids=str
)
def test_topic_spaces_first_nodes_agree_with_generated_graphs(change):
    model, N = ncg.TopicSpace(8, 5, 0.3).with_parameters(**change), 10_000
    degrees = np.array([model.sample(N, seed).in_degree()[:10] for seed in range(1500)])
    predicted = model.expected_degree_sequence(N)
    for nodes in slice(0, 1), slice(1, 10):
        means = degrees[:, nodes].mean(axis=1)
        assert predicted[nodes].mean() == pytest.approx(means.mean(), rel=0.2)


@pytest.mark.parametrize(
    ("model", "simulate", "N"),
    [
        (PricePareto([0.4, 0.6], 5, 0.6, q=0.98), reference.price_pareto, 100),
        (PricePareto([0.5, 0.5], 4.5, 1), reference.price_pareto, 80),
        pytest.param(PricePareto([0.1] * 10, 6, 0.5), reference.price_pareto, 80, marks=pytest.mark.slow),
        pytest.param(PricePareto([1.0], 50, 0.5), reference.price_pareto, 30, marks=pytest.mark.slow),
        (VigorDormancy(5, 20, 0.5, [1.0]), reference.vigor_dormancy, 300),
        (VigorDormancy([3, 6], [10, 7], [4, 20], [0.3, 0.7], 0.25), reference.vigor_dormancy, 300),
    ],
    ids=lambda value: str(value)[:70] if isinstance(value, ncg.Model) else "",
)
def test_theory_by_simulation_agrees_with_the_naive_simulators(model, simulate, N):
    parameters = {name: value for name, value in model._stated_parameters.items() if value is not None}
    samples = []
    for seed in range(300):
        community, lists = reference.sampled(partial(simulate, N=N, **parameters), seed)
        order = numbering(model, N, np.random.default_rng(seed))
        samples.append((np.array(community)[order], np.bincount(np.concatenate(lists).astype(int), minlength=N)[order]))
    found = misses(model, N, samples)
    assert max(found.values()) <= 1, found


def numbering(model, N, random):
    """The reference lists initial nodes field by field. The manual has the vigorous ones first, in random order."""
    if not isinstance(model, VigorDormancy):
        return np.arange(N)
    dormant = np.concatenate([np.arange(m0) >= m for m, m0 in zip(model.each("m"), model.each("m0"), strict=True)])
    return np.append(np.argsort(dormant + random.random(len(dormant))), np.arange(len(dormant), N))


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (PricePareto(3, 5, [0.2, 0.5, 0.8]), {}),
        (PricePareto([0.02, 0.98], 5, 0.5), {}),
        (PricePareto(2, 5, 0.7), {"create_using": nx.MultiDiGraph}),
        (VigorDormancy([3, 6], 8, 10, p=2), {}),
    ],
    ids=str,
)
def test_sequence_of_a_graph_is_right_for_each_community(model, options):
    G = model.graph(4000, 1, **options)
    expected, labels = ncg.expected_degree_sequence(G), np.array([c for _, c in G.nodes(data="community")])
    initial = model.starting_graph(4000, None)
    grown = (
        model.grow(labels.astype(np.int32), np.bincount(labels), key, initial, G.is_multigraph()) for key in range(600)
    )
    mean = np.mean([np.bincount(edges.indices, minlength=4000) for edges in grown], axis=0)
    for community in range(labels.max() + 1):
        for ranks, bound in [(slice(1), 0.2), (slice(1, 10), 0.2), (slice(10, 50), 0.2), (slice(50, None), 0.06)]:
            nodes = np.flatnonzero(labels == community)[ranks]
            assert expected[nodes].mean() == pytest.approx(mean[nodes].mean(), rel=bound)


def test_regression_removes_the_luck_of_the_first_nodes_communities():
    """A tenth of the nodes expect 100 times the others' degree, so the plain mean of 200 runs is off by a fifth."""
    rng, shares, degree = np.random.default_rng(1), np.array([0.9, 0.1]), np.array([10.0, 1000.0])
    classes = (rng.choice(2, 60, p=shares) for _ in range(20_000))
    means = mean_by_arrival(((c, degree[c] * rng.gamma(9, 1 / 9, 60)) for c in classes), 32, shares, degree**0.8)
    assert means[:50] == pytest.approx(shares @ degree, rel=4 * HEAD_ERROR)


def test_sequence_of_a_continued_graph():
    initial = nx.DiGraph([("a", "b"), ("b", "a"), ("c", "a")])
    G = nx.price_pareto_graph(4, 1, 1, 1, initial_graph=initial)
    assert ncg.expected_degree_sequence(G) == pytest.approx([2 + 2 / 3, 1 + 1 / 3, 0, 0], rel=0.2)
    with pytest.raises(ncg.ParameterError, match="does not hold the model"):
        ncg.expected_degree_sequence(initial)
    with pytest.raises(ncg.ParameterError, match="order of arrival"):
        ncg.expected_degree_sequence(nx.price_pareto_graph(20, 2, 0.5).reverse())


@pytest.mark.parametrize("model", [PricePareto(3, 4, 0.5), PricePareto(3, 4, 0.5, q=0.9), VigorDormancy(10, 12, 12)])
def test_answers_are_repeatable_and_consistent(model):
    first = model.expected_degree_sequence(3000)
    model.expected_degree_sequence(3000)[:] = 0
    assert np.array_equal(first, model.expected_degree_sequence(3000))
    remembered_prediction.cache_clear()
    assert np.array_equal(first, model.expected_degree_sequence(3000))
    assert (np.diff(model.expected_degree_sequence(3000, order="rank")) <= 0).all()
    law, k = model.degree_distribution(3000), np.arange(-1, 3000)
    assert law.mean() == pytest.approx(first.mean(), rel=0.01)
    assert law.pmf(k).cumsum() == pytest.approx(law.cdf(k))
    assert law.cdf(k) + law.sf(k) == pytest.approx(1)
    assert law.cdf(law.ppf(0.9) - 1) < 0.9 <= law.cdf(law.ppf(0.9))
    assert law.cdf(2.5) == law.cdf(2)


@pytest.mark.parametrize("method", ["finite", "paper"])
@pytest.mark.parametrize("model", [PricePareto([1, 0], 3, 0.5), PricePareto([1, 0], 0, 0)])
@pytest.mark.parametrize("N", [0, 1, 2, 2000])
def test_degenerate_questions_have_finite_answers(N, model, method):
    for community, length in [(None, N), (0, N), (1, 0)]:
        for order in ("arrival", "rank"):
            sequence = model.expected_degree_sequence(N, community, order, method)
            assert len(sequence) == length
            assert np.isfinite(sequence).all()
        assert 0 <= model.gini(N, community, method) <= 1
        assert model.degree_distribution(N, community, method).mean() >= 0


def test_expected_mixing():
    model = PricePareto([0.25, 0.75], [4, 8], [0.5, 0.2])
    assert model.expected_mixing(community=0) == 0.5 * 0.75
    assert model.expected_mixing() == pytest.approx(ncg.mixing(model.sample(200_000, 1)), abs=4 * 0.5 / 1.4e6**0.5)
    tiny = PricePareto(200, 10, 0.8)
    realised = np.mean([ncg.mixing(tiny.sample(1000, seed)) for seed in range(20)])
    assert tiny.expected_mixing(1000) == pytest.approx(realised, abs=0.004)
    assert realised > tiny.expected_mixing() + 0.1


@pytest.mark.parametrize("arguments", [{"community": 2}, {"community": -1}, {"order": "size"}, {"method": "exact"}])
def test_bad_questions(arguments):
    with pytest.raises(ncg.ParameterError, match=f"{next(iter(arguments))} must be"):
        nx.community_price_pareto_expected_degree_sequence(100, 2, 3, 0.5, **arguments)

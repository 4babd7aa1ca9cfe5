"""Making up, flows, the cap and densification, in graphs too large for the naive simulator."""

import pickle

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from agreement import gini, misses
from checks import assert_same_means, assert_simple_and_acyclic, grown, sample_both_ways
from hypothesis import given, settings
from hypothesis import strategies as st

import nx_citation_gen as ncg
from nx_citation_gen.price_pareto.growth import layout

FLOWS = np.array([[50, 9, 1], [0, 30, 30], [4, 1, 15]])


def pair_counts(g, count):
    return np.bincount(g.community[g.sources()] * count + g.community[g.indices], minlength=count**2).reshape(count, -1)


def assert_exact_mixing(g, mu):
    leaves = g.community[g.sources()] != g.community[g.indices]
    assert (abs(np.bincount(g.community[g.sources()], leaves - mu)) < 1).all()


@pytest.mark.parametrize("mu", [0, 0.1, 0.5, 0.9, 1])
def test_later_members_make_up_for_the_early_ones(mu):
    sizes = np.array([22, 25, 40, 113, 300])
    for seed in range(20):
        g = ncg.PricePareto(sizes, 10.3, 0.5, mu).sample(500, seed)
        assert (abs(np.bincount(g.community, g.out_degree()) - 10.3 * sizes)[: 4 if mu > 0.5 else 5] < 1).all()


@pytest.mark.parametrize("out_variance", [None, 30])
def test_a_community_without_room_is_complete(out_variance):
    g = grown(ncg.PricePareto([12] * 50, 20, 0.5, 0.25, out_variance=out_variance), 600, 1)
    assert (pair_counts(g, 50).diagonal() == 66).all()
    assert_exact_mixing(g, 0.25)


@pytest.mark.parametrize("options", [{}, {"mu": [0.1, 0.9, 0.5]}, {"out_variance": 40}, {"max_degree": 30}], ids=str)
def test_each_pair_gets_its_expected_edges(options):
    sizes, model = np.array([200, 300, 500]), ncg.PricePareto([200, 300, 500], 4.5, 0.7, flows=FLOWS, **options)
    mu, away = np.array(options.get("mu", [1 / 6, 1 / 2, 1 / 4])), FLOWS * (1 - np.eye(3))
    expected = 4.5 * sizes[:, None] * (np.diag(1 - mu) + away * (mu / away.sum(1))[:, None])
    assert sum(model.citation_rates) * sizes == pytest.approx(expected.sum(0))
    for seed in range(20):
        counts = pair_counts(model.sample(1000, seed), 3)
        assert (abs(counts - expected) < 2).all()
        assert counts[1, 0] == 0


@pytest.mark.parametrize("m", [2, 4.6])
def test_flows_in_proportion_to_size_are_the_default(m):
    def ginis(flows):
        model = ncg.PricePareto([900, 900, 1200], m, [0.2, 0.5, 0.85], 0.3, flows=flows)
        graphs = (model.sample(3000, seed) for seed in range(60))
        return [[gini(g.in_degree()[g.community == own]) for own in range(3)] for g in graphs]

    assert_same_means(ginis([[3, 3, 4]] * 3), ginis(None))


def test_flows_are_one_value_in_any_form():
    model = ncg.PricePareto(3, 4, 0.5, q=[1, 0.9, 0.99], flows=FLOWS, max_degree=30)
    others = [
        model.with_parameters(flows=form) for form in (FLOWS.tolist(), FLOWS * 1.0, scipy.sparse.csr_array(FLOWS))
    ]
    assert {model, *others, ncg.Model.from_json(model.to_json()), pickle.loads(pickle.dumps(model))} == {model}
    G = nx.community_price_pareto_graph(100, 3, 4, 0.5, 1, q=[1, 0.9, 0.99], flows=FLOWS, max_degree=30)
    assert nx.utils.graphs_equal(G, model.graph(100, 1))


@settings(max_examples=100)
@given(
    sizes=st.lists(st.integers(1, 25), min_size=2, max_size=5),
    m=st.floats(0, 12),
    rho=st.floats(0, 1),
    mu=st.floats(0, 1),
    q=st.just(1.0) | st.floats(0, 1, exclude_min=True),
    spread=st.none() | st.floats(0.25, 100),
    with_flows=st.booleans(),
    slack=st.none() | st.integers(1, 20),
    densification=st.just(1) | st.floats(0, 2, exclude_min=True),
    multigraph=st.booleans(),
    seed=st.integers(0, 2**32),
)
def test_any_options_keep_the_cap_the_zeros_and_the_mixing(
    sizes, m, rho, mu, q, spread, with_flows, slack, densification, multigraph, seed
):
    count, cap = len(sizes), slack and int(m) + slack
    flows = np.random.default_rng(seed).integers(0, 2, (count, count)) + np.roll(np.eye(count), 1, 1)
    options = spread if m else None, flows if with_flows else None, cap, densification
    g = sample_both_ways(ncg.PricePareto(sizes, m, rho, mu, q, *options), sum(sizes), seed, multigraph=multigraph)
    assert (g.indices < g.sources()).all()
    if not multigraph:
        assert_simple_and_acyclic(g)
    assert not cap or (g.in_degree() + g.out_degree()).max() <= cap
    assert not with_flows or not pair_counts(g, count)[flows + np.eye(count) == 0].any()
    assert_exact_mixing(g, mu)


@pytest.mark.parametrize(
    "options",
    [
        {"p": 1, "rho": 1, "max_degree": 20},
        {"p": 3, "rho": 1, "max_degree": 11, "q": 0.5, "mu": 0.5},
        {"p": 100_000, "rho": 0.5, "max_degree": 12},
        {"p": [199_990, 9, 1], "rho": 1, "flows": FLOWS},
        {"p": [199_990, 9, 1], "rho": 1, "flows": FLOWS, "max_degree": 50},
        {
            "p": 100_000,
            "rho": 0.9,
            "mu": 0.5,
            "flows": scipy.sparse.eye(100_000, k=1) + scipy.sparse.eye(100_000, k=-1),
        },
    ],
    ids=range(6),
)
def test_crowded_cases_end(options):
    """A draw whose cost grew with the graph would take these hours."""
    g = grown(ncg.PricePareto(m=10, **options), 200_000, 1)
    assert_simple_and_acyclic(g)
    assert 0 < (g.in_degree() + g.out_degree()).max() <= options.get("max_degree", np.inf)


def test_a_list_that_outgrows_its_room_gives_the_same_graph(monkeypatch):
    model = ncg.PricePareto(2, 3, 0.5, 0.5, densification=0.1)
    roomy = model.sample(400, 1)
    monkeypatch.setattr(layout, "SHORT_LIST", 1)
    assert roomy.out_degree().max() > 9
    assert np.array_equal(model.sample(400, 1).indices, roomy.indices)


@pytest.mark.parametrize("exponent", [0.8, 1.5, 2])
def test_references_grow_as_a_power_of_the_nodes(exponent):
    g = ncg.PricePareto(1, 5, 0.5, 0, densification=exponent).sample(20_000, 1)
    assert g.indptr[[10_000, 20_000]] == pytest.approx([100_000 * 0.5**exponent, 100_000], rel=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"flows": [[1, 1], [1, 1]]}, "3 by 3"),
        ({"flows": -FLOWS}, r"flows\[0, 0\]"),
        ({"flows": np.eye(3), "mu": 0.1}, "leave community 0"),
        ({"flows": FLOWS, "p": [0.5, 0, 0.5]}, "no members"),
        ({"max_degree": 3}, "at least m"),
        ({"max_degree": 7.5}, "whole number"),
        ({"densification": 1.5}, "unless mu or flows"),
        ({"densification": 0, "mu": 0.1}, "above 0"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ncg.ParameterError, match=message):
        ncg.PricePareto(**{"p": 3, "m": 4, "rho": 0.5} | options)


@pytest.mark.parametrize("option", [{"max_degree": 30}, {"densification": 1.2}])
def test_the_paper_does_not_cover(option):
    with pytest.raises(ncg.ParameterError, match=f"does not cover {next(iter(option))}"):
        ncg.PricePareto(3, 4, 0.5, 0.2, **option).gini(1000, method="paper")


@pytest.mark.parametrize(
    ("N", "m", "options"),
    [
        (6000, 4, {"flows": FLOWS}),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (3000, 4, {"max_degree": 25}),
                (3000, 4, {"mu": 0.3, "q": [1, 0.99, 0.9], "densification": 1.4}),
                (4200, 40, {"mu": 0.05}),
                (4200, 40, {"mu": 0.9}),
                (9000, 100, {"mu": 0.1}),
                (6000, 20, {"flows": FLOWS, "mu": 0.8}),
                (30_000, 10, {"flows": FLOWS, "mu": 0.6, "out_variance": 60}),
                (100_000, 2, {"flows": FLOWS}),
                (4200, 30, {"p": [0.2, 0.2, 0.6], "flows": [[1, 0, 0], [1, 9, 0], [1, 0, 0]]}),
            ]
        ),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else None,
)
def test_theory_keeps_its_bounds(N, m, options):
    model = ncg.PricePareto(**{"p": [0.2, 0.3, 0.5], "m": m, "rho": [0.3, 0.5, 0.7]} | options)
    assert max((worst := misses(model, N, 150)).values()) <= 1, worst

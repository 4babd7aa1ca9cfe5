import math
from functools import partial

import numpy as np
import pytest
import reference
from checks import assert_follows, assert_same_means, assert_simple_and_acyclic, sample_both_ways, summary
from hypothesis import given
from hypothesis import strategies as st

import nx_citation_gen as ncg


def sampler(N, grid=None, **parameters):
    model = ncg.VigorDormancy(**parameters)
    initial = model.each("m0").sum()

    def outcome(seed):
        """With the initial nodes numbered field by field, as in the reference."""
        community, lists = reference.outcome_of(model.sample(N, seed))
        order = [*sorted(range(initial), key=community.__getitem__), *range(initial, N)]
        number = {old: new for new, old in enumerate(order)}
        return tuple(community[old] for old in order), tuple(tuple(sorted(map(number.get, cited))) for cited in lists)

    return outcome


@pytest.mark.parametrize(
    "case",
    [
        {"N": 7, "m": 1, "m0": 2, "alpha": 0.5},
        {"N": 7, "m": 2, "m0": 3, "alpha": 2},
        {"N": 7, "m": 2, "m0": 4, "alpha": math.inf},
        {"N": 8, "m": [1, 2], "m0": [2, 3], "alpha": [1, 3], "p": [0.25, 0.75], "mu": [0.5, 0.25]},
        {"N": 10, "m": [2, 1, 2], "m0": [3, 2, 3], "alpha": 1, "p": [4, 3, 3], "mu": [1, 0.5, 0.5]},
    ],
    ids=str,
)
def test_tiny_graphs_have_their_exact_probabilities(case):
    assert_follows(map(sampler(**case), range(12_000)), reference.exact(partial(reference.vigor_dormancy, **case)))


@pytest.mark.parametrize("options", [{}, {"alpha": 0.3}, {"p": [0.2, 0.3, 0.5], "m": [3, 5, 7], "mu": 0.35}], ids=str)
def test_agrees_with_the_naive_simulator(options):
    case = {"N": 200, "m": 5, "m0": 9, "alpha": 7, "grid": 20} | options
    naive = [summary(reference.sampled(partial(reference.vigor_dormancy, **case), seed)) for seed in range(300)]
    assert_same_means(naive, [*map(summary, map(sampler(**case), range(1000)))])


@given(
    steps=st.integers(0, 300),
    m=st.integers(1, 20),
    dormant=st.integers(1, 20),
    alpha=st.floats(0, exclude_min=True),
    fields=st.integers(1, 4),
    mu=st.floats(0, 1),
    seed=st.integers(),
)
def test_any_valid_parameters_give_exactly_m_references_each(steps, m, dormant, alpha, fields, mu, seed):
    initial = fields * (m + dormant)
    g = sample_both_ways(ncg.VigorDormancy(m, m + dormant, alpha, fields, mu * (fields > 1)), initial + steps, seed)
    assert_simple_and_acyclic(g)
    assert g.out_degree().tolist() == [0] * initial + [m] * steps


@pytest.mark.parametrize("N", [0, 1, 20])
def test_no_newcomer_means_no_edge(N):
    g = ncg.VigorDormancy(5, 20, 0.01).sample(N, 1)
    assert (len(g), g.number_of_edges()) == (N, 0)


@pytest.mark.parametrize("m", [10, 20, 40])
def test_ratios_of_figure_3(m):
    degrees = [ncg.VigorDormancy(m, m + 1, math.inf).sample(100_000, seed).in_degree() for seed in range(10)]
    ratios = [[np.sum(k > low) / np.sum(k >= low) for low in (0, m, 3 * m)] for k in degrees]
    assert_same_means(ratios, [m / (m + 1)] * 3)


def exponents(m, alpha, seeds=12):
    for seed in range(seeds):
        counts = np.bincount(ncg.VigorDormancy(m, m + 1, alpha).sample(100_000, seed).in_degree())
        degrees = np.arange(np.argmax(counts < 50))  # beyond them, the logarithm of a count is noisy and biased
        yield -np.polyfit(np.log(degrees + alpha - 2), np.log(counts[degrees]), 1)[0]


def test_exponents_of_figure_2_rise_with_m_toward_3():
    runs = np.array([list(exponents(m, m + 2)) for m in (10, 20, 40)])
    means, errors = runs.mean(1), runs.std(1, ddof=1) / np.sqrt(runs.shape[1])
    assert means == pytest.approx([2.82, 2.90, 2.96], abs=0.1)  # the paper states no range, which moves them by 0.1
    assert (np.diff([*means, 3]) > 3 * np.hypot(errors, [*errors[1:], 0])).all()


def test_the_exponent_follows_alpha():
    assert np.mean([*exponents(20, 43, 3)]) - np.mean([*exponents(20, 22, 3)]) > 0.5  # equation 10 gives 4 and 3


def test_one_field_is_the_papers_graph():
    graphs = [ncg.VigorDormancy(5, 9, 7, p).sample(500, 3) for p in (None, 1, [1.0], [500])]
    assert len({reference.outcome_of(g) for g in graphs}) == 1


@pytest.mark.parametrize("mu", [0, 0.05, 0.33, 0.9])
def test_mixing_is_exact_to_one_edge_per_field(mu):
    g = ncg.VigorDormancy(10, 11, 12, 20, mu).sample(1000, 1)
    references = np.bincount(g.community, g.out_degree())
    assert (abs(np.array([*ncg.mixing(g, per_community=True).values()]) - mu) * references < 1).all()


def test_hard_case_works_for_a_thousand_seeds():
    model = ncg.VigorDormancy([20, 1, 1], [21, 2, 2], 0.01, [0.5, 0.5, 0], [0.1, 1, 1])
    for seed in range(1000):
        assert_simple_and_acyclic(model.sample(300, seed))

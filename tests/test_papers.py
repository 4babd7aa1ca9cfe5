"""The published formulas, against the papers' own forms in 60 digits and against their recurrences."""

import math
from itertools import product

import mpmath as mp
import numpy as np
import pytest
from scipy import integrate

import nx_citation_gen as ncg
from nx_citation_gen.price_pareto import paper as pp
from nx_citation_gen.vigor_dormancy import paper as vd

mp.mp.dps = 60
RATES = [(3, 1e-12), (3, 0.01), (7, 3), (0.01, 3), (1e-12, 3)]


def close(expected):
    return pytest.approx(float(expected), rel=1e-9, abs=1e-300)


def q_number(n, q):
    return (1 - q**n) / (1 - q)


def decayed_nu(a, b, q):
    return mp.log((a - b + mp.sqrt((a - b) ** 2 + 4 * a * b * q)) / (2 * a), q)


@pytest.mark.parametrize(("a", "b"), RATES)
@pytest.mark.parametrize("t", [2, 3, 70, 1000, 10**8])
def test_equations_1_and_7(t, a, b):
    nu = mp.mpf(b) / (mp.mpf(a) + b)
    for rank in {1, 2, min(63, t), min(64, t), t // 2, t - 1, t}:
        exact = a / nu * (mp.gammaprod([rank - nu, t], [rank, t - nu]) - 1) if rank < t else 0
        assert pp.degree(rank, t, a, b) == close(exact)
        rho = mp.mpf(float(nu))
        exact = 5 * (1 - rho) / rho * (mp.gammaprod([rank - rho, t + 1], [rank, t + 1 - rho]) - 1)
        assert pp.homogeneous_degree(rank, t, 5, float(nu)) == close(exact)


def test_limits_of_equation_7():
    assert pp.degree([1, 5], 100, 3, 0) == pytest.approx([3 * float(mp.harmonic(99) - mp.harmonic(r)) for r in (0, 4)])
    assert pp.degree([1, 2, 100], 100, 0, 3) == pytest.approx([297, 0, 0])
    assert pp.degree([1], 1, 2, 3) == [0]
    assert pp.decayed_mass([1, 2], 100, 0, 3, 0.9) == pytest.approx([pp.total_mass(100, 0, 3, 0.9), 0])
    assert pp.decayed_mass([1, 9], 50, 3, 0, 0.9) == pytest.approx(pp.decayed_mass([1, 9], 50, 3, 1e-13, 0.9))
    assert pp.decayed_mass([1, 9], 50, 3, 5, 1 - 1e-14) == pytest.approx(pp.degree([1, 9], 50, 3, 5))


@pytest.mark.parametrize(("a", "b"), RATES)
@pytest.mark.parametrize("q", [1, 1 - 1e-7, 0.99, 0.3])
def test_closed_forms_solve_their_recurrences(q, a, b):
    t, A, B, Q = 60, mp.mpf(a), mp.mpf(b), mp.mpf(q) - mp.mpf(10) ** -25
    nu, masses = decayed_nu(A, B, Q), []
    for now in range(2, t + 1):
        gains = [A * Q ** (now - 1 - rank) / q_number(now - 1, Q) for rank in range(1, now)]
        growth = q_number(now - 1, Q) / q_number(now - 1 - nu, Q)
        masses = [(old * Q ** (1 - nu) + gain) * growth for old, gain in zip([*masses, 0], gains, strict=True)]
    assert pp.decayed_nu(a, b, q) == close(nu)
    assert list(pp.decayed_mass(range(1, t + 1), t, a, b, q)) == [*map(close, masses), 0]
    assert pp.total_mass(t, a, b, q) == close(sum(masses))


@pytest.mark.parametrize(("a", "b", "rank"), [(3, 5, 1), (3, 5, 10**8 - 1), (3, 1e-6, 5 * 10**7), (1e-6, 3, 9 * 10**7)])
def test_decayed_mass_at_a_hundred_million_members(a, b, rank):
    t, q = 10**8, mp.mpf(1 - 1e-7)
    nu, start = decayed_nu(mp.mpf(a), mp.mpf(b), q), min(rank + 200, t)

    def factor(s):
        return mp.log(q_number(s, q) / q_number(s - nu, q))

    log_ratio = mp.fsum(map(factor, range(rank, start)))
    if start < t:
        log_ratio += mp.sumem(
            factor, [start, t - 1], integral=mp.quad(factor, np.geomspace(start, t - 1, 30).round().tolist())
        )
    exact = a * q ** (t + nu - rank - 1) / q_number(nu, q) * (q ** (nu * (rank - t)) * mp.exp(log_ratio) - 1)
    assert pp.decayed_mass(rank, t, a, b, float(q)) == close(exact)


@pytest.mark.parametrize(("a", "b"), RATES)
def test_equation_8_is_the_gini_index_of_equation_7(a, b):
    degrees = pp.degree(np.arange(1, 201), 200, a, b)
    assert pp.community_gini(200, pp.nu(a, b)) == close(degrees @ np.arange(199, -200, -2) / (199 * degrees.sum()))


@pytest.mark.parametrize("rho", [(0.3, 0.6, 0.8), (1e-3, 0.5, 0.999), (0.999, 0.9999, 0.99)])
def test_the_mixture_and_equation_18(rho):
    p, m = np.array([0.2, 0.3, 0.5]), np.array([5, 10, 8])
    a, b = pp.mean_accidental(p, m, rho), m * rho
    nus, law = [mp.mpf(own) / (a + mp.mpf(own)) for own in b], pp.lomax_mixture(p, a, b)
    assert law.sf(7) == close(sum(share * (nu / a * 7 + 1) ** (-1 / nu) for share, nu in zip(p, nus, strict=True)))
    assert law.pdf(7) == close(sum(share * pp.lomax(a, own).pdf(7) for share, own in zip(p, b, strict=True)))
    assert law.mean() == close(p @ m)
    assert law.cdf(law.ppf(0.9)) == pytest.approx(0.9)

    exact = approximate = 1
    for (p_i, one), (p_j, other) in product(zip(p, nus, strict=True), repeat=2):
        low, high = sorted([one, other])
        weight = a / (p @ m) * p_i * p_j / (low + high - low * high)
        exact -= weight * low * mp.hyp2f1(1 / low, 1, 1 / low + 1 / high, 1 - low / high)
        approximate -= weight * (low + high) / 2
    assert pp.overall_gini(p, a, b) == close(exact)
    assert pp.overall_gini(p, a, b, approximate=True) == close(approximate)
    overlap = sum(integrate.quad(lambda x: law.sf(x) ** 2, *part)[0] for part in [(0, a), (a, np.inf)])
    assert pp.overall_gini(p, a, b) == pytest.approx(1 - overlap / (p @ m))


@pytest.mark.parametrize(("rho", "gini", "beyond_4"), [(0, 0.5, math.exp(-1)), (1, 1, 0)])
def test_limits_of_the_law(rho, gini, beyond_4):
    model = ncg.PricePareto(2, 4, rho)
    assert model.gini(100, method="paper") == pytest.approx(gini)
    assert pp.overall_gini([1], 4 - 4 * rho, 4 * rho, approximate=True) == pytest.approx(gini)
    assert [model.degree_distribution(100, c, "paper").sf(4) for c in (None, 0)] == pytest.approx([beyond_4] * 2)


@pytest.mark.parametrize(("m", "alpha"), [(10, 12), (2, 4.5), (40, 200), (5, 1e12)])
@pytest.mark.parametrize("k", [0, 1, 30, 2000])
def test_vigor_dormancy_equations(m, alpha, k):
    gamma, k_c = 1 + (m + mp.mpf(alpha)) / (m + 1), 25
    c, ratio = alpha - gamma + 1, mp.mpf(m) / (m + 1)
    assert vd.exponent(m, alpha) == close(gamma)
    assert vd.stationary_survival(k, m, alpha) == close(mp.rf(alpha - 2 * gamma + 2, k) / mp.rf(c, k))
    assert vd.power_law_survival(k, m, alpha) == close((c / (c + k)) ** (gamma - 1))
    assert vd.power_law_density(k, m, alpha) == close((gamma - 1) * c ** (gamma - 1) * (c + k) ** -gamma)
    assert vd.exponential_total_density(k + m, m) == close(-mp.log(ratio) * ratio**k)
    tail = ((alpha - 2 * gamma + 2) / c) ** k_c * ((c + k_c) / (c + k)) ** (gamma - 1)
    assert vd.crossover_survival(k, m, alpha, k_c) == close(ratio**k if k < k_c else tail)
    assert vd.crossover_density(k, m, alpha, k_c) == close(
        -mp.log(ratio) * ratio**k if k < k_c else tail * (gamma - 1) / (c + k)
    )


def test_vigor_dormancy_equation_7_solves_equation_3_and_tends_to_equation_11():
    k = np.arange(50)
    A, deactivation = vd.stationary_survival(np.arange(51), 10, 12), (vd.exponent(10, 12) - 1) / (12 + k)
    assert np.diff(A) == pytest.approx(-2 * deactivation * A[:-1] - (1 - 2 * deactivation) * np.diff(A), rel=1e-9)
    # With equation 10's gamma, the limit of equation 7 is (1 - 1 / m) ** k: equation 11 only for large m.
    assert vd.stationary_survival(k, 10, math.inf) == pytest.approx(0.9**k)
    assert vd.power_law_survival(k, 10, math.inf) == pytest.approx(np.exp(-k / 10))
    law = ncg.VigorDormancy(10, 11, math.inf).degree_distribution(100, method="paper")
    assert law.sf(k - 1) == pytest.approx(vd.exponential_survival(k, 10))


def test_method_paper_calls_the_formulas():
    model = ncg.PricePareto([0.25, 0.75], [4, 8], [0.5, 0.25])
    assert model.expected_degree_sequence(400, 0, method="paper") == pytest.approx(pp.degree(range(1, 101), 100, 5, 2))
    assert model.gini(400, 1, "paper") == pp.community_gini(300, 2 / 7)
    for order in ("arrival", "rank"):
        sequence = model.expected_degree_sequence(400, None, order, "paper")
        assert (len(sequence), sequence.sum()) == (400, pytest.approx(7 * 99 + 7 * 299))
    law = ncg.VigorDormancy(10, 11, 12).degree_distribution(100, method="paper")
    assert law.sf(9) == close(vd.power_law_survival(9, 10, 12))
    ranks = ncg.vigor_dormancy_expected_degree_sequence(100, 10, 11, 12, order="rank", method="paper")
    assert law.sf(ranks) == pytest.approx((np.arange(len(ranks)) + 0.5) / 100)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: ncg.VigorDormancy(2, 3, 4).expected_degree_sequence(9, method="paper"), "no sequence by arrival"),
        (lambda: ncg.VigorDormancy(2, 3, 0.5).gini(9, method="paper"), "alpha must be above 1"),
        (lambda: ncg.VigorDormancy(2, 3, 4, 2).gini(9, method="paper"), "one field"),
        (lambda: vd.stationary_survival(3, 2, 3), "negative"),
        (lambda: ncg.PricePareto(1, 3, 0.5, q=0.9).gini(9, method="paper"), "q < 1"),
    ],
)
def test_what_the_papers_do_not_cover_is_refused(ask, message):
    with pytest.raises(ncg.ParameterError, match=message):
        ask()

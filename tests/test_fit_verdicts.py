import numpy as np
import pytest
from scipy import stats

from nx_citation_gen import PricePareto, TopicSpace, VigorDormancy
from nx_citation_gen.model.fitting.quality import Quality, Summary
from nx_citation_gen.model.fitting.result import Fit


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def dated(g):
    return g.unchecked_copy(node_data={"time": np.arange(len(g)) * 40 // len(g)})


def assert_nine_in_ten(verdicts):
    good = sum(verdict.startswith("A good fit") for verdict in verdicts)
    assert stats.binomtest(good, len(verdicts), 0.9, alternative="less").pvalue > 0.02, verdicts


@pytest.mark.parametrize(
    ("model", "N", "trials"),
    [
        (PricePareto(4, 3, 0.9, 0.1), 1000, 10),
        (PricePareto(100, 4, 0.5, 0.4, q=0.95), 2000, 6),
        (VigorDormancy(5, 20, 10), 1000, 10),
        (TopicSpace(4, 4, 0.3), 400, 3),
        slow(PricePareto(20, 8, 0.8, 0.6, out_variance=40), 4000, 20),
        slow(PricePareto(2, 5, 0.85, q=0.98), 2000, 20),
        slow(VigorDormancy(10, 20, 0.5), 2000, 20),
        slow(TopicSpace(20, 5, 0.3, out_variance=9), 2000, 6),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_models_own_graphs_are_fitted_well(model, N, trials):
    assert_nine_in_ten([type(model).fit(dated(model.sample(N, 100 + seed))).verdict for seed in range(trials)])


def test_hubs_in_many_small_communities_are_put_down_to_chance():
    graphs = [Summary.of(TopicSpace([30] * 100, 3, 0.3).sample(3000, seed), 100) for seed in range(60)]
    assert_nine_in_ten([Quality(graphs[run], graphs[run + 1 : run + 11]).verdict([]) for run in range(50)])


TRUTH = PricePareto([2000, 2000, 2000], 6, 0.5, 0.2, q=0.995, labels=("art", "law", "physics"))


def judged(remarks=(), **changes):
    return Fit(TRUTH.with_parameters(**changes), "guess", dated(TRUTH.sample(6000, 100)), (), remarks)


@pytest.mark.parametrize(
    ("changes", "missed"),
    [
        ({"m": 6.18}, "the number of edges (37,080 against 36,000)"),
        ({"mu": 0.215}, "the mixing (0.215 against 0.2)"),
        ({"q": 0.9965}, "the age of references ("),
        ({"rho": [0.5, 0.5, 0.1]}, "the inequality of citations in 1 of 3 communities"),
    ],
    ids=str,
)
def test_a_verdict_calls_each_kind_of_miss(changes, missed):
    assert missed in judged(**changes).verdict.split("but miss")[1]


def test_a_verdict_lets_pass_what_is_within_the_tolerances():
    assert judged(m=6.06, mu=0.205, q=0.9953).verdict == (
        "A good fit: replicas match the number of edges, the mixing, the age of references, "
        "the in-degree distribution and the inequality of citations in every community."
    )


def test_a_flag_marks_only_a_miss_and_gives_its_size():
    fit = judged(("rho on a bound", "", "rho on a bound"), rho=[0.5, 0.5, 0], m=[6, 5.4, 6])
    row = fit.table()[2]
    too_equal = f"replicas too equal by {row['gini'] - row['replica_gini']:.2f} (rho on a bound)"
    assert fit.flags == ("", "replicas have 10% too few references", too_equal)
    assert "Note: rho on a bound, in 'art', 'physics'." in str(fit)

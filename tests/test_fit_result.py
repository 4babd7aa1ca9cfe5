from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_citation_gen as ncg
from nx_citation_gen import PricePareto, VigorDormancy
from nx_citation_gen.model.fitting.result import Fit, Statistic
from nx_citation_gen.sampling.sizes import sizes_in_proportion


@pytest.fixture(scope="module")
def fit():
    g = PricePareto([500, 1500], 4, 0.5, mu=0.2, labels=("art", "law")).sample(2000, 1)
    return PricePareto.fit(replace(g, notes=("Labels read from here.",)))


def test_replicas_and_saved_models_keep_the_names(fit, tmp_path):
    fit.model.save(tmp_path / "model.json")
    assert ncg.load_model(tmp_path / "model.json").labels == fit.replica(1).labels == ("art", "law")
    assert fit.notes == ("Labels read from here.",)


def test_a_replica_of_another_size_keeps_proportions(fit):
    assert np.bincount(fit.replica(1, N=400).community).tolist() == [100, 300]
    with pytest.raises(ncg.ParameterError, match="too few"):
        fit.replica(1, N=1)
    chain = VigorDormancy.fit(VigorDormancy(5, 200, 10).sample(2000, 1))
    assert chain.replica(1, N=20_000).number_of_edges() == 10 * chain.graph.number_of_edges()


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=20), st.integers(0, 5000))
def test_scaled_sizes_sum_to_n_and_leave_no_community_empty(sizes, more):
    scaled = sizes_in_proportion(np.array(sizes), len(sizes) + more)
    assert (scaled.sum(), scaled.min() >= 1) == (len(sizes) + more, True)
    assert sizes_in_proportion(np.array(sizes), 3 * sum(sizes)).tolist() == [3 * size for size in sizes]


def test_a_searched_fit_prints_its_statistics_and_has_counted_intervals_only(fit):
    statistics = (Statistic("transitivity", 0.2, 0.1, 0.02), Statistic("depth", 5, 5.1, 0.5))
    searched = Fit(fit.model, "search", fit.graph, (), statistics=statistics)
    assert searched.verdict.endswith("1 of the 2 other fitted statistics, but miss the transitivity (0.1 against 0.2).")
    assert str(searched).endswith(searched.verdict)
    assert "transitivity  0.200    0.100      0.020  off" in str(searched)
    assert searched._repr_html_().count("<table>") == 2
    assert searched.intervals().keys() == {"p", "m", "mu", "out_variance"}


def test_replicas_that_miss_are_flagged(fit):
    wrong = Fit(fit.model.with_parameters(rho=[0.05, 0.8]), "guess", fit.graph, ())
    assert [flag.split(" by ")[0] for flag in wrong.flags] == ["replicas too equal", "replicas too unequal"]
    assert "the inequality of citations in 2 of 2 communities" in wrong.verdict.split(" miss ")[1]
    assert fit.flags == ("", "")
    assert fit.verdict.startswith("A good fit")

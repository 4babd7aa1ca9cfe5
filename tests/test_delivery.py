"""With the mixing set, every seed gives 95% of the edges, or every seed is refused."""

import re

import networkx as nx
import numpy as np
import pytest

import nx_citation_gen as ncg

MODELS = [lambda *given, **more: ncg.PricePareto(*given[:2], 0.5, *given[2:], **more), ncg.TopicSpace]


def assert_delivers(model, N, seeds=20):
    for seed in range(seeds):
        g = model.sample(N, seed)
        assert g.number_of_edges() >= 0.95 * int(model.each("m")[g.community].sum())


def advised(model, N):
    """None if the request is served; otherwise the model with the `m` that the refusal names."""
    try:
        model.sample(N, 0)
    except ncg.ParameterError as error:
        message = str(error)
    else:
        return None
    for seed in range(1, 4):
        with pytest.raises(ncg.ParameterError, match=re.escape(message)):
            model.sample(N, seed)
    kind, number = re.search(r"m (=|times) (\S+) would fit|$", message).groups()
    if kind is None:
        return model.with_parameters(m=0, out_variance=None)
    return model.with_parameters(m=float(number) if kind == "=" else model.each("m") * float(number))


@pytest.mark.parametrize("make", MODELS)
def test_a_community_that_is_hardly_there_cannot_take_the_leaving_references(make):
    smaller = advised(make([0.999, 0.001], 10, 0.3), 1000)
    assert 0 < smaller.m < 999 / 300  # one node, cited by all of the others
    assert_delivers(smaller, 1000, 100)


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("mu", [0.1, 0.3, 0.5, 0.6, 0.7, 0.9])
def test_a_sweep_over_mixing_keeps_the_density_or_is_told_what_fits(make, mu):
    model, most = make(100, 10, mu), 4.5 / (1 - mu)  # ten members have 45 pairs
    smaller = advised(model, 1000)
    assert (smaller is None) == (most >= 10)
    assert smaller is None or 0.9 * most <= smaller.m <= most / 0.95
    assert_delivers(smaller or model, 1000)


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("settings", [40, pytest.param(1500, marks=pytest.mark.slow)])
def test_random_requests_are_served_or_refused_for_every_seed(make, settings):
    source, refused = np.random.default_rng(settings), 0
    for _ in range(settings):
        count, N = int(source.choice([2, 3, 10, 40])), int(source.choice([5, 20, 100, 600]))
        m = source.uniform(0.2, 12, count) if source.random() < 0.3 else source.uniform(0.2, 12)
        options = {"out_variance": source.choice([None, 2, 60, 3000])}
        if source.random() < 0.4:
            options["flows"] = (source.random((count, count)) < 0.3) + np.roll(np.eye(count), 1, 1)
        if make is not ncg.TopicSpace:
            options |= {
                "max_degree": source.choice([None, None, 13, 30]),
                "densification": source.choice([1, 1, 0.3, 2]),
            }
        model = make(source.dirichlet(np.full(count, source.choice([0.5, 20]))), m, source.random(), **options)
        smaller = advised(model, N)
        refused += smaller is not None
        assert_delivers(smaller or model, N)
    assert 0 < refused < settings


def test_every_interface_refuses():
    model = ncg.TopicSpace(100, 10, 0.1)
    for call in (
        lambda: nx.topic_space_graph(1000, 100, 10, 0.1),
        lambda: model.expected_degree_sequence(1000),
        lambda: model.expected_mixing(1000),
        lambda: ncg.sweep(model, 1000, {"mu": [0.9, 0.1]}),
    ):
        with pytest.raises(ncg.ParameterError, match=r"m = [45]\.\d would fit"):
            call()


def test_a_continued_graph_counts_its_initial_nodes_as_room():
    model = ncg.PricePareto(10, 10, 0.5, 0.1)
    with pytest.raises(ncg.ParameterError, match="would fit"):
        model.sample(120)
    initial = model.with_parameters(p=[11] * 10, m=1).sample(110, 1)
    assert model.sample(120, 1, initial_graph=initial).number_of_edges() >= 110 + 95


def test_the_papers_processes_keep_their_start_up_shortfall():
    assert nx.price_pareto_graph(10, 5, 0.5).number_of_edges() == 35

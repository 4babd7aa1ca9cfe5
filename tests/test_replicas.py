"""Replicas keep the mean degree and the mixing at any size."""

import itertools
import pickle

import networkx as nx
import numpy as np
import pytest
from checks import assert_simple_and_acyclic, checksum_of

import nx_citation_gen as ncg


@pytest.fixture(scope="module")
def crumbled():
    """A few large communities, and hundreds of tiny ones that cite each other."""
    g = ncg.PricePareto([500, 300] + [3] * 200, [6, 6] + [2] * 200, 0.5, [0.2, 0.2] + [0.6] * 200).sample(1400, 1)
    return ncg.PricePareto.fit(g)


def assert_like(replica, real):
    """Within 2% and 0.01, or in a tiny graph to the nearest edge."""
    edges = real.number_of_edges() * len(replica) / len(real)
    assert abs(replica.number_of_edges() - edges) <= max(0.02 * edges, 0.5)
    assert abs(ncg.mixing(replica) - ncg.mixing(real)) <= max(0.01, 0.5 / replica.number_of_edges())


@pytest.mark.parametrize("N", [12, 20, 50, 150, 500, 1400, 5000])
def test_many_tiny_communities_cost_no_edges(crumbled, N):
    fitted, sizes = crumbled.model, np.bincount(crumbled.graph.community)
    lengths = [5, 3, 3, 3, 2, 2, 1, 1, 1]
    space = ncg.TopicSpace(fitted.p, fitted.m, fitted.mu, flows=fitted.flows, lengths=lengths, fitted_nodes=1400)
    for seed in range(5):
        for replica in crumbled.replica(seed, N=N), space.sample(N, seed):
            assert len(replica) == N
            assert_simple_and_acyclic(replica)
            assert_like(replica, crumbled.graph)
            assert N < 1400 or len(set(replica.community)) == len(sizes)


def test_the_saved_model_makes_the_same_replicas(crumbled):
    model = pickle.loads(pickle.dumps(ncg.Model.from_json(crumbled.model.to_json())))
    assert model == crumbled.model
    for N in 50, 1400:
        assert checksum_of(model.sample(N, 1)) == checksum_of(crumbled.replica(1, N=N))
    assert ncg.sweep(model, 50, {"rho": [0.3]}, 1)["mixing"][0] == pytest.approx(ncg.mixing(crumbled.graph), abs=0.01)
    with pytest.raises(ncg.ParameterError, match="no room"):
        ncg.PricePareto(**model.parameters).sample(50)


@pytest.mark.parametrize("N", [50, 1400])
def test_the_theory_of_a_fitted_model_is_that_of_its_replicas(crumbled, N):
    model, replica = crumbled.model, crumbled.model.sample(N, 1)
    edges = np.mean([model.sample(N, seed).number_of_edges() for seed in range(20)])
    # Theory stops at a standard error of 0.3% of the total, and one replica is within 0.5% of its aim.
    assert model.expected_degree_sequence(N).sum() == pytest.approx(edges, rel=0.005)
    assert model.expected_mixing(N) == pytest.approx(ncg.mixing(crumbled.graph), abs=0.01)
    assert len(model.expected_degree_sequence(N, community=0)) == np.count_nonzero(replica.community == 0)
    assert ncg.expected_degree_sequence(replica).sum() == pytest.approx(replica.number_of_edges())


def test_a_small_replica_keeps_the_share_of_its_nodes_that_are_in_tiny_communities(crumbled):
    assert np.mean(crumbled.replica(1, N=300).community > 1) == pytest.approx(600 / 1400, abs=0.02)


def test_too_few_nodes_for_the_mean_degree_are_refused(crumbled):
    with pytest.raises(ncg.ParameterError, match="too few"):
        crumbled.replica(N=8)


@pytest.mark.parametrize("community", [None, [0, 0, 1, 1]])
@pytest.mark.parametrize("model", [ncg.TopicSpace, ncg.PricePareto])
def test_a_nearly_complete_graph_has_replicas_of_its_own_size_and_larger(model, community):
    fit = model.fit(nx.DiGraph([*itertools.permutations(range(4), 2)][1:]), community)
    for N, seed in itertools.product([4, 5, 6, 40], range(5)):
        replica, room = fit.replica(seed, N=N), N * (N - 1) // (2 if fit.model.acyclic else 1)
        assert ncg.CitationGraph(indptr=replica.indptr, indices=replica.indices, community=replica.community).simple
        assert min(round(11 / 4 * N), room) - 2 * (N < 40) <= replica.number_of_edges() <= round(11 / 4 * N)


@pytest.mark.parametrize("N", [100, 500, None])
def test_citeseer_with_leidens_labels(data, N):
    fit = ncg.PricePareto.fit(ncg.read_graph(data / "citeseer" / "citeseer.cites"), "leiden")
    assert_like(fit.replica(1, N=N), fit.graph)


@pytest.mark.parametrize("N", [60, 200, 9000])
def test_vigor_dormancy(N):
    fit = ncg.VigorDormancy.fit(ncg.VigorDormancy(10, 30, 15).sample(3000, 1))
    assert_like(fit.replica(1, N=N), fit.graph)

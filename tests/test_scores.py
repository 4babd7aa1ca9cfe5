"""The scores, against other libraries, against their definitions, and in every form of input."""

import math
import random
import tracemalloc
from collections import Counter
from itertools import combinations, permutations

import igraph
import networkx as nx
import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import nx_citation_gen as ncg
from nx_citation_gen.truth import omega

OF_PARTITIONS, OF_COVERS = ["ami", "nmi", "ari", "rmi"], ["onmi", "f1", "omega"]
SCIKIT_LEARN = {
    "ami": metrics.adjusted_mutual_info_score,
    "nmi": metrics.normalized_mutual_info_score,
    "ari": metrics.adjusted_rand_score,
    "omega": metrics.adjusted_rand_score,
}


def noisy_partitions(N, clusters):
    source = np.random.default_rng(N)
    one = (clusters * source.random(N) ** 3).astype(int)
    for noise in (0.1, 0.6, 1):
        yield one, np.where(source.random(N) < noise, source.integers(2 * clusters, size=N), one)


def noisy_covers(N, count, memberships, noise):
    """The labels of each node, true and found. A node has any of these numbers of `memberships`."""
    source = random.Random(N + count)
    true = {node: source.sample(range(count), source.choice(memberships)) for node in range(N)}
    found = {node: source.sample(range(count + 3), source.choice(memberships)) for node in range(N)}
    return true, {node: found[node] if source.random() < noise else true[node] for node in range(N)}


def as_sets(labels):
    return [{node for node in labels if label in labels[node]} for label in set().union(*labels.values())]


def omega_by_definition(true, found):
    pairs = [[len({*side[u]} & {*side[v]}) for side in (true, found)] for u, v in combinations(true, 2)]
    observed = np.mean([one == other for one, other in pairs])
    one, other = map(Counter, zip(*pairs, strict=True))
    chance = sum(one[shared] * other[shared] for shared in one) / len(pairs) ** 2
    return 1 if observed == 1 else (observed - chance) / (1 - chance)


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize(("N", "clusters"), [(7, 3), (300, 2), (2000, 400), (30_000, 4)])
def test_partitions_agree_with_scikit_learn(N, clusters):
    for one, other in noisy_partitions(N, clusters):
        expected = {name: peer(one, other) for name, peer in SCIKIT_LEARN.items()}
        assert ncg.score(one, other, only=SCIKIT_LEARN) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("N", "clusters"), [(20, 3), (300, 2), (2000, 100), (30_000, 4)])
def test_rmi_agrees_with_its_authors(N, clusters):
    peer = pytest.importorskip("clustering_mi").normalized_mutual_information
    for true, found in noisy_partitions(N, clusters):
        # The peer finds the logarithm of the concentration to 1e-5, and the score's slope in that is below 1.
        assert ncg.score(true, found)["rmi"] == pytest.approx(peer(found, true), abs=1e-5)
        assert ncg.score(found, true)["rmi"] == pytest.approx(peer(true, found), abs=1e-5)


@pytest.mark.parametrize("noise", [0.1, 1])
@pytest.mark.parametrize(("count", "memberships"), [(3, [1, 2]), (5, [0, 4]), (40, [0, 1, 1, 3]), (200, [1])])
def test_onmi_and_f1_agree_with_networkit(count, memberships, noise):
    networkit = pytest.importorskip("networkit", "11.3")  # in 11.0 this measure raises an AttributeError
    true, found = noisy_covers(400, count, memberships, noise)
    graph, covers = networkit.Graph(400), [networkit.Cover(400), networkit.Cover(400)]
    for cover, sets in zip(covers, map(as_sets, (true, found)), strict=True):
        cover.setUpperBound(len(sets))
        for label, members in enumerate(sets):
            for node in members:
                cover.addToSubset(label, node)
    f1 = [networkit.community.CoverF1Similarity(graph, *pair).run() for pair in permutations(covers)]
    expected = {
        "onmi": 1 - networkit.community.OverlappingNMIDistance().getDissimilarity(graph, *covers),
        "f1": np.mean([direction.getUnweightedAverage() for direction in f1]),
    }
    assert ncg.score(true, found, only=expected) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("count", "memberships"), [(4, [1, 2]), (30, [1, 1, 6])])
def test_omega_agrees_with_clusim(count, memberships):
    sim, clustering = pytest.importorskip("clusim.sim"), pytest.importorskip("clusim.clustering")
    sides = noisy_covers(150, count, memberships, 0.3)
    expected = sim.omega_index(*(clustering.Clustering(elm2clu_dict=side) for side in sides))
    assert ncg.score(*sides)["omega"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("cost", [0, 1, 1e9], ids=["by subsets", "both ways", "by meeting"])
@given(st.lists(st.tuples(*[st.frozensets(st.integers(10, 14)).map(tuple)] * 2), max_size=14))
def test_omega_follows_its_definition_whichever_way_it_counts(cost, labels):
    true, found = (dict(enumerate(side)) for side in zip(((10,), ()), ((10, 11), (12,)), *labels, strict=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(omega, "MEETINGS_A_SUBSET", cost)
        patch.setattr(omega, "BATCH", 7)
        assert ncg.score(true, found, only="omega")["omega"] == pytest.approx(omega_by_definition(true, found))


def test_omega_with_nodes_in_very_many_communities():
    true, found = noisy_covers(60, 100, [0, 1, 2, 90], 0.4)
    assert ncg.score(true, found)["omega"] == pytest.approx(omega_by_definition(true, found))


def test_memory_does_not_grow_with_the_square_of_a_community():
    true, found = noisy_covers(10_000, 2000, [2], 0.5)
    found = {node: [*labels, "all"] for node, labels in found.items()}
    ncg.score([{0, 1}, {1}], [{0}])  # loads the libraries
    tracemalloc.start()
    ncg.score(true, found)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000**2 / 2  # not even a byte for each pair


def test_a_cover_worked_by_hand():
    # Node 4 is an outlier. Of ten pairs the truth has 01, 02, 12 and 23 together, and the other side 01 and 23.
    scores = ncg.score({0: "a", 1: "a", 2: ("a", "b"), 3: "b", 4: ()}, [{0, 1}, {2, 3}])
    chance = (4 * 2 + 6 * 8) / 100
    assert scores["omega"] == pytest.approx((0.8 - chance) / (1 - chance))
    assert scores["f1"] == pytest.approx((0.8 + 1) / 2)
    # All four communities have the entropy of 2 in 5. One pair is equal, and the other splits the nodes 2, 1, 2.
    entropy, joint = (-sum(n / 5 * math.log(n / 5) for n in sizes) for sizes in ([2, 3], [2, 1, 2]))
    assert scores["onmi"] == pytest.approx((entropy + 2 * entropy - joint) / (2 * entropy))
    assert np.isnan([scores[name] for name in OF_PARTITIONS]).all()


@pytest.mark.parametrize("name", ["ami", "ari"])
def test_adjusted_scores_average_zero_over_all_shuffles(name):
    shuffles = set(permutations([0, 0, 0, 1, 1, 2]))
    scores = [ncg.score([0, 0, 0, 0, 1, 1], other, only=name)[name] for other in shuffles]
    assert np.mean(scores) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("labels", [["a"], [0] * 5, list(range(5)), [0, 0, 1, 1, 2], [0, 0, -1]])
def test_equal_partitions_score_one(labels):
    assert ncg.score(labels, labels) == pytest.approx(dict.fromkeys(OF_PARTITIONS + OF_COVERS, 1))


def test_results_that_say_nothing_score_zero():
    together, apart, halves = [0] * 6, list(range(6)), [0, 0, 0, 1, 1, 1]
    for true, found in [(together, apart), (apart, together), (halves, together), (together, halves)]:
        scores = ncg.score(true, found, only=[*OF_PARTITIONS, "onmi", "omega"])
        assert scores == pytest.approx(dict.fromkeys(scores, 0), abs=1e-12)
    for nothing in ([], [set()], {}):
        assert ncg.score(halves, nothing, only=OF_COVERS) == dict.fromkeys(OF_COVERS, 0)
        assert ncg.score(halves, nothing, only=OF_PARTITIONS) == ncg.score(halves, apart, only=OF_PARTITIONS)


def test_outliers_unplaced_and_unlabelled_nodes():
    true, found = [0, 0, 0, 1, 1, 1, 1, -1, -1], [{0, 1, 7}, {2, 3, 4}]
    scores, without = ncg.score(true, found), ncg.score(true[:7], [0, 0, 1, 1, 1, 2, 3])
    assert [scores[name] for name in OF_PARTITIONS] == pytest.approx([without[name] for name in OF_PARTITIONS])
    assert scores["f1"] == pytest.approx((2 / 3 + 4 / 7) / 2)  # the outlier counts against its community
    assert ncg.score([*true[:7], None, None], found) == pytest.approx(ncg.score(true[:7], [{0, 1}, {2, 3, 4}]))
    assert ncg.score([0, 0, 1, 1], [-1, -1, 1, 1])["ari"] == 1  # signs, not outliers


def forms_of(labels):
    G = nx.DiGraph()
    G.add_nodes_from((node, {"community": label}) for node, label in labels.items())
    sets = ncg.partition(G)
    graph = igraph.Graph(len(G), vertex_attrs={"name": list(G), "community": list(labels.values())})
    backwards = dict(reversed(labels.items()))
    clustering = igraph.VertexClustering(graph, list(labels.values()))
    members = {node: part for part in sets for node in part}
    collections = [sets, [set(), *map(sorted, sets)], set(map(frozenset, sets)), clustering]
    return [G, graph, ncg.as_lfr(G), labels, backwards, pandas.Series(backwards), members, *collections]


def test_every_form_gives_the_same_scores():
    true, found = next(noisy_partitions(60, 4))
    expected = pytest.approx(ncg.score(true, found))
    trues, founds = (
        forms_of({f"n{node}": label for node, label in enumerate(side.tolist())}) for side in (true, found)
    )
    for one, other in [*((one, founds[4]) for one in trues), *((one, other) for one in trues[::7] for other in founds)]:
        assert ncg.score(one, other) == expected
    assert ncg.score(trues[0], found) == ncg.score(true, founds[0]) == expected
    assert ncg.score(true, dict(reversed(list(enumerate(found))))) == expected
    assert ncg.score(trues[0], iter(founds[7])) == expected


def test_a_clustering_of_a_converted_graph_has_its_nodes():
    G = nx.Graph([(3, 0), (1, 2)])
    nx.set_node_attributes(G, {3: "a", 0: "a", 1: "b", 2: "b"}, "community")
    assert ncg.score(G, igraph.Graph.from_networkx(G).connected_components())["ari"] == 1


def test_levels():
    G = nx.empty_graph(8)
    for name, size in [("community", 2), ("community_1", 4)]:
        nx.set_node_attributes(G, {node: node // size for node in G}, name)
    halves = [set(range(4)), set(range(4, 8))]
    assert ncg.score(G, halves)["ami"] < ncg.score(G, halves, level=1)["ami"] == ncg.score(G, G, level=1)["ami"] == 1
    for truth, level in [(G, 2), (G, -1), (G, 0.0), (halves, 1)]:
        with pytest.raises(ncg.ParameterError, match="level must be"):
            ncg.score(truth, halves, level=level)


@pytest.mark.parametrize(
    ("truth", "found", "cause"),
    [
        ({0: "a", 1: "b"}, [{0}, {1, 2}], "found has 1 nodes that truth lacks, such as 2"),
        ([0, 1], {"0": 0}, "that truth lacks"),
        ([{1}, {2}], [0, 1], "truth has 1 nodes that found lacks"),
        ([{0}, {1}], [{"0"}, {"1"}], "no node in common"),
        ([0, 1], [0, 1, 1], "labels in order"),
        ([], [], "no node in any community"),
        ([set()], [{0}], "no node in any community"),
        ([None, None], [0, 1], "no node in any community"),
        (nx.path_graph(2), [0, 1], "graph truth has a 'community'"),
        ([0, 1], nx.path_graph(2), "graph found has a 'community'"),
        ([0, 1], [0, {1}], "found must be"),
        ([0, 1], "ab", "found must be"),
        ([0, 1], None, "found must be"),
        (np.eye(2), [0, 1], "truth must be"),
        ([0, 1], [[{0}, {1}]], "set or list of nodes"),
        ([{0, 1}], [[{0}, {1}]], "set or list of nodes"),
    ],
)
def test_unclear_input_is_refused(truth, found, cause):
    with pytest.raises(ncg.ParameterError, match=cause):
        ncg.score(truth, found)

"""The command that stands in for the original LFR programs."""

import re
from collections import Counter
from pathlib import Path

import click
import networkx as nx
import numpy as np
import pytest

import nx_citation_gen as ncg
from nx_citation_gen.cli.main import cli

COMMON = "-N 1000 -k 15 -maxk 50 -minc 20 -maxc 50 --seed 1"


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(flags):
    cli(["lfr", *flags.split()], standalone_mode=False)


def labels_in(name):
    text = Path(name).read_bytes().decode()
    assert re.fullmatch(r"(\d+\t(\d+ )+\n)+", text)
    rows = [list(map(int, line.split())) for line in text.splitlines()]
    assert [row[0] for row in rows] == list(range(1, len(rows) + 1))
    assert all(row[1:] == sorted(set(row[1:])) and row[1] > 0 for row in rows)
    return {row[0]: set(row[1:]) for row in rows}


def edges_in(name="network.dat"):
    text = Path(name).read_bytes().decode()
    assert re.fullmatch(r"(?:\d+\t\d+(?:\t[-+.e\d]+)?\n)+", text)
    edges = {(int(u), int(v)): float(*weight or [1]) for u, v, *weight in map(str.split, text.splitlines())}
    assert (list(edges), len(edges)) == (sorted(edges), text.count("\n"))
    return edges


def mixing(edges, labels):
    return np.average([labels[u].isdisjoint(labels[v]) for u, v in edges], weights=list(edges.values()))


def test_the_files_hold_the_functions_graph_in_the_original_form():
    run(f"{COMMON} -mut 0.3 -muw 0.2 -on 100 -om 3")
    G = nx.lfr_citation_graph(1000, 2, 1, 0.3, 15, None, 50, 20, 50, seed=1, overlap=0.1, memberships=3, mu_weight=0.2)
    assert edges_in() == {(u + 1, v + 1): weight for u, v, weight in G.to_directed().edges(data="weight")}
    assert labels_in("community.dat") == {v + 1: {c + 1 for c in own} for v, own in G.nodes(data="communities")}


def test_directed_edges_are_listed_once_and_k_is_the_mean_in_degree():
    run(f"{COMMON} -muw 0.2 --directed out/graph")
    edges, labels = edges_in("out/graph/network.dat"), labels_in("out/graph/community.dat")
    assert (len(edges), all(u > v for u, v in edges)) == (15_000, True)
    assert max(Counter(v for _, v in edges).values()) <= 50
    assert mixing(dict.fromkeys(edges, 1), labels) == pytest.approx(0.2, abs=0.005)  # -mut follows -muw


@pytest.mark.parametrize(
    "flags",
    [
        "-N 10000 -k 20 -maxk 50 -mu2 0.3 -minc 20 -maxc 50 -minC 100 -maxC 1000 -mu1 0.1",
        "-N 5000 -k 20 -maxk 100 -mu1 0.3 -minc 10 -maxc 100 -minC 200 -maxC 1000 -mu2 0.1",
        "-N 2000 -k 20 -maxk 50 -mu1 0.1 -mu2 0.2 -minc 10 -maxc 50 -minC 100 -maxC 300 -on 600 -om 3",
        "-N 512 -k 16 -maxk 16 -mu1 0.2 -mu2 0.2 -minc 32 -maxc 32 -minC 128 -maxC 128",
    ],
)
def test_two_levels_keep_their_bounds_and_mixings(flags):
    run(f"{COMMON} -mu 0.3")
    run(f"{flags} --seed 1")
    assert not Path("community.dat").exists()  # it belonged to the network that was replaced
    words, edges = flags.split(), edges_in()
    given = dict(zip(words[::2], map(float, words[1::2]), strict=True))
    for level, letter, mu in ("first", "c", given["-mu1"] + given["-mu2"]), ("second", "C", given["-mu1"]):
        labels = labels_in(f"community_{level}_level.dat")
        sizes = Counter(label for own in labels.values() for label in own).values()
        assert given[f"-min{letter}"] <= min(sizes) <= max(sizes) <= given[f"-max{letter}"]
        assert mixing(edges, labels) == pytest.approx(mu, abs=0.005)


def test_a_node_that_is_in_a_group_several_times_counts_once_towards_its_bounds():
    flags = "-N 1000 -k 8 -maxk 16 -mu1 0.1 -mu2 0.1 -minc 5 -maxc 50 -minC 20 -maxC 26 -on 10 -om 8 -t2 3"
    for seed in range(20):
        run(f"{flags} --seed {seed}")
        sizes = Counter(label for own in labels_in("community_second_level.dat").values() for label in own).values()
        assert 20 <= min(sizes) <= max(sizes) <= 26


def test_the_last_value_counts_in_files_and_on_the_line():
    Path("flags.dat").write_text("-N 500\r\n-k 10 -maxk  30\n-mu 0.3\n-on 0\n-om 0")
    run("-N 300 -f flags.dat -mu 0.1")
    labels = labels_in("community.dat")
    assert (len(labels), mixing(edges_in(), labels)) == (500, pytest.approx(0.1, abs=0.005))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "need -mu"),
        ("-mu 0.3 -C 0.5", "-C is not supported"),
        ("-mu 0.3 -sup", "-sup is not supported"),
        ("-f loop.dat", "without end"),
        ("-mu 0.3 -muu 0.3", "-muu"),
        ("-mu 0.3 -on 10", "need -om"),
        ("-mu 0.3 -beta 2", "need -muw"),
        ("-mu 0.3 -mut 0.2", "both set the mixing"),
        ("-mu 1.3", "-mu must"),
        ("-mu 0.3 -on 2000 -om 2", "-on must"),
        ("-mu1 0.1 -mu2 0.2", "need -minC and -maxC"),
        ("-mu1 0.6 -mu2 0.6 -minC 100 -maxC 300", r"-mu1 \+ -mu2 must"),
        ("-mu1 0.1 -mu2 0.2 -minC 600 -maxC 700", "no groups of 600 to 700"),
        ("-mu 0.3 -k 30 --directed", "twice -k"),
    ],
)
def test_bad_flags_are_refused_by_name_and_nothing_is_written(flags, message):
    Path("loop.dat").write_text("-f loop.dat")
    with pytest.raises((click.UsageError, ncg.ParameterError), match=message):
        run(f"{COMMON} {flags} out")
    assert not Path("out").exists()

"""A model from outside the package gets everything; what a model hands out cannot be spoilt."""

import io
import os
import pickle
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas
import pytest
from toy import Toy

import nx_citation_gen as ncg
from nx_citation_gen.basics import memory, progress, threads
from nx_citation_gen.model.base import remembered_prediction
from nx_citation_gen.price_pareto.growth import layout


@dataclass(frozen=True)
class Unregistered(Toy):
    pass


def test_a_toy_model_is_sampled_predicted_saved_and_swept(tmp_path):
    model = Toy(2, 3, labels=["x", "y"])
    G = model.graph(50, 1)
    assert (G.number_of_edges(), {label for _, label in G.nodes(data="community")}) == (49, {"x", "y"})
    exact = [sum(1 / min(later, 3) for later in range(node + 1, min(node + 4, 12))) for node in range(12)]
    assert model.expected_degree_sequence(12) == pytest.approx(exact, abs=0.1)
    assert ncg.expected_degree_sequence(G).sum() == pytest.approx(49)
    assert model.expected_mixing(500) == pytest.approx(0.5, abs=0.005)
    model.save(tmp_path / "toy.json")
    model.sample(50, 1).write(tmp_path / "toy.npz")
    assert ncg.load_model(tmp_path / "toy.json") == ncg.read_graph(tmp_path / "toy.npz").model == model
    assert pickle.loads(pickle.dumps(model)).labels == ("x", "y")
    assert ncg.sweep(model, 100, {"memory": [1, 9]}, 1)["mean_degree"].tolist() == [1.98, 1.98]
    for ask in (model.expected_mixing, lambda: model.gini(9, method="paper"), lambda: model.graph(60, initial_graph=G)):
        with pytest.raises(ncg.ParameterError, match="Toy "):
            ask()


def test_a_toy_model_runs_from_the_command_line(python, tmp_path):
    shutil.copy(Path(__file__).with_name("toy.py"), tmp_path)
    command = "-m", "nx_citation_gen"
    assert python(*command, "generate", "toy:Toy", "-N", 3, "--set", "memory=1", "--seed", 1).stdout == "1\t0\n2\t1\n"
    table = python(*command, "sweep", "toy:Toy", "-N", 50, "-p", 2, "--grid", "memory=2,4", "--seeds", 1).stdout
    assert pandas.read_csv(io.StringIO(table))["memory"].tolist() == [2, 4]


def test_an_unregistered_model_loses_nothing_silently(tmp_path):
    with pytest.raises(ncg.ParameterError, match="register_model"):
        Unregistered().save(tmp_path / "model.json")
    Unregistered().sample(20, 1).write(tmp_path / "g.npz")
    with pytest.warns(UserWarning, match="Unregistered"):
        assert ncg.read_graph(tmp_path / "g.npz").number_of_edges() == 19
    with pytest.raises(ncg.ParameterError, match="is taken"):
        ncg.register_model(type("PricePareto", (Toy,), {}))


def test_the_arrays_of_a_model_that_does_not_vouch_for_them_are_checked(monkeypatch):
    monkeypatch.setattr(Toy, "grow", lambda *_: ncg.Edges([0, 0, 1], [7]))
    with pytest.raises(ncg.ParameterError, match="indices must be"):
        Toy().sample(2)


def test_the_import_paths_in_the_manual_work(python):
    code = """
from nx_citation_gen.model.base import Model
from nx_citation_gen.price_pareto.paper import degree
from nx_citation_gen.vigor_dormancy.paper import exponent
print(Model.from_json('{"format": 1, "model": "PricePareto", "parameters": {"p": 1, "m": 2, "rho": 0}}').m)
"""
    assert python("-c", code).stdout == "2.0\n"


@pytest.mark.parametrize("mu", [None, 0.2])
def test_a_models_arrays_are_read_only(mu):
    model = ncg.PricePareto([30, 70], 3, 0.5, mu)
    for array in (*model.citation_rates, model.leaving_share, model.each("m"), *vars(model.communities).values()):
        assert not isinstance(array, np.ndarray) or not array.flags.writeable


@pytest.mark.parametrize(
    "text",
    ["[" * 100_000, '{"format": 1, "model": "Toy", "parameters": {"p": ' + "[" * 900 + "]" * 900 + "}}"],
    ids=len,
)
def test_deeply_nested_json_is_refused(text):
    with pytest.raises(ncg.ParameterError):
        ncg.Model.from_json(text)


@pytest.mark.parametrize("method", ["finite", "paper"])
def test_a_degree_distribution_can_be_frozen(method):
    law = ncg.PricePareto(2, 4, [0.2, 0.4]).degree_distribution(3000, method=method)
    assert law.freeze(loc=2).sf(7) == law().sf(5) == law.sf(5) > 0


def test_growth_that_runs_out_of_room_twice_raises(monkeypatch):
    make_pools = layout.make_pools
    monkeypatch.setattr(layout, "make_pools", lambda sizes, room, spare: make_pools(sizes, room * 0, 0))
    with pytest.raises(RuntimeError, match="room"):
        ncg.PricePareto(2, 4, 0.5).sample(100, 1)


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": "5000"}),
        ("0::/", {"memory.max": "9000", "memory.current": "7000", "memory.stat": "shmem 9\ninactive_file 3000"}),
        (
            "4:memory:/",
            {
                "memory/memory.limit_in_bytes": "9000",
                "memory/memory.usage_in_bytes": "7000",
                "memory/memory.stat": "inactive_file 5\ntotal_inactive_file 2000\ntotal_active_file 1000",
            },
        ),
        ("0::/slurm/job/step", {"slurm/job/step/memory.max": "max", "slurm/job/memory.max": "5000"}),
        (
            "5:cpu:/a\n4:memory:/job",
            {"memory/job/memory.limit_in_bytes": "5000", "memory/memory.limit_in_bytes": "9000"},
        ),
        ("4:memory:/docker/abc", {"memory/memory.limit_in_bytes": "5000"}),
    ],
)
def test_the_memory_guard_sees_every_kind_of_cgroup(tmp_path, membership, files):
    for name, text in ({"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{n}": t for n, t in files.items()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert min(memory.free_in_cgroups(tmp_path)) == 5000


def test_simulated_theory_is_the_same_on_any_number_of_cores(monkeypatch):
    answers = []
    for count in (1, 3):
        monkeypatch.setattr(threads, "cores", lambda count=count: count)
        remembered_prediction.cache_clear()
        model = ncg.PricePareto(2, 8, 0.5, q=0.99)
        answers.append([*model.expected_degree_sequence(4000), model.gini(4000, 1), model.expected_mixing(4000)])
    assert answers[0] == answers[1]


@pytest.mark.parametrize("notebook", [False, True])
def test_simulated_theory_shows_progress_in_a_notebook_and_not_in_a_pipe(monkeypatch, capsys, notebook):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.delitem(progress.sys.modules, "ipykernel", raising=False)
    if notebook:
        monkeypatch.setitem(progress.sys.modules, "ipykernel", os)
    Toy(2).expected_mixing(50)
    assert ("Simulating" in capsys.readouterr().err) == notebook


def test_a_model_shows_its_users_only_what_they_call():
    shown = {"sample", "graph", "expected_degree_sequence", "degree_distribution", "gini", "expected_mixing"}
    shown |= {"save", "to_json", "from_json", "with_parameters", "parameters", "labels"}
    assert {name for name in dir(ncg.Model) if name[0] != "_"} == shown
    assert {"m", "fit"} <= set(dir(ncg.VigorDormancy(2, 3, 4)))
    assert "grow" not in dir(ncg.VigorDormancy(2, 3, 4))

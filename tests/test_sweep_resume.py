import errno
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import filelock
import networkx as nx
import numpy as np
import pandas
import pytest
from test_sweep import MODEL, assert_same_scores

import nx_citation_gen as ncg
from nx_citation_gen.sweeps import earlier
from nx_citation_gen.sweeps.fingerprint import fingerprint, given_parameters

STORED = Path(__file__).with_name("sweep_0.1.0.csv")
louvain = nx.community.louvain_communities


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sweep.csv"


def test_an_interrupted_sweep_keeps_its_rows_and_resumes(tmp_path):
    calls, path = tmp_path / "calls", tmp_path / "sweep.csv"

    def detector(G, seed):
        with open(calls, "a") as file:
            file.write(".")
        if calls.read_text() == "...":
            raise KeyboardInterrupt
        return nx.community.louvain_communities(G, seed=seed)

    run = partial(ncg.sweep, {"=model": MODEL}, 100, {"mu": np.array([0.2, 0.6])}, 2, detector)
    with pytest.raises(KeyboardInterrupt):
        run(output=path)
    assert pandas.read_csv(path)["generator"].tolist() == ["'=model"] * 2
    path.write_text(path.read_text() + "'=model,100,0.6,0,detector,0.12")  # as a crash would leave it
    resumed = run(output=path)
    assert (len(calls.read_text()), len(pandas.read_csv(path))) == (6, 4)  # one call was a replay
    assert_same_scores(resumed, run())


def test_another_sweeps_file_is_left_alone(tmp_path):
    path = tmp_path / "sweep.csv"
    ncg.sweep(MODEL, 100, seeds=1, output=path)
    before = path.read_bytes()
    with pytest.raises(ncg.ParameterError, match="other parameters"):
        ncg.sweep(ncg.PricePareto(4, 7, 0.5), 100, seeds=1, output=path)
    with pytest.raises(ncg.ParameterError, match="columns"):
        ncg.sweep(MODEL, 100, {"mu": [0.1]}, seeds=1, output=path)
    assert path.read_bytes() == before


def tuned(resolution):
    return lambda G: louvain(G, resolution=resolution)


@pytest.mark.parametrize(
    ("part", "first", "second"),
    [
        ("generators", MODEL.with_parameters(mu=0.1).graph, MODEL.with_parameters(mu=0.5).graph),
        ("detectors", partial(louvain, resolution=1), partial(louvain, resolution=20)),
        ("detectors", tuned(1), tuned(20)),
        ("detectors", "leiden", "louvain"),
        ("detectors", louvain, ncg.Detector(louvain, directed=True)),
        ("baselines", "sbm", partial(ncg.matched_sbm, directed=False)),
    ],
)
def test_rows_are_reused_only_for_the_same_setup(path, part, first, second):
    def run(value, seeds):
        return ncg.sweep(**{"generators": MODEL, part: {"x": value}}, N=60, seeds=seeds, output=path)

    table, before = run(first, [0]), path.read_bytes()
    pandas.testing.assert_frame_equal(table, run(first, [0]))
    for seeds in ([0], [1]):
        with pytest.raises(ncg.ParameterError, match="'x' with other parameters"):
            run(second, seeds)
    assert path.read_bytes() == before


def test_what_cannot_be_compared_is_not_reused(path):
    lock = threading.Lock()
    run = partial(ncg.sweep, lambda seed: lock and MODEL.sample(50, seed), seeds=1, output=path)
    with pytest.warns(UserWarning, match="cannot be resumed"):
        assert run()["error"].isna().all()
    with pytest.raises(ncg.ParameterError, match="cannot be compared"):
        run()


SCRIPT = """
import dataclasses, functools, logging, os, sys
from random import shuffle
import igraph, networkx as nx, numba, numpy as np, nx_citation_gen as ncg, helper
LEVEL, NAMES, WEIGHTS, GRAPH = 1, {"a", "b", "c"}, np.array([0.5, 2]), nx.path_graph(4)
log = logging.getLogger("mine")

@functools.lru_cache
def cached(x): return x + 2

@numba.njit
def compiled(x): return x + 3

@nx.utils.py_random_state(0)
def decorated(seed): return 4

@dataclasses.dataclass
class Base:
    size: int = 5
    @property
    def more(self): return 6

class Callable(Base):
    def __call__(self, G): return self.more

def recursive(n): return n and recursive(n - 7)
def outer(bound): return lambda: bound
closed, instance, model = outer(8), Callable(9), ncg.PricePareto(2, 3, 0.25).graph

def detect(G, default=10, *, keyword=11):
    from late import value
    print(shuffle, igraph.Graph, np.add, log, file=sys.stderr)
    if G in {"x", "y", "z"}: return os.environ.get("SWEEP_LEVEL")
    data = [LEVEL for _ in NAMES], WEIGHTS, GRAPH
    return data, cached, compiled, decorated, instance, recursive, closed, model, helper.used()
"""
EDITS = [(f"{start}{old}", f"{start}{old}1") for start, old in [("GRAPH = ", 1), ("[0.", 5), ("path_graph(", 4)]]
EDITS += [(old, old + "1") for old in ["+ 2", "+ 3", "return 4", "return 6", "- 7", "outer(8", "Callable(9", "=10"]]
EDITS += [("=11", "=12"), ("0.25", "0.5"), ('"c"', '"d"'), ("np.add", "np.subtract"), ("n and", "n or")]
PRINT = """
from nx_citation_gen.sweeps.fingerprint import fingerprint
print(fingerprint(detect))
"""


def test_fingerprints_follow_behaviour_not_processes_or_lines(python, tmp_path):
    def printed(script, helper="def used(): return 1", late="value = 1", **environment):
        for name, text in [("script", script), ("helper", helper), ("late", late)]:
            (tmp_path / f"{name}.py").write_text(text)
        return python("-B", "script.py", **environment).stdout.split()

    edited = "".join(SCRIPT.replace(*edit) + PRINT for edit in EDITS)
    others = "import late; late.value = 2\n" + PRINT + "helper.used = lambda: 2\n" + PRINT
    marks = printed(SCRIPT + PRINT + others + "os.environ['SWEEP_LEVEL'] = '2'" + PRINT + edited, PYTHONHASHSEED="1")
    assert len(set(marks) - {"None"}) == len(EDITS) + 4
    moved = SCRIPT.replace("\n", "\n\n# moved\n") + "cached(1), decorated(1), GRAPH.degree, shuffle([1, 2]), model(9)"
    assert printed(moved + PRINT, "unused = 3\ndef used(): return 1", PYTHONHASHSEED="2") == marks[:1]


def test_code_that_can_reach_anything_has_no_fingerprint():
    assert fingerprint(lambda G: eval("G")) is None
    assert fingerprint(lambda G: globals()["louvain"](G)) is None
    assert fingerprint(louvain) not in (None, fingerprint(nx.community.asyn_lpa_communities))


@pytest.mark.parametrize(
    "save",
    [
        lambda table, path: table.to_csv(path),
        lambda table, path: table.astype({"N": float, "seed": float, "communities": float}).to_csv(path, index=False),
        lambda table, path: table.assign(note="a, b").to_csv(path, index=False, lineterminator="\r\n"),
        lambda table, path: table.drop(columns="score_seconds").to_csv(path, index=False, encoding="utf-8-sig"),
        lambda table, path: path.write_text(table.to_csv(index=False).replace("\n", "\n\n").strip()),
    ],
)
def test_a_file_resumes_after_rows_were_deleted_with_pandas(path, save):
    run = partial(ncg.sweep, MODEL, 80, {"mu": [0, 0.1 + 0.2]}, 2, output=path)
    table = run()
    save(pandas.read_csv(path).drop(1).assign(seconds=7), path)
    kept = pandas.read_csv(path)
    resumed = run()
    assert (resumed["seconds"] == 7).tolist() == [True, False, True, True]
    pandas.testing.assert_series_equal(table["ami"], resumed["ami"])
    saved = pandas.read_csv(path)
    assert len(saved) == 4
    pandas.testing.assert_frame_equal(saved[kept.columns][:3], kept, check_dtype=False)


@pytest.mark.parametrize(("release", "more"), [("d7617f3", {}), ("48aa920", {"baselines": ["sbm"]})])
def test_an_earlier_releases_sweep_opens_whole_and_is_never_mixed_with_new_rows(path, release, more):
    shutil.copy(original := STORED.parent / "stored" / release / "sweep.csv", path)
    stored, model = pandas.read_csv(path).drop(columns=["error", "setup"]), ncg.PricePareto(3, 5, 0.5)
    run = partial(ncg.sweep, generators=model, N=200, grid={"mu": [0.1, 0.3]}, seeds=2, output=path, **more)
    table = run().sort_values(["mu", "generator", "seed"], ignore_index=True)
    pandas.testing.assert_frame_equal(table[stored.columns], stored, check_dtype=False)
    assert table["onmi"].isna().all()
    others = [{"generators": model.with_parameters(**change)} for change in ({"m": 6}, {"max_degree": 30})]
    for other in [*others, {"detectors": {"leiden": louvain}}]:
        with pytest.raises(ncg.ParameterError, match="other parameters"):
            run(**other)
    more_seeds = [{"seeds": 3}] * (release == "d7617f3")  # whose seeds gave other graphs of this model
    for further in [*more_seeds, {"detectors": "louvain"}, {"grid": {"mu": [0.5]}}]:
        with pytest.raises(ncg.ParameterError, match=r"other graphs.*another output file"):
            run(**further)
    assert path.read_bytes() == original.read_bytes()


def test_every_built_in_of_the_second_release_is_recognised(path, monkeypatch):
    monkeypatch.setattr(
        earlier, "_releases", {x.split()[0]: [x] for x in ["igraph 1", "networkx 3", "networkit 11"]}.get
    )
    shutil.copy(original := STORED.with_name("sweep_0.2.0.csv"), path)
    stored = pandas.read_csv(path).drop(columns=["error", "setup"])
    models = [ncg.PricePareto(3, 5, 0.5, mu=0.2), ncg.VigorDormancy(5, 10, 7, p=3, mu=0.2), ncg.TopicSpace(3, 5, 0.2)]
    table = ncg.sweep(models, 90, None, 1, stored["detector"].unique(), baselines="sbm", output=path)
    pandas.testing.assert_frame_equal(table[stored.columns], stored, check_dtype=False)
    assert path.read_bytes() == original.read_bytes()


@pytest.mark.parametrize("mu", [0, 0.6])
def test_an_earlier_releases_rows_of_a_users_code_count_only_if_a_replay_tells(path, mu):
    def planted(seed):
        return nx.planted_partition_graph(3, 20, 0.6 * (1 - mu), 0.3 * mu, seed)

    ncg.sweep(planted, seeds=1, output=path)
    old = pandas.read_csv(path).drop(columns=["rmi", "onmi", "f1", "omega", "disconnected"])
    old.assign(setup=f"{'a' * 12}-{'b' * 12}-0.2.0", seconds=7).to_csv(path, index=False)
    if mu:
        assert (ncg.sweep(planted, seeds=2, output=path)["seconds"] == 7).tolist() == [True, False]
        assert pandas.read_csv(path)["f1"].isna().tolist() == [True, False]
    else:
        with pytest.raises(ncg.ParameterError, match="a replay cannot tell"):
            ncg.sweep(planted, seeds=2, output=path)


def test_a_later_release_adds_to_a_file_only_if_its_rows_come_out_the_same(path, monkeypatch):
    run = partial(ncg.sweep, MODEL, 100, {"mu": [0.5]}, output=path)
    run(seeds=1)
    monkeypatch.setattr(ncg, "__version__", "9.0.0")
    assert len(run(seeds=2)) == 2
    changed = pandas.read_csv(path)[:1].assign(mixing=0.4)
    changed.to_csv(path, index=False)
    assert run(seeds=1)["mixing"][0] == 0.4
    with pytest.raises(ncg.ParameterError, match=r"mixing was 0\.4 and is now 0\.5"):
        run(seeds=2)
    pandas.concat([changed, changed.assign(seed=1, error="TimeoutError")]).to_csv(path, index=False)
    with pytest.warns(UserWarning, match="not tried again"):
        assert run(seeds=2)["error"][1] == "TimeoutError"


@pytest.mark.parametrize("part", ["generator", "detector"])
def test_a_replay_notices_what_no_fingerprint_can(path, tmp_path, part):
    def setting(name):
        return int((tmp_path / name).read_text())

    def generator(seed):
        return nx.planted_partition_graph(2, setting("generator"), 1, 0)  # every score stays 1

    def detector(G):
        return nx.connected_components(G) if setting("detector") == 5 else [set(G)]

    for name in ("generator", "detector"):
        (tmp_path / name).write_text("5")
    ncg.sweep(generator, None, None, 1, detector, output=path)
    before = path.read_bytes()
    (tmp_path / part).write_text("6")
    for seeds in (1, 2):
        with pytest.raises(ncg.ParameterError, match="comes out differently"):
            ncg.sweep(generator, None, None, seeds, detector, output=path)
    assert path.read_bytes() == before


def test_a_detector_that_never_repeats_itself_resumes_by_its_fingerprint(path):
    run = partial(ncg.sweep, MODEL, 200, detectors=lambda G: np.random.default_rng().integers(9, size=200), output=path)
    assert run(seeds=1)["ami"][0] == run(seeds=2)["ami"][0]


def test_a_detector_that_only_failed_can_be_mended_under_its_name(path):
    for detector in (lambda G: 1 / 0, louvain):
        ncg.sweep(MODEL, 50, None, 2, {"mine": detector}, output=path)
    assert pandas.read_csv(path)["error"].isna().tolist() == [True, True]


def test_a_file_system_without_locks_still_admits_one_sweep_at_a_time(path, monkeypatch):
    def fails(*_, **__):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(filelock.FileLock, "_acquire", fails)
    with filelock.SoftFileLock(path.with_name(".sweep.csv.in-use")), pytest.raises(ncg.ParameterError, match="in-use"):
        ncg.sweep(MODEL, 50, seeds=1, output=path)
    ncg.sweep(MODEL, 50, seeds=1, output=path)
    assert list(path.parent.iterdir()) == [path]


def test_a_model_counts_by_the_parameters_that_it_was_given():
    flows = [{"flows": [[0, 1, 1], [1, 0, weight], [1, 1, 0]]} for weight in (1, 2)]
    changes = [{}, {"p": [1, 2, 3]}, {"m": 6}, {"q": 0.9}, {"max_degree": 30}, *flows]
    marks = {fingerprint(ncg.PricePareto(3, 5, 0.5, mu=0.2).with_parameters(**change)) for change in changes}
    assert len(marks - {None}) == len(changes)
    assert given_parameters(ncg.PricePareto(3, 5, 0.5)).keys() == {"p", "m", "rho"}


def test_one_sweep_at_a_time_and_a_killed_one_blocks_nothing(path):
    code = "import sys, nx_citation_gen as ncg; ncg.sweep(ncg.PricePareto(2, 2, .5), 20, None, 1,"
    code += "lambda G: (print('started', flush=True), sum(iter(int, 1))), output=sys.argv[1])"
    with subprocess.Popen([sys.executable, "-c", code, path], stderr=subprocess.PIPE) as other:
        try:
            assert other.stderr.readline().strip() == b"started"
            with pytest.raises(ncg.ParameterError, match="another sweep is writing"):
                ncg.sweep(MODEL, 50, seeds=1, output=path)
        finally:
            other.kill()
    ncg.sweep(MODEL, 50, seeds=1, output=path)
    assert list(path.parent.iterdir()) == [path]

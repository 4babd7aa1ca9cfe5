import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas
import pytest
from test_sweep import MODEL, assert_same_scores

import nx_citation_gen as ncg
from nx_citation_gen.measures.detectors import DETECTORS
from nx_citation_gen.sweeps import libraries
from nx_citation_gen.sweeps.fingerprint import fingerprint, given_parameters

STORED = Path(__file__).with_name("sweep_0.1.0.csv")
louvain = nx.community.louvain_communities


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sweep.csv"


def test_an_interrupted_sweep_keeps_its_rows_and_resumes(tmp_path):
    calls, path = [], tmp_path / "sweep.csv"

    def detector(G, seed):
        calls.append(seed)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return nx.community.louvain_communities(G, seed=seed)

    run = partial(ncg.sweep, {"=model": MODEL}, 100, {"mu": np.array([0.2, 0.6])}, 2, detector)
    with pytest.raises(KeyboardInterrupt):
        run(output=path)
    assert pandas.read_csv(path)["generator"].tolist() == ["'=model"] * 2
    path.write_text(path.read_text() + "'=model,100,0.6,0,detector,0.12")  # as a crash would leave it
    resumed = run(output=path)
    assert (len(calls), len(pandas.read_csv(path))) == (5, 4)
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


def test_a_file_of_the_first_release_opens_and_resumes(path):
    shutil.copy(STORED, path)
    stored = pandas.read_csv(path)
    assert ncg.plot_sweep(stored).lines[0].get_ydata() == pytest.approx(stored.groupby("mu")["ami"].mean())
    run = partial(ncg.sweep, N=200, grid={"mu": [0.1, 0.3]}, output=path)
    model = ncg.PricePareto(3, 5, 0.5)
    assert run(model, seeds=2)["seconds"].to_numpy() == pytest.approx(stored["seconds"])
    others = [{"generators": model.with_parameters(**change)} for change in ({"m": 6}, {"max_degree": 30})]
    for other in [*others, {"generators": model, "detectors": {"leiden": louvain}}]:
        with pytest.raises(ncg.ParameterError, match="other parameters"):
            run(**other)
    assert path.read_bytes() == STORED.read_bytes()
    with pytest.warns(UserWarning, match="4 rows .* version 0.1"):
        table = run(model, seeds=3)
    with pytest.warns(UserWarning, match="4 rows .* version 0.1"):
        pandas.testing.assert_frame_equal(table, run(model, seeds=3))
    assert path.read_text().startswith(STORED.read_text())
    assert len(pandas.read_csv(path)) == 6


def sweep_of_built_ins(path, seeds):
    models = [ncg.PricePareto(3, 5, 0.5, mu=0.2), ncg.VigorDormancy(5, 10, 7, p=3, mu=0.2), ncg.TopicSpace(3, 5, 0.2)]
    return ncg.sweep(models, 90, None, seeds, list(DETECTORS), baselines="sbm", output=path)


def test_a_later_release_opens_a_file_of_this_one_and_says_when_it_mixes_rows(path, monkeypatch):
    release, pinned = libraries._release, {"igraph": "igraph 1", "networkx": "networkx 3", "networkit": "networkit 11"}
    monkeypatch.setattr(libraries, "_release", lambda package: pinned.get(package) or release(package))
    monkeypatch.setattr(ncg, "__version__", "9.0.0")
    shutil.copy(original := STORED.with_name("sweep_0.2.0.csv"), path)
    stored = pandas.read_csv(path).drop(columns="setup")
    pandas.testing.assert_frame_equal(sweep_of_built_ins(path, 1).iloc[:, :-1], stored.iloc[:, :-1], check_dtype=False)
    assert path.read_bytes() == original.read_bytes()
    for _ in range(2):
        with pytest.warns(UserWarning, match="36 rows .* version 0.2.0"):
            sweep_of_built_ins(path, 2)
    assert pandas.read_csv(path)["setup"].str[-5:].tolist() == ["0.2.0"] * 36 + ["9.0.0"] * 36


def test_a_model_counts_by_the_parameters_that_it_was_given():
    flows = [{"flows": [[0, 1, 1], [1, 0, weight], [1, 1, 0]]} for weight in (1, 2)]
    changes = [{}, {"p": [1, 2, 3]}, {"m": 6}, {"q": 0.9}, {"max_degree": 30}, *flows]
    marks = {fingerprint(ncg.PricePareto(3, 5, 0.5, mu=0.2).with_parameters(**change)) for change in changes}
    assert len(marks - {None}) == len(changes)
    assert given_parameters(ncg.PricePareto(3, 5, 0.5)).keys() == {"p", "m", "rho"}


def test_one_sweep_at_a_time_and_a_killed_one_blocks_nothing(path):
    code = "import sys, nx_citation_gen as ncg; ncg.sweep(ncg.PricePareto(2, 2, .5), 20, None, 1,"
    code += "lambda G: input('started\\n'), output=sys.argv[1])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], **pipes) as other:
        try:
            assert other.stdout.readline().strip() == b"started"
            with pytest.raises(ncg.ParameterError, match="another sweep is writing"):
                ncg.sweep(MODEL, 50, seeds=1, output=path)
        finally:
            other.kill()
    ncg.sweep(MODEL, 50, seeds=1, output=path)
    assert list(path.parent.iterdir()) == [path]

"""Calling built kernels, noticing a stale or damaged library, and building one."""

import ctypes
import importlib
import pickle
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from interpreter import interpreted

import nx_citation_gen as ncg
from nx_citation_gen.basics.arrays import read_only
from nx_citation_gen.graph.counts import _count
from nx_citation_gen.measures.adjacency import Adjacency, _transpose
from nx_citation_gen.native import build, kernel, library
from nx_citation_gen.native.platforms import PLATFORMS, this_platform

ITEMS = np.array([0, 2, 2, 1], np.int32)
UNALIGNED = np.frombuffer(b"\0" + ITEMS.tobytes(), np.int32, offset=1)
SOURCE = """
import math
from typing import NamedTuple

import numpy as np

from nx_citation_gen.native.kernel import Kernel
from nx_citation_gen.native.primitives import below, helper
from nx_citation_gen.native.types import Floats, Floats2D

GAIN = 2


class Extra(NamedTuple):
    table: Floats2D
    on: bool


def unrelated():
    return "one"  # a comment


@helper
def scaled(x):
    return GAIN * math.log1p(x)


@Kernel
def total(values: Floats, shift: float, extra: Extra | None) -> float:
    result = shift + below(1 << 62, 10)
    for value in values:
        result += scaled(value)
    if extra is not None and extra.on:
        result += extra.table[1, 2]
    return result
"""


def counts_of(items, dtype=np.int32, stop=4):
    counts = np.zeros(3, dtype)
    _count.over(0, stop, items, counts, work=1)
    return counts.tolist()


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import a source as a new module."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def load(source):
        names.append(f"kernels_{len(names)}")
        (tmp_path / f"{names[-1]}.py").write_text(source)
        importlib.invalidate_caches()
        return importlib.import_module(names[-1])

    yield load
    for name in names:
        del sys.modules[name]


def test_arguments_of_equal_types_are_taken(either_way):
    for items in (read_only(ITEMS.copy()), pickle.loads(pickle.dumps(ITEMS)), ITEMS.view(np.memmap)):
        for dtype in (np.int32, np.int64, np.longlong):
            assert counts_of(items, dtype) == counts_of(items, dtype, np.int16(4)) == [1, 1, 2]


@pytest.mark.parametrize(
    ("items", "got"),
    [
        (ITEMS.astype(np.int64), "array of int64"),
        (ITEMS.astype(np.float32), "array of float32"),
        (ITEMS.astype(">i4"), "array of >i4"),
        (ITEMS.reshape(2, 2), "a 2-dimensional"),
        (ITEMS.repeat(2)[::2], "a strided"),
        (ITEMS[::-1], "a strided"),
        (UNALIGNED, "an unaligned"),
        (ITEMS.tolist(), r"\[0, 2"),
        (None, "None"),
    ],
)
def test_an_array_of_another_type_is_refused(items, got):
    with pytest.raises(TypeError, match=f"_count needs items to be a contiguous 1-dimensional .* int32; got .*{got}"):
        counts_of(items)


def test_other_mismatches_are_refused():
    with pytest.raises(TypeError, match=r"needs stop to be int; got 4\.0"):
        counts_of(ITEMS, stop=4.0)
    with pytest.raises(OverflowError):
        counts_of(ITEMS, stop=2**64 + 4)
    with pytest.raises(TypeError, match="takes 4 arguments; got 3"):
        _count(0, 4, ITEMS)
    with pytest.raises(TypeError, match=r"needs cited\.indptr to be"):
        _transpose(0, 0, Adjacency(ITEMS, ITEMS), np.zeros(1, np.int64), ITEMS)
    with pytest.raises(TypeError, match="needs cited to be Adjacency"):
        _transpose(0, 0, (np.zeros(1, np.int64), ITEMS), np.zeros(1, np.int64), ITEMS)


def test_a_users_unaligned_array_is_copied():
    assert ncg.CitationGraph(indptr=[0, 0, 0, 1, 4], indices=UNALIGNED, community=[0] * 4).in_degree().tolist() == [
        1,
        1,
        2,
        0,
    ]


@pytest.mark.parametrize("index", [-1, 3])
def test_the_interpreter_checks_every_index(index):
    with interpreted(), pytest.raises(IndexError):
        counts_of(np.full(4, index, np.int32))


def test_an_interrupt_stops_a_run_between_chunks(monkeypatch):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it, and NetworKit takes it over
    plain, counts = _count._built[0], np.zeros(3, np.int32)

    def interrupted(words):
        plain.run(words)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(_count, "_built", [plain._replace(run=interrupted)])
    with pytest.raises(KeyboardInterrupt):
        _count.over(0, 4, ITEMS, counts, work=2 * kernel.CHUNK_WORK)
    assert counts.sum() == 2


def test_threads_do_not_share_arguments():
    def edges(seed):
        return ncg.PricePareto(3, 5, 0.5).sample(2000, seed).indices.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(edges, range(40))) == list(map(edges, range(40)))


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ('"one"  # a comment', '"two"\n\n\n# another', False),
        ("GAIN = 2", "GAIN = 3", True),
        ("math.log1p", "math.log", True),
        ("return result", "return -result", True),
        ("table: Floats2D", "table: Floats", True),
    ],
)
def test_only_a_change_to_what_a_kernel_uses_makes_it_stale(load, old, new, stale):
    assert old in SOURCE
    assert (load(SOURCE).total.symbols != load(SOURCE.replace(old, new)).total.symbols) == stale


def test_a_kernel_that_is_not_in_the_library_names_the_command(load):
    with pytest.raises(ImportError, match=f"out of date.*`total`.*{library.COMMAND}"):
        load(SOURCE).total(np.zeros(1), 0.0, None)


def test_an_argument_without_a_type_is_refused(load):
    with pytest.raises(TypeError, match="`values` reaches a kernel"):
        load(SOURCE.replace("values: Floats", "values: np.ndarray")).total(np.zeros(1), 0.0, None)


@pytest.mark.parametrize("kept", [None, 0, 5000])
def test_a_missing_or_truncated_library_names_the_command(python, tmp_path, kept):
    name = this_platform().file_name
    if kept is not None:
        (tmp_path / name).write_bytes((library.FOLDER / name).read_bytes()[:kept])
    code = """if True:
        import pathlib, nx_citation_gen as ncg, nx_citation_gen.native.library as library
        library.FOLDER = pathlib.Path.cwd()
        ncg.PricePareto(2, 3, 0.5).sample(20)
    """
    assert python("-c", code, check=False).stderr.endswith(library.COMMAND + "\n")


def test_every_kernel_is_built_and_its_module_imports_only_what_the_build_has(python):
    code = """if True:
        import sys
        before = set(sys.modules)
        from nx_citation_gen.native import build, kernel, library
        for job in build.jobs_of(build.kernel_modules()):
            library.load(job.symbol, kernel.ctypes.CFUNCTYPE(None))
        print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """
    imported = {name for name in python("-c", code).stdout.split() if not name.startswith(("_", "cython"))}
    assert imported == {"lazy_loader", "networkx", "numpy", "nx_citation_gen"}


def test_the_package_works_from_a_folder_with_any_name(python, tmp_path):
    folder = tmp_path / "a földer"
    shutil.copytree(Path(ncg.__file__).parent, folder / "nx_citation_gen", ignore=shutil.ignore_patterns("objects"))
    code = "import nx_citation_gen as ncg; print('a f' in ncg.__file__, len(ncg.PricePareto(2, 3, 0.5).sample(20)))"
    assert python("-c", code, PYTHONPATH=str(folder)).stdout == "True 20\n"


@pytest.mark.slow
def test_a_new_kernel_is_built_once_and_runs(load, tmp_path, monkeypatch, capsys):
    module = load(SOURCE)
    for compiled in (3, 0):
        path = build.build(this_platform(), tmp_path / "built", [module.__name__])
        assert f"Compiling {compiled} of 3" in capsys.readouterr().err
    monkeypatch.setattr(library, "_library", lambda: ctypes.CDLL(str(path)))
    values, table = np.array([1.0, 2.0]), np.arange(8.0).reshape(2, 4)
    for extra, gain in [(None, 0), (module.Extra(table, True), 6), (module.Extra(table, np.False_), 0)]:
        assert module.total(values, 1, extra) == pytest.approx(6 + 2 * np.log(6) + gain)


@pytest.mark.slow
@pytest.mark.parametrize("platform", PLATFORMS)
def test_kernels_link_for_every_platform(load, tmp_path, platform):
    module = load(SOURCE)
    code = build.build(PLATFORMS[platform], tmp_path / "built", [module.__name__]).read_bytes()
    assert code.startswith({"linux": b"\x7fELF", "darwin": b"\xcf\xfa\xed\xfe", "win32": b"MZ"}[platform.split("-")[0]])
    assert all(symbol.encode() in code for symbol in ["log1p", *module.total.symbols])


@pytest.mark.slow
@pytest.mark.parametrize("line", ["assert shift > 0", "values = np.zeros(3)"])
def test_a_kernel_that_raises_or_allocates_fails_to_build(load, tmp_path, line):
    module = load(SOURCE.replace("    for value in", f"    {line}\n    for value in"))
    with pytest.raises(RuntimeError, match=r"the kernel kernels_0\.total"):
        build.build(this_platform(), tmp_path / "built", [module.__name__])

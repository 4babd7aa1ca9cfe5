import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import settings
from interpreter import interpreted

from nx_citation_gen.native import kernel

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(scope="session")
def data():
    """The folder of real networks, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        assert not os.environ.get("REQUIRE_REAL_DATA"), f"the real networks are not in {folder}"
        pytest.skip(f"the real networks are not in {folder}")
    return folder


@pytest.fixture(params=["interpreted", "built"])
def either_way(request):
    """Run the test with the kernels interpreted, which checks every index, and again with the built ones."""
    with interpreted() if request.param == "interpreted" else nullcontext():
        yield


@pytest.fixture(params=["interpreted", "built", "in small chunks"])
def any_way(request, monkeypatch):
    if request.param == "in small chunks":
        monkeypatch.setattr(kernel, "CHUNK_WORK", 50)
    with interpreted() if request.param == "interpreted" else nullcontext():
        yield


@pytest.fixture
def python(tmp_path):
    """Run a new interpreter in an empty folder, with warnings as errors."""

    def run(*arguments, check=True, **environment):
        # Any -W makes pyparsing report on the grammar of older matplotlibs.
        command = [sys.executable, "-W", "error", "-W", "ignore:::pyparsing", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done

    return run

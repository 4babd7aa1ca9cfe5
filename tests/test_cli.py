import io
import os
import subprocess
import sys

import numpy as np
import pandas
import pytest

import nx_citation_gen as ncg

GENERATE = "generate price-pareto -N 500 -p 0.4,0.6 -m 3,5 --rho 0.5"


@pytest.fixture
def command(python):
    return lambda line, **options: python("-m", "nx_citation_gen", *line.split(), **options)


def test_an_unseeded_run_reports_a_seed_that_repeats_it(command, tmp_path):
    done = command(GENERATE + " --labels nodes.csv")
    g = ncg.PricePareto([0.4, 0.6], [3, 5], 0.5).sample(500, int(done.stderr.removeprefix("seed: ")))
    assert np.array_equal(np.loadtxt(io.StringIO(done.stdout)), np.column_stack([g.sources(), g.indices]))
    assert pandas.read_csv(tmp_path / "nodes.csv")["community"].tolist() == g.community.tolist()


def test_fit_saves_a_model_that_generate_loads(command, tmp_path):
    assert command(GENERATE + " --seed 1 -o g.tsv.gz").stderr == ""
    assert "95% intervals" in command("fit g.tsv.gz -o model.json --intervals").stdout
    model = ncg.PricePareto.fit(ncg.read_graph(tmp_path / "g.tsv.gz")).model
    command("generate model.json -N 1e3 --seed 2 -o replica.npz")
    assert np.array_equal(ncg.read_graph(tmp_path / "replica.npz").indices, model.sample(1000, 2).indices)
    assert "alpha" in command("fit replica.npz --model vigor-dormancy").stdout


def test_a_file_without_labels_is_one_community_and_the_fit_says_so(command, tmp_path):
    (tmp_path / "g.tsv").write_text(command(GENERATE + " --seed 1").stdout)
    assert "has no labels, so it is one community" in command("fit g.tsv -o model.json").stdout
    assert ncg.load_model(tmp_path / "model.json").p == (1.0,)


def test_sweep_prints_csv_and_plots(command, tmp_path):
    done = command("sweep vigor-dormancy -N 300 -p 3 -m 4 --m0 5 --alpha inf --grid mu=0,0.5 --seeds 2 --plot p.png")
    assert pandas.read_csv(io.StringIO(done.stdout))["mixing"].tolist() == [0, 0, 0.5, 0.5]
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (GENERATE + " --mu 2", "mu must be between 0 and 1"),
        (GENERATE + " --mu high", "'high' is not a number"),
        (GENERATE + " --alpha 2", "has no parameter alpha"),
        (GENERATE + " -o g.xlsx", "ending"),
        (GENERATE + " -N 2e9 -m 1000", "GiB"),
        (GENERATE + " --colour", "No such option"),
        ("generate price-pareto -N 5", "needs --m and --rho"),
        ("generate absent.json -N 5", "MODEL must be"),
        ("fit absent.tsv", "no such file"),
        ("fit g.tsv -o g.tsv", ".json"),
        ("sweep price-pareto -N 50 -m 2 --rho 0.5 --grid mu", "--grid must be"),
    ],
)
def test_errors_are_one_line(command, tmp_path, line, cause):
    done = command(line, check=False)
    assert done.returncode != 0
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(python):
    code = "import sys; sys.modules['pandas'] = None; from nx_citation_gen.cli.main import main; main()"
    assert 'pip install ".[evaluate]"' in python("-c", code, "sweep", *GENERATE.split()[1:], check=False).stderr


def test_topic_space_is_generated_fitted_and_compared(command, tmp_path):
    command("generate topic-space -N 400 -p 2 -m 4 --flows 3,1;1,4 --seed 1 -o g.csv")
    g = ncg.TopicSpace(2, 4, None, flows=[[3, 1], [1, 4]]).sample(400, 1)
    assert np.array_equal(ncg.read_graph(tmp_path / "g.csv").indices, g.indices)
    assert "transitivity" in command("fit g.csv --model topic-space -o model.json --plot fit.png").stdout
    assert isinstance(ncg.load_model(tmp_path / "model.json"), ncg.TopicSpace)
    assert "topic-space" in command("compare g.csv --runs 1").stdout


@pytest.mark.parametrize("name", ["", "generate", "fit", "compare", "forecast", "sweep"])
def test_help_has_examples_and_loads_nothing_slow(python, name):
    done = python("-X", "importtime", "-m", "nx_citation_gen", *name.split(), "--help")
    assert "  nx-citation-gen " in done.stdout.partition("Example")[2]
    assert not {"numba", "scipy", "igraph", "pandas", "pyarrow"} & set(done.stderr.split())


def test_a_closed_pipe_is_quiet():
    line = [sys.executable, "-m", "nx_citation_gen", *GENERATE.split(), "-N", "200000", "--seed", "1"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"1\t0\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_labels_are_printed_whatever_the_encoding_of_the_pipe(tmp_path):
    ncg.PricePareto(2, 3, 0.5, labels=["法律", "art"]).sample(100, 1).write(tmp_path / "g.csv")
    command = [sys.executable, "-m", "nx_citation_gen", "fit", tmp_path / "g.csv", "--method", "gini"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "法律" in done.stdout.decode(), done.stderr

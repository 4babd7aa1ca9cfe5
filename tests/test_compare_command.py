"""The `compare` command."""

import pytest
from click.testing import CliRunner

import nx_citation_gen as ncg
from nx_citation_gen.cli import compare as command

G = ncg.PricePareto(3, 3, 0.5, mu=0.2).sample(300, 1)


class Unfittable:
    @classmethod
    def fit(cls, G, seed):
        raise ZeroDivisionError("it broke")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    G.write("g.tsv")
    models = {"bad": Unfittable, "price-pareto": ncg.PricePareto, "vigor": ncg.VigorDormancy, "no-fit": ncg.Model}
    monkeypatch.setattr(command, "MODELS", models)
    return lambda line: CliRunner().invoke(command.compare, line.split(), catch_exceptions=False)


def test_it_prints_the_report_of_the_models_that_can_be_fitted(run, tmp_path):
    done, g = run("g.tsv --runs 2 --seed 3 --skip ami --plot out.png"), ncg.read_graph("g.tsv")
    fits = {"price-pareto": ncg.PricePareto.fit(g, seed=3), "vigor": ncg.VigorDormancy.fit(g, seed=3)}
    assert done.stdout == f"{ncg.realism(g, fits, 2, 3, skip='ami')}\n"
    assert done.stderr == "Left out bad, which could not be fitted: it broke\n"
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_a_file_without_labels(run, tmp_path):
    (tmp_path / "bare.txt").write_text("".join(f"{u} {v}\n" for u, v in G.to_networkx().edges))
    assert "labels: modularity" not in run("bare.txt --runs 1").stdout
    assert "labels: modularity" in run("bare.txt --runs 1 --community leiden").stdout


@pytest.mark.parametrize("options", ["--runs 0", "--skip nothing", "--plot g.tsv", "--plot missing/out.png"])
def test_bad_options_are_refused_before_the_file_is_read(run, options):
    with pytest.raises((ncg.ParameterError, OSError)) as refusal:
        run(f"absent.tsv {options}")
    assert "absent" not in str(refusal.value)


def test_it_fails_if_no_model_can_be_fitted(run, monkeypatch):
    monkeypatch.setattr(command, "MODELS", {"bad": Unfittable})
    with pytest.raises(ncg.ParameterError, match="no model"):
        run("g.tsv")

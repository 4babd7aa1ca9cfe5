"""The examples in the docstrings, the README and the manual."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import networkx as nx
import pytest
from matplotlib import pyplot

import nx_citation_gen as ncg

ROOT = Path(__file__).parents[1]
MODULES = [importlib.import_module(found.name) for found in pkgutil.walk_packages(ncg.__path__, "nx_citation_gen.")]
DOCSTRINGS = [test for module in MODULES for test in doctest.DocTestFinder().find(module) if test.examples]
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if ">>>" in page.read_text("utf-8")]
COMMANDS = re.compile(r"^\$ nx-citation-gen ([^\n]*)\n(.*?)(?=^\$ |^```)", re.MULTILINE | re.DOTALL)
LENIENCY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run(test):
    failed = doctest.DocTestRunner(optionflags=LENIENCY).run(test).failed
    pyplot.close("all")
    assert failed == 0


@pytest.mark.parametrize("test", DOCSTRINGS, ids=lambda test: test.name)
def test_docstring(test):
    test.globs.update(nx=nx, ncg=ncg)
    run(test)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8").replace("\n```\n", "\n\n")
    run(doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0))


def test_commands_print_what_the_manual_shows(python):
    commands = COMMANDS.findall((ROOT / "docs" / "command_line.md").read_text("utf-8"))
    assert commands
    for arguments, shown in commands:
        printed = python("-m", "nx_citation_gen", *shlex.split(arguments)).stdout
        assert doctest.OutputChecker().check_output(shown, printed, LENIENCY), printed

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import joblib
import networkx as nx
import pytest

import nx_citation_gen as ncg


@pytest.mark.parametrize(
    "imports", ["networkx as nx", "networkx as nx, nx_citation_gen", "nx_citation_gen, networkx as nx"]
)
def test_functions_are_on_networkx_whatever_is_imported_first(python, imports):
    code = f"import {imports}; print(nx.vigor_dormancy_graph(30, 2, 3, 4).number_of_edges())"
    assert python("-c", code).stdout == "54\n"


def test_importing_networkx_loads_nothing_heavy_and_a_graph_needs_only_numpy(python):
    report = "print(sorted({'numpy', 'scipy', 'numba', 'llvmlite', 'igraph'} & {*sys.modules}))"
    code = f"import sys, networkx as nx; {report}; nx.price_pareto_graph(30_000, 10, 0.5); {report}"
    assert python("-c", code).stdout == "[]\n['numpy']\n"


def test_functions_pickle_and_run_in_workers():
    assert pickle.loads(pickle.dumps(nx.price_pareto_graph)) is ncg.price_pareto_graph
    here = nx.price_pareto_graph(50, 2, 0.5, 1)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert nx.utils.graphs_equal(here, pool.submit(nx.price_pareto_graph, 50, 2, 0.5, 1).result())
    jobs = (joblib.delayed(lambda seed: nx.price_pareto_graph(50, 2, 0.5, seed))(seed) for seed in (1, None, None))
    seeded, one, other = joblib.Parallel(2)(jobs)
    assert nx.utils.graphs_equal(here, seeded)
    assert set(one.edges) != set(other.edges)


def test_every_public_name_loads():
    assert all(callable(getattr(ncg, name)) for name in dir(ncg))
    with pytest.raises(AttributeError, match="no_such_name"):
        _ = ncg.no_such_name

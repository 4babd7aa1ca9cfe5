"""Run us and the peers side by side.

python benchmarks/run.py               every group but `install` and `billion`
python benchmarks/run.py peers options
"""

import os
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import networkit
import networkx as nx
import numpy as np
from drop_ins import drop_in_options, drop_ins
from fits import fits
from functions import commands, functions
from peers import networkit_lfr
from reading import reading
from realism import realism
from scores import scores
from timing import best_of, costs, faster, peak_bytes, process, report, script, seconds
from topic_space import topic_space, topic_space_fits

import nx_citation_gen as ncg
from nx_citation_gen import PricePareto, TopicSpace, VigorDormancy
from nx_citation_gen.model.base import remembered_prediction

THIRDS = [0.2, 0.3, 0.5]
MODELS = {"Price-Pareto": PricePareto(THIRDS, 10, [0.3, 0.6, 0.8]), "vigor-dormancy": VigorDormancy(10, 20, 12)}
BARABASI = "nx.barabasi_albert_graph({}, 10, seed=1)"
CALLS = {
    "Price-Pareto": "nx.community_price_pareto_graph({}, [0.2, 0.3, 0.5], 10, [0.3, 0.6, 0.8], seed=1)",
    "vigor-dormancy": "nx.vigor_dormancy_graph({}, 10, 20, 12, seed=1)",
}
GENERATE = ["generate", "price-pareto", "-p", "20", "-m", "10", "--rho", "0.5", "--seed", "1"]


def in_a_loop(call, graphs):
    """The calls are text so that the same ones can run as whole scripts. Only the last graph is kept."""
    return eval(f"lambda: deque(({call} for _ in range({graphs})), 1)", {"nx": nx, "deque": deque})


def peers(folder):
    for N, graphs, repeats in [(1000, 20, 15), (100_000, 1, 5)]:
        peer, *times = best_of(
            *(in_a_loop(call.format(N), graphs) for call in [BARABASI, *CALLS.values()]), repeats=repeats
        )
        for name, taken in zip(MODELS, times, strict=True):
            faster(f"{name}: DiGraph, N = {N:,} / nx.barabasi_albert_graph", taken / graphs, peer / graphs, 4)
    for title, peer, ours, target in [
        (
            "sample, N = 1,000,000 / NetworKit",
            lambda: networkit.generators.BarabasiAlbertGenerator(10, 10**6).generate(),
            lambda model: model.sample(10**6, 1),
            5,
        ),
        (
            "to_igraph, N = 100,000 / igraph Barabasi",
            lambda: igraph.Graph.Barabasi(10**5, 10, directed=True),
            lambda model: model.sample(10**5, 1).to_igraph(),
            1,
        ),
    ]:
        peer_time, *times = best_of(peer, *(partial(ours, model) for model in MODELS.values()))
        for name, taken in zip(MODELS, times, strict=True):
            faster(f"{name}: {title}", taken, peer_time, target)

    peer = networkit.generators.BarabasiAlbertGenerator(10, 10**6).generate
    for change, target in [
        ({"mu": 0.3}, 7),
        ({"p": 80_000}, 2),
        ({"p": 80_000, "m": 7, "mu": 0.3}, None),  # these communities have no room for m = 10
        ({"rho": 1}, 2),
        ({"rho": 1, "mu": 0.3}, 2),
    ]:
        sample = partial(PricePareto(20, 10, 0.5).with_parameters(**change).sample, 10**6, 1)
        ours, theirs = best_of(sample, peer)
        faster(f"sample with {change}, per edge / NetworKit", ours * 1e7 / sample().number_of_edges(), theirs, target)


def startup(folder):
    calls = [BARABASI, *CALLS.values()]
    scripts = [script(f"import networkx as nx; {call.format(1000)}", cwd=folder) for call in calls]
    peer, *times = best_of(*scripts, repeats=15)
    for name, taken in zip(MODELS, times, strict=True):
        costs(f"{name}: whole script, N = 1,000 / NetworkX's", taken, peer, 2)

    # What loading our entry point adds, measured inside `import networkx`.
    timed = """
import importlib.metadata as m, time
load, spent = m.EntryPoint.load, []
def timed(self):
    start = time.perf_counter(); loaded = load(self); spent.append(time.perf_counter() - start); return loaded
m.EntryPoint.load = timed
start = time.perf_counter(); import networkx; print(sum(spent) / (time.perf_counter() - start))
"""
    share = np.median([float(script(timed, cwd=folder)()) for _ in range(15)])
    report("Our share of `import networkx`", "", 100 * share, "%", at_most=5)
    (taken,) = best_of(process(sys.executable, "-m", "nx_citation_gen", "--help"))
    report("nx-citation-gen --help", "", taken, "s")

    # Nothing is compiled or cached when the package runs, so every run is like the first after installing.
    lfr = "(5000, 3, 1.5, 0.1, average_degree=5, min_community=20, seed=10)"
    topics = "nx.topic_space_graph(10_000, 20, 10, 0.3, seed=1)", "nx.powerlaw_cluster_graph(10_000, 10, 0.45, seed=1)"
    for name, ours, peer, target in [
        *((f"{name}, N = 100,000", call.format(10**5), BARABASI.format(10**5), 2.5) for name, call in CALLS.items()),
        ("topic space, N = 10,000", *topics, 2),
        ("LFR, N = 5,000", f"nx.lfr_citation_graph{lfr}", f"nx.LFR_benchmark_graph{lfr}", 1.3),
    ]:
        scripts = (script(f"import networkx as nx; G = {call}", cwd=folder, timeout=120) for call in (ours, peer))
        faster(f"Whole script: {name} / {peer.partition('(')[0]}", *best_of(*scripts), target)


def install(folder):
    """The README's install from source, in a fresh clone."""
    process("git", "clone", Path(__file__).parents[1], folder / "clone")()
    process(sys.executable, "-m", "venv", folder / "venv")()
    pip = process(folder / "venv/bin/pip", "install", ".[all]", cwd=folder / "clone")
    report('pip install ".[all]"', "", *best_of(pip, repeats=1), "s", at_most=100)


def options(folder):
    choices = [
        ({"mu": 0.3}, 2),
        ({"out_variance": 50}, 2),
        ({"mu": 0.7, "out_variance": 200}, 2),
        *(({"q": q}, 3) for q in (0.9999999, 0.999, 0.99, 0.9, 0.5)),
        ({"q": 0.99, "mu": 0.3, "out_variance": 50}, 3),
    ]
    plain = PricePareto(20, 10, 0.5)
    for extra, target in choices:
        times = best_of(*(partial(model.sample, 10**6, 1) for model in (PricePareto(20, 10, 0.5, **extra), plain)))
        costs(f"sample with {extra} / plain", *times, target)
    continued = partial(plain.sample, 10**6, 1, initial_graph=plain.sample(500_000, 2))
    costs("sample with half as initial_graph / plain", *best_of(continued, partial(plain.sample, 10**6, 1)), 2)
    models = VigorDormancy(10, 20, 12, 20, 0.3), MODELS["vigor-dormancy"]
    costs(
        "vigor-dormancy with 20 fields, mu = 0.3 / plain", *best_of(*(partial(m.sample, 10**6, 1) for m in models)), 2
    )


def ground_truths(folder):
    truth = {"overlap": 0.1, "outliers": 0.05, "levels": [(4, 0.1)]}
    for plain in PricePareto(20, 10, 0.5, 0.3), TopicSpace(20, 10, 0.3):
        name = type(plain).__name__
        for extra, target in [*(({key: value}, None) for key, value in truth.items()), (truth, 2)]:
            models = plain.with_parameters(**extra), plain
            times = best_of(*(partial(model.sample, 10**6, 1) for model in models), repeats=3)
            costs(f"{name} with {', '.join(extra)} / without", *times, target)
        models = plain.with_parameters(mu_weight=0.2), plain, TopicSpace(20, 10, 0.3)
        weighted, unweighted, topics = best_of(*(partial(model.sample, 10**6, 1) for model in models), repeats=3)
        costs(f"{name}: adding weights / topic space's sampling", weighted - unweighted, topics, 3)
    model = PricePareto(100_000, 5, 0.5, 0.3, **truth)
    peak = peak_bytes(f"from nx_citation_gen import PricePareto; {model}.sample(2 * 10**6, 1)")
    report("Peak memory with 100,000 communities and all three, 10^7 edges", "", peak / 1e7, "bytes/edge")


def benchmark_graphs(folder):
    model = PricePareto(20, 10, 0.5, mu=0.3)

    def as_lfr(model, N, seed):
        return ncg.as_lfr(model.graph(N, seed))

    chances = np.where(np.eye(20), 14 / 5000, 6 / 95_000).tolist()
    sbm = partial(igraph.Graph.SBM, chances, [5000] * 20)
    lfr = partial(nx.LFR_benchmark_graph, 20_000, 2.5, 1.5, 0.18, 17, None, 200, 500, 2000, seed=1)
    for name, N, ours, peer, edges, target in [
        (
            "sample / NetworKit LFRGenerator",
            10**5,
            PricePareto.sample,
            networkit_lfr,
            networkit_lfr().numberOfEdges(),
            100,
        ),
        ("sample / igraph SBM", 10**5, PricePareto.sample, sbm, sbm().ecount(), 4),
        ("as_lfr(DiGraph) / nx.LFR_benchmark_graph", 20_000, as_lfr, lfr, lfr().number_of_edges(), 2),
        ("DiGraph / nx.LFR_benchmark_graph", 20_000, PricePareto.graph, lfr, lfr().number_of_edges(), 6),
    ]:
        matched = PricePareto(**model.parameters | {"m": edges / N})
        faster(f"{name}, N = {N:,}, {edges:,} edges", *best_of(partial(ours, matched, N, 1), peer), target)


def theory(folder):
    def sequence(model, order="arrival"):
        remembered_prediction.cache_clear()
        return model.expected_degree_sequence(10**6, order=order)

    others = {"20 communities, mu, out_variance": PricePareto(20, 10, np.linspace(0.1, 0.8, 20), 0.3, 1, 50)}
    for name, model in (MODELS | others).items():
        for order in ("arrival", "rank"):
            times = best_of(partial(sequence, model, order), partial(model.sample, 10**6, 1))
            costs(f"{name}: sequence by {order} / sample", *times, 1)
    for count in (100, 1000, 10_000, 100_000):
        (taken,) = best_of(partial(sequence, PricePareto(count, 10, np.linspace(0.1, 0.8, count))), repeats=1)
        report(f"Sequence, N = 1,000,000, {count:,} unlike communities", "", taken, "s", at_most={1000: 1}.get(count))
    report(
        "Sequence, N = 1,000,000, q = 0.999",
        "",
        *best_of(partial(sequence, PricePareto(3, 10, 0.5, q=0.999)), repeats=1),
        "s",
    )


def files(folder):
    ours = process(sys.executable, "-m", "nx_citation_gen", *GENERATE, "-N", "1e6", "-o", "g.tsv", cwd=folder)
    code = "import networkx as nx; nx.write_edgelist(nx.barabasi_albert_graph(10**6, 10, 1), 'peer.tsv', data=False)"
    faster(
        "generate 10^7 edges as TSV / NetworkX script",
        *best_of(ours, repeats=3),
        *best_of(script(code, cwd=folder), repeats=1),
        10,
    )


def sweeps(folder):
    grid = {"mu": np.linspace(0.1, 0.8, 8)}
    run = partial(ncg.sweep, PricePareto(20, 10, 0.5), 10_000, grid, detectors=["leiden", "louvain"])
    run(seeds=1)
    start = time.perf_counter()
    table = run(seeds=40, output=folder / "sweep.csv")
    alone = time.perf_counter() - start
    inside = table["seconds"].sum() + table["score_seconds"].sum() + table["generator_seconds"].sum() / 2
    report("Sweep: time outside generators, detectors and scores", "", 100 * (1 - inside / alone), "%", at_most=10)
    faster("Sweep: two workers, started cold / one", *best_of(partial(run, seeds=40, n_jobs=2), repeats=1), alone, 1.7)


def scaling(folder):
    for name, model in MODELS.items():
        sizes = partial(model.sample, 10**7, 1), lambda model=model: [model.sample(10**6, 1) for _ in range(10)]
        costs(f"{name}: 10^8 edges / ten times 10^7", *best_of(*sizes, repeats=4), 1.5)
        costs(f"{name}: the same, in user time", *best_of(*sizes, repeats=4, clock=lambda: os.times().user), 1.5)
        peak = peak_bytes(f"from nx_citation_gen import {type(model).__name__}; {model}.sample(10**7, 1)")
        report(f"{name}: peak memory of the process, 10^8 edges", "", peak / 1e8, "bytes/edge", at_most=12)
        with ThreadPoolExecutor(2) as pool:
            work = partial(model.sample, 3 * 10**6), [1, 2]
            times = best_of(lambda work=work: list(pool.map(*work)), lambda work=work: list(map(*work)))
        faster(f"{name}: two threads / one", *times, 1.8)


def extremes(folder):
    """Inputs far from the usual ones, per node and edge, against the usual."""
    unequal = ncg.power_law_sizes(10**6, 2, 20, 100_000, 1)
    cases = [
        *((f"m = {m}", PricePareto(20, m, 0.5), 10**7 // m) for m in (1, 200)),
        *((f"rho = {rho}, m = {m}", PricePareto(3, m, rho), 10**7 // m) for rho, m in [(0, 10), (1, 10), (0.999, 150)]),
        *((f"{count:,} communities", PricePareto(count, 10, 0.5), 10**6) for count in (1, 1000, 100_000)),
        (f"{len(unequal):,} power-law communities, mu = 0.3", PricePareto(unequal, 10, 0.5, 0.3), 10**6),
        ("p = (0.999, 0.001), mu = 0.9, rho = 0.9", PricePareto([0.999, 0.001], 10, 0.9, 0.9), 10**6),
        ("q = 1e-9", PricePareto(20, 10, 0.5, q=1e-9), 10**6),
        ("rho = 1, q = 0.9, out_variance = 100", PricePareto(1, 10, 1, q=0.9, out_variance=100), 10**6),
        ("m above N", PricePareto(2, 10**6, 0.7), 4000),
        *((f"vigor-dormancy, m = {m}", VigorDormancy(m, m + 1, m + 2), 10**7 // m) for m in (1, 200)),
        *((f"vigor-dormancy, alpha = {alpha}", VigorDormancy(10, 20, alpha), 10**6) for alpha in (0.01, np.inf)),
        ("vigor-dormancy, 10,000 fields, mu = 0.9", VigorDormancy(10, 11, 12, 10_000, 0.9), 10**6),
    ]
    for name, model, N in [("usual: 20 communities, m = 10, rho = 0.5", PricePareto(20, 10, 0.5), 10**6), *cases]:
        (taken,) = best_of(partial(model.sample, N, 1), repeats=3)
        report(f"sample, {name}", seconds(taken), 1e9 * taken / model.sample(N, 1).number_of_edges(), "ns/edge")
    for N in (30, 100):
        conversion = partial(deque, map(ncg.CitationGraph.to_networkx, [MODELS["Price-Pareto"].sample(N)] * 10_000), 1)
        loops = [in_a_loop(call.format(N), 10_000) for call in [BARABASI, *CALLS.values()]]
        floor, peer, *times = best_of(conversion, *loops, repeats=1)
        faster(f"the conversion alone: 10,000 DiGraphs, N = {N} / NetworkX's", floor, peer, None)
        for name, taken in zip(MODELS, times, strict=True):
            faster(f"{name}: 10,000 DiGraphs, N = {N} / NetworkX's", taken, peer, 2)


def billion(folder):
    code = "from nx_citation_gen.cli.main import main; main()"
    start = time.perf_counter()
    peak = peak_bytes(code, *GENERATE, "-N", "1e8", "-o", "g.parquet", cwd=folder)
    report(
        "generate 10^9 edges as Parquet: peak memory",
        seconds(time.perf_counter() - start),
        peak / 2**30,
        "GiB",
        at_most=16,
    )


if __name__ == "__main__":
    usual = [
        peers,
        startup,
        options,
        ground_truths,
        drop_in_options,
        benchmark_graphs,
        drop_ins,
        topic_space,
        theory,
        fits,
    ]
    usual += [topic_space_fits, realism, files, reading, scores, sweeps, scaling, extremes, functions, commands]
    groups = {group.__name__: group for group in [*usual, install, billion]}
    if unknown := set(sys.argv[1:]) - set(groups):
        sys.exit(f"no group {sorted(unknown)}; choose from {list(groups)}")
    with TemporaryDirectory() as scratch:
        for group in [groups[name] for name in sys.argv[1:]] or usual:
            print(f"\n== {group.__name__}")
            group(Path(scratch))

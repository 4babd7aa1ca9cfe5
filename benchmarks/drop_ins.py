"""The drop-ins beside the functions and programs that they replace, and what the options of Price-Pareto cost.

To time the `lfr` command, set LFR_PROGRAMS to a folder with the original programs, named as in `ORIGINALS`.
"""

import os
import sys
from functools import partial
from multiprocessing import Process
from pathlib import Path

import networkx as nx
import numpy as np
from timing import best_of, costs, faster, process

import nx_citation_gen as ncg

# NetworkX refuses tau2 = 1, and gives up on many seeds of the tighter settings.
LFR = {
    "documented example": {"tau1": 3, "tau2": 1.5, "mu": 0.1, "average_degree": 5, "min_community": 20},
    "degrees 10 to 50": {"tau1": 2, "tau2": 1.1, "mu": 0.3, "min_degree": 10, "max_degree": 50}
    | {"min_community": 20, "max_community": 100},
}
ORIGINALS = {
    "lfr_unweighted_undirected": "-mu 0.3 -on 10000 -om 2",
    "lfr_unweighted_directed": "-mu 0.3",
    "lfr_weighted_undirected": "-mut 0.3 -muw 0.2",
    "lfr_weighted_directed": "-mut 0.3 -muw 0.2",
    "lfr_hierarchical": "-mu1 0.1 -mu2 0.2 -minC 200 -maxC 1000",
}


def working_seed(call, patience):
    """NetworkX's LFR can give up or never return, so seeds are tried in another process."""
    for seed in range(10, 20):
        trial = Process(target=call, kwargs={"seed": seed})
        trial.start()
        trial.join(patience)
        trial.kill()
        if trial.exitcode == 0:
            return seed
    return None


def drop_ins(folder, targets=((250, 1), (20_000, 5))):
    for N, target in targets:
        cases = [
            (f"LFR, {name}", partial(nx.lfr_citation_graph, N, **given), partial(nx.LFR_benchmark_graph, N, **given))
            for name, given in LFR.items()
        ]
        for count in 10, N // 50:
            size = N // count
            given = [size] * count, np.where(np.eye(count), 14 / size, 6 / (N - size)).tolist()
            calls = partial(nx.sbm_citation_graph, *given), partial(nx.stochastic_block_model, *given)
            cases.append((f"SBM, {count} blocks", *calls))
        for name, ours, peer in cases:
            if (seed := working_seed(peer, 1 + N / 500)) is None:
                print(f"{name}, N = {N:,}: NetworkX failed on every seed")
                continue
            times = best_of(partial(ours, seed=seed), partial(peer, seed=seed), repeats=15 if N < 1000 else 2)
            faster(f"{name}, N = {N:,} / NetworkX", *times, target)
    lfr_beside_networkit()
    lfr_command(folder)


def lfr_command(folder):
    if "LFR_PROGRAMS" not in os.environ:
        print("The lfr command is not timed, as LFR_PROGRAMS is not set")
        return
    for name, flags in ORIGINALS.items():
        words = f"-N 100000 -k 20 -maxk 50 -minc 20 -maxc 100 {flags}".split()
        options = ["--seed", 1, *["--directed"] * name.endswith("_directed"), folder / name]
        ours = best_of(process(sys.executable, "-m", "nx_citation_gen", "lfr", *words, *options), repeats=3)
        peer = best_of(process(Path(os.environ["LFR_PROGRAMS"], name).resolve(), *words, cwd=folder), repeats=1)
        faster(f"lfr, N = 100,000, whole process / {name}", *ours, *peer, 20)


def lfr_beside_networkit(N=20_000):
    """Both make a mean degree of 20, so the ratio of their times is that per edge. Ours includes the nx.Graph."""
    import networkit

    def peer():
        generator = networkit.generators.LFRGenerator(N)
        generator.generatePowerlawDegreeSequence(20, 50, -2)
        generator.generatePowerlawCommunitySizeSequence(20, 100, -1)
        generator.setMu(0.3)
        return generator.generate()

    ours = partial(nx.lfr_citation_graph, N, 2, 1, 0.3, 20, None, 50, 20, 100, seed=1)
    faster(f"LFR, N = {N:,} / NetworKit", *best_of(ours, peer), 2)


def drop_in_options(folder, N=1_000_000):
    plain = ncg.PricePareto(20, 10, 0.5, 0.3)
    for name, value in {"flows": np.ones((20, 20)), "max_degree": 100, "densification": 1.2}.items():
        models = plain.with_parameters(**{name: value}), plain
        costs(f"sample with {name}, N = {N:,} / without", *best_of(*(partial(m.sample, N, 1) for m in models)))

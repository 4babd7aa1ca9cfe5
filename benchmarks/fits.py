"""Time the Price-Pareto fit and the forecast, and score forecasts against what really happened."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import spearmanr
from timing import DATA, best_of, costs, report, script, seconds

import nx_citation_gen as ncg
from nx_citation_gen import PricePareto

# The nodes' file, its column of times, whether it has labels, the years of a cohort, and the spans to forecast.
DATED = {
    "hep_th": ("dates.tsv.gz", "date", False, 1, [(2000, 2003), (1997, 2000)]),
    "supreme_court": ("nodes.tsv.gz", "year", True, 10, [(1985, 2000), (1975, 1990)]),
}


def generated_graphs(sizes=(20_000, 1_000_000)):
    for N in sizes:
        model = PricePareto([0.2, 0.3, 0.5], 10, [0.3, 0.5, 0.7], mu=0.2)
        plain, aged = model.sample(N, 1), model.with_parameters(q=1 - 20 / N).sample(N, 1)
        dated = replace(aged, node_data={"time": np.arange(N) * 200 // N})
        jobs = [partial(PricePareto.fit, plain), partial(PricePareto.fit, dated, time=False)]
        sampling, fitting, without, with_times = best_of(
            partial(model.sample, N, 1), *jobs, partial(PricePareto.fit, dated), repeats=3
        )
        costs(f"fit of {10 * N:,} edges, over sampling", fitting, sampling, 5 if N >= 10**6 else None)
        costs(f"fit of {10 * N:,} edges with times, over one without", with_times, without, 3)
    for count in (1000, 60_000):
        sample = partial(PricePareto(count, 10, 0.5).sample, 10**6, 1)
        times = best_of(partial(PricePareto.fit, sample()), sample, repeats=2)
        costs(f"fit of 10,000,000 edges, {count:,} communities, over sampling", *times, 5)


def small_fit(data):
    code = """import sys, time, nx_citation_gen as ncg
g, start = ncg.read_graph(sys.argv[1]), time.perf_counter()
ncg.PricePareto.fit(g)
print(time.perf_counter() - start)"""
    time = min(float(script(code, data / "cora/cora.cites")()) for _ in range(5))
    report("fit of Cora, in a new process", "", time, "s", at_most=1)


def forecasts(data, timed=True):
    for name, (nodes, column, labelled, cohort, spans) in DATED.items():
        g = ncg.read_graph(data / name / "edges.tsv.gz", data / name / nodes, time_column=column)
        times, matrix = g.node_data["time"], g.to_scipy()
        year = times.astype("datetime64[Y]").astype(int) + 1970 if times.dtype.kind == "M" else times
        for start, stop in spans:
            past, future = year < start, (year >= start) & (year < stop)
            fit = PricePareto.fit(matrix[past][:, past], g.community[past] if labelled else None, time=times[past])
            ours = np.array([gain for _, gain in sorted(fit.forecast(future.sum()).items())])
            real, count, last_year = (matrix[rows][:, past].sum(axis=0) for rows in (future, past, year == start - 1))
            scores = [f"{spearmanr(guess, real)[0]:.3f}" for guess in (ours, last_year, count)]
            cohorts = np.unique(year[past] // cohort, return_inverse=True)[1]
            totals = np.array([np.bincount(cohorts, gains) for gains in (ours, real)])
            ratios = np.divide(*totals[:, totals[1] > 0])
            print(f"{name} {start}-{stop - 1}: forecast, last year, count: {scores}; cohorts {ratios.round(2)}")
            print(f"    forecast total over the real one: {ours.sum() / real.sum():.2f}")
            if timed:
                (time,) = best_of(partial(fit.forecast, future.sum()), repeats=3)
                report(f"forecast for {name}", seconds(time), time, "s", at_most=1)


def fits(folder):
    generated_graphs()
    if DATA.is_dir():
        small_fit(DATA)
        forecasts(DATA)

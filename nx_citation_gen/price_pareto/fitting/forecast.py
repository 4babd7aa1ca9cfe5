"""Forecast each node's citations from the recent past of a real graph.

Fields wax and wane, reference lists lengthen and the literature's memory changes, while a fit averages over the
whole history. So the rates are those of the newest nodes, and follow the recent trend in their out-degrees. The fit's q
and nu are first tried on those nodes.
"""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import exprel

from ...basics.parameters import Array
from ...graph.chronology import as_numbers
from ...graph.citation_graph import CitationGraph
from ...model.fitting.ages import share_arrived
from ..parameters import Parameters
from .ageing import FASTEST, NOTICED
from .outlook import Future, expected_gains, without_repeats

RECENT = 0.1  # the share of the nodes that counts as recent
TREND_SPAN = 0.15  # a trend needs a longer stretch to be seen
STEEPEST = 1.5  # the out-degrees change at most as the graph's size to this power
CLEARLY_BETTER = 10  # in log likelihood; two more parameters gain that by chance once in 20,000 times


def forecast(model: Parameters, g: CitationGraph, new_nodes: int) -> Array:
    """`g` is a fit's graph: oldest first, with times."""
    times = as_numbers(g.node_data["time"])
    times = np.nan_to_num(np.fmax.accumulate(times), nan=np.nanmin(times))  # an undated node shares the time before it
    moment = np.append(0, np.diff(times) > 0).cumsum(dtype=np.int64)
    tied = np.bincount(moment)
    position = share_arrived(times)
    recent = np.exp((position - 1) / RECENT)
    members = np.bincount(g.community, recent)
    citations = np.bincount(g.community[g.indices], recent.repeat(g.out_degree()), len(members))

    (a, b), m, staying = model.citation_rates, model.each("m"), 1 - model.leaving_share
    received = np.maximum(a + b, 1e-100)
    internal_list = staying * (m + model.each("out_variance") / np.maximum(m, 1e-100))
    list_length = 1 + m * staying / received * np.maximum(internal_list - 1, 0)
    pace = members / members.sum()
    power = _trend_in_out_degrees(g.out_degree(), position)
    level = np.average(position**power, weights=recent)

    def trend(arrived: Array) -> Array:
        """No trend is trusted for longer than it takes the graph to double."""
        return np.minimum(1 + arrived * new_nodes / len(g), 2) ** power / level

    future = Future(new_nodes * pace, citations / members, -np.log(model.each("q")), b / received, list_length, trend)

    starts = tied.cumsum()[:-1]
    future = _best_on_recent(g, moment, starts[abs(starts - (1 - RECENT) * len(g)).argmin()], future, pace)
    gains = expected_gains(g.community, *_Past(g, moment, len(g)).weights(future.decay), future)
    return np.minimum(gains, new_nodes)


def _trend_in_out_degrees(out_degree: Array, position: Array) -> float:
    """The power of the graph's size with which out-degrees have lately grown; 0 if chance can explain it."""
    weight, size = np.exp((position - 1) / TREND_SPAN), np.log(position)
    size -= np.average(size, weights=weight)
    mean = np.average(out_degree, weights=weight)
    terms, scale = weight * size * (out_degree - mean), mean * (weight @ size**2) + 1e-100
    slope, noise = terms.sum(), NOTICED**2 * (terms**2).sum()
    # A slope that barely stands out is shrunk, so that the forecast does not jump at the threshold.
    return float(np.clip((slope - noise / slope) / scale, -STEEPEST, STEEPEST)) if slope**2 > noise else 0.0


def _best_on_recent(g: CitationGraph, moment: Array, cut: int, future: Future, pace: Array) -> Future:
    """Keep the fit's q and nu, unless one half-life and one nu for all foretell the citations after `cut` better."""
    past, community, count = _Past(g, moment, cut), g.community[:cut], len(pace)
    gained = np.bincount(g.indices[g.indptr[cut] :], minlength=cut)[:cut]
    cited = np.flatnonzero(gained)

    def shares(decay: Array) -> list[Array]:
        return [weight / (np.bincount(community, weight) + 1e-100)[community] for weight in past.weights(decay)]

    def log_loss(nu: Array, by_age: Array, by_citations: Array) -> float:
        share = by_age + nu[community] * (by_citations - by_age)
        share *= without_repeats(community, share, future.list_length)
        return -gained[cited] @ np.log(share[cited] + 1e-12)

    def decay_of(log_rate: float) -> Array:
        return np.minimum(np.exp(log_rate) / len(g) / pace, FASTEST)

    def best_nu(log_rate: float) -> tuple[float, float]:
        both = shares(decay_of(log_rate))
        best = minimize_scalar(lambda nu: log_loss(np.full(count, nu), *both), bounds=(0, 1), options={"xatol": 5e-3})
        return best.fun, best.x

    bounds = np.log([0.1, len(g)])
    log_rate = minimize_scalar(lambda log_rate: best_nu(log_rate)[0], bounds=bounds, options={"xatol": 0.02}).x
    least, nu = best_nu(log_rate)
    if least > log_loss(future.nu, *shares(future.decay)) - CLEARLY_BETTER:
        return future
    return future._replace(decay=decay_of(log_rate), nu=np.full(count, nu))


class _Past:
    """The first `cut` nodes of a graph, and their citations to each other."""

    def __init__(self, g: CitationGraph, moment: Array, cut: int) -> None:
        targets = g.indices[: g.indptr[cut]]
        self.targets, self.cut = targets[targets < cut], cut
        sources = g.sources()[: len(targets)][targets < cut]
        # All that happened in one community at one moment has aged alike.
        keys = g.community[:cut].astype(np.int64) * len(g)
        members = keys + moment[:cut]
        events, self.event = np.unique(np.append(members, keys[self.targets] + moment[sources]), return_inverse=True)
        self.community, members = events // len(g), np.sort(members)
        first, last, end = np.searchsorted(members, [events, events + 1, (self.community + 1) * len(g)])
        self.tied, self.later = last - first, end - last

    def weights(self, decay: Array) -> tuple[Array, Array]:
        """Each node's weight by its age, and by its citations: their means over all orders of the tied nodes."""
        rate = decay[self.community]
        weight = (np.exp(-rate * self.later) * exprel(-rate * self.tied))[self.event]
        return weight[: self.cut], np.bincount(self.targets, weight[self.cut :], self.cut)

"""The default fit: parameters whose replicas match the graph.

Counts give p, m, mu, the flows and the variance. Each community's Gini index gives its nu and so its rho, and with
times the ages of its citations give its q. The formulas for these hold in endless graphs, so each replica measures
their error, and the next estimate allows for it. Where the ages and the Gini index conflict, the ages come first.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...basics.parameters import Array
from ...graph.chronology import as_numbers
from ...graph.citation_graph import NO_NODES, CitationGraph
from ...measures.degrees import gini_by_community
from ...model.fitting.age_match import NEAR_ENOUGH, age_miss, ageing_factor
from ...model.fitting.ages import replica_times
from ...model.fitting.flows import counted_flows
from ...model.process import realise
from ...native.stream import branch
from ...sampling.lengths import least_variance
from ..parameters import Parameters
from ..theory.waring import nu_from_gini, waring_gini
from .ageing import (
    FASTEST,
    Ages,
    estimate_decay,
    estimate_densification,
    expected_gini,
    expected_log_age,
    fastest_decay,
)
from .preference import Traffic, seen_preference, solve_rho

REPLICA_EDGES = 15e6  # in all the replicas together
SAME_TIME_SCALE = 0.03  # a smaller difference is chance, and would pass for slow ageing
FEWEST_TO_EQUALISE = 200  # members, for a community to get ageing only because its Gini index is low
FEWEST_MEMBERS = 10  # for a community's own Gini index to say anything

BORROWED = "rho borrowed for want of members or references"
ON_A_BOUND = "rho on a bound"
Q_ON_A_BOUND = "q on a bound"


class Errors(NamedTuple):
    """For each community, what a replica shows less what the formulas expect."""

    gini: Array
    preference: Array
    log_age: Array
    gini_given_ages: Array
    log_time_scale: Array  # the same for all: how much older one relative age is in time than in the real graph
    squared_age_miss: Array  # the same for all: of the logarithm of the mean age, against the real graph


def calibrate(model_class: type[Parameters], g: CitationGraph, key: int) -> tuple[Parameters, list[str]]:
    calibration = Calibration(model_class, g)
    wanted = int(np.clip(10_000 * len(calibration.sizes) / len(g), 6, 24))  # small communities scatter more
    runs = int(np.clip(REPLICA_EDGES / g.number_of_edges(), 1, wanted))
    errors: list[Errors] = []
    mean_errors = calibration.no_errors
    rho, decay = calibration.estimate(mean_errors)
    for run in range(runs):
        errors.append(calibration.errors(rho, decay, branch(key, run)))
        # The first replicas are of a model that was still far off.
        mean_errors = Errors(*np.mean(errors[(len(errors) + 1) // 3 :], axis=0))
        rho, decay = calibration.estimate(mean_errors)

    if decay.any() and mean_errors.squared_age_miss[0] > NEAR_ENOUGH**2:
        factor = ageing_factor(g, lambda by, key: calibration.draw(*_aged(rho, decay, by), key), branch(key, -1))
        rho, decay = _aged(rho, decay, factor)

    remarks = np.full(len(rho), "", object)
    remarks[decay > 0.99 * FASTEST] = Q_ON_A_BOUND
    remarks[(rho < 1e-9) | (rho > 1 - 1e-9)] = ON_A_BOUND
    remarks[~calibration.informative] = BORROWED
    return calibration.model(rho, decay), remarks.tolist()


def _aged(rho: Array, decay: Array, factor: float) -> tuple[Array, Array]:
    """Rho and the decay with which citations move on `factor` times as fast. Past the fastest decay, rho gives way."""
    return rho / np.sqrt(np.maximum(decay * factor / FASTEST, 1)), np.minimum(decay * factor, FASTEST)


class Calibration:
    """What was measured in the real graph. `decay` is -log(q), for each community."""

    def __init__(self, model_class: type[Parameters], g: CitationGraph) -> None:
        self.sizes, flows, degree = np.bincount(g.community), counted_flows(g), g.in_degree()
        self.traffic = Traffic(flows)
        self.mean_degree, m = self.traffic.received / self.sizes, self.traffic.made / self.sizes
        self.informative = (self.sizes >= FEWEST_MEMBERS) & (m > 0)
        variance = np.bincount(g.community, (g.out_degree() - m[g.community]) ** 2) / np.maximum(self.sizes - 1, 1)
        mixing = {"mu": self.traffic.mu, "flows": flows} if len(m) > 1 else {"mu": 0.0}

        self.gini, self.ages, densification = gini_by_community(g.community, degree, len(m)), None, 1.0
        if "time" in g.node_data:
            times = as_numbers(g.node_data["time"])
            self.ages, densification = Ages.of(g, times), estimate_densification(g, times)
            self.replica_times = as_numbers(replica_times(g, len(g)))
            # The trend in the out-degrees supplies a part of their variance.
            variance -= (variance + m**2) * (1 - 1 / densification) ** 2
        variance = np.maximum(variance, least_variance(m))
        self.counted = partial(model_class, m=m, out_variance=variance, densification=densification, **mixing)
        # Only ageing can give a Gini index that is plainly below that of rho = 0, so it is used even without times.
        shortfall = waring_gini(self.mean_degree, np.zeros(len(m))) - self.gini
        beyond_chance = (self.sizes >= FEWEST_TO_EQUALISE) & (shortfall > 0.025 + 1 / self.sizes**0.5)
        self.too_equal = beyond_chance & (self.ages is None)
        self.no_errors = Errors(*np.zeros((len(Errors._fields), len(m))))
        self.first_nu = self._nu(self.gini, self._decay(self.no_errors))
        self.preference = self._seen_preference(g, degree)

    def model(self, rho: Array, decay: Array, p: Array | None = None) -> Parameters:
        q = np.exp(-decay)
        shares = self.sizes / self.sizes.sum() if p is None else p
        return self.counted(p=shares, rho=rho, q=q if np.ptp(q) else q[0].item())

    def estimate(self, errors: Errors) -> tuple[Array, Array]:
        """Rho and the decay, from the real graph's statistics less the formulas' errors."""
        gini = np.clip(self.gini - errors.gini, 0, 1)
        decay = self._decay(errors)
        nu = np.where(self.too_equal, 0, self._nu(gini, decay))
        rho = solve_rho(self.traffic, nu, self.preference - errors.preference, self.informative)
        if self.too_equal.any():
            needed = fastest_decay(self.mean_degree, self.traffic.nu(rho), gini, self.sizes)
            decay = np.where(self.too_equal, needed, 0)
        elif decay.any():  # rho may not reach the nu that the Gini index asks for
            decay = self._decay(errors, self.traffic.nu(rho))
        return rho, decay

    def draw(self, rho: Array, decay: Array, key: int) -> CitationGraph:
        return realise(self.model(rho, decay, self.sizes), int(self.sizes.sum()), key, NO_NODES, False)

    def errors(self, rho: Array, decay: Array, key: int) -> Errors:
        g = self.draw(rho, decay, key)
        nu, degree, errors = self.traffic.nu(rho), g.in_degree(), self.no_errors
        gini = gini_by_community(g.community, degree, len(rho))
        if self.ages is not None:
            ages = Ages.of(g, self.replica_times)
            errors = errors._replace(
                log_age=ages.log_relative_age - expected_log_age(decay, ages.size, nu),
                gini_given_ages=gini - expected_gini(self.mean_degree, nu, ages.between_cohorts),
                log_time_scale=np.full(len(nu), ages.log_time_scale - self.ages.log_time_scale),
                squared_age_miss=np.full(len(nu), age_miss(ages.mean_age, self.ages.mean_age) ** 2),
            )
        return errors._replace(
            gini=gini - self._gini(nu, decay),
            preference=self._seen_preference(g, degree) - self.traffic.leaving_preference(rho),
        )

    def _seen_preference(self, g: CitationGraph, degree: Array) -> Array:
        """It takes a pass over the edges, and matters only if some rho comes near 1 - mu."""
        spare = self.traffic.internal - self.first_nu * self.traffic.received
        if ((spare < 0.1 * self.traffic.received) & (self.traffic.leaving > 0)).any():
            return seen_preference(g, degree, self.traffic, self.first_nu)
        return np.zeros(len(spare))

    def _decay(self, errors: Errors, nu: Array | None = None) -> Array:
        if (ages := self.ages) is None:
            return np.zeros(len(self.sizes))
        # Ages are matched in time. Where growth speeds up or communities come in waves, arrivals measure them badly.
        shift = errors.log_time_scale * (abs(errors.log_time_scale) > SAME_TIME_SCALE)
        if nu is None:
            # Preference makes references older too. The inequality that their ages leave unexplained tells how much.
            gini, between = self.gini - errors.gini_given_ages, np.minimum(ages.between_cohorts * np.exp(-shift), 1)
            nu = nu_from_gini(lambda nu: expected_gini(self.mean_degree, nu, between), gini)
        aim = ages._replace(log_relative_age=ages.log_relative_age - errors.log_age - shift)
        return estimate_decay(aim, nu, self.sizes)

    def _nu(self, gini: Array, decay: Array) -> Array:
        return nu_from_gini(lambda nu: self._gini(nu, decay), gini)

    def _gini(self, nu: Array, decay: Array) -> Array:
        if not decay.any():
            return waring_gini(self.mean_degree, nu)
        return expected_gini(self.mean_degree, nu, np.exp(expected_log_age(decay, self.sizes, nu)))

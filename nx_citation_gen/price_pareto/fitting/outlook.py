"""The citations that a community's present members can expect, given their weights. docs/times.md derives this.

A node has a share of its community's accidental weight, by its age, and a share of the preferential weight, by its
citations and their ages. Of each new citation it expects the mean of the two shares, weighted by nu.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import exprel  # the mean of exp from 0 to x

from ...basics.parameters import Array

STEPS = 48
FORGOTTEN = 12  # after this many turnovers, the present nodes get no more citations


class Future(NamedTuple):
    """Each array has one value per community."""

    arrivals: Array
    citations: Array  # per arrival
    decay: Array  # -log(q)
    nu: Array
    list_length: Array  # how many of its members a citing node cites, as seen from a random citation
    trend: Callable[[Array], Array]  # the factor on `citations`, once this share of the arrivals has come


def expected_gains(community: Array, by_age: Array, by_citations: Array, future: Future) -> Array:
    """Follow each node's two shares through its community's arrivals, in steps that grow geometrically."""
    arrivals, citations, decay, nu, list_length, trend = future
    members, mass = np.bincount(community, by_age), np.bincount(community, by_citations) + 1e-100
    horizon = np.minimum(arrivals, FORGOTTEN / np.maximum(decay * (1 - nu), 1e-100))
    time = members * np.expm1(np.linspace(0, np.log1p(horizon / members), STEPS + 1))
    fading, added = np.exp(-decay * time), time * exprel(-decay * time)
    age_share_left = members * fading / (members * fading + added)
    steps, rates = np.diff(time, axis=0), citations * trend((time[1:] + time[:-1]) / 2 / np.maximum(arrivals, 1e-100))

    accidental = (1 - nu)[community] * by_age / members[community]
    share, own_nu, gains = by_citations / mass[community], nu[community], np.zeros(len(community))
    for step in range(STEPS):
        now = accidental * age_share_left[step : step + 2].mean(axis=0)[community]
        kept = without_repeats(community, now + own_nu * share, list_length)
        # d(share) = (kept * (now + nu * share) - share) d(dilution), solved exactly over the step.
        gone = decay * steps[step]
        mass, before = mass * np.exp(-gone) + rates[step] * steps[step] * exprel(-gone) + 1e-100, mass
        length = (np.log(mass / before) + gone)[community]
        growth = np.minimum((kept * own_nu - 1) * length, 1)
        after = share * np.exp(growth) + kept * now * length * exprel(growth)
        after /= np.maximum(np.bincount(community, after), 1)[community]
        gains += (rates[step] * steps[step])[community] * kept * (now + own_nu * (share + after) / 2)
        share = after
    return gains


def without_repeats(community: Array, share: Array, list_length: Array) -> Array:
    """The factor on each node's share of the citations. Hubs lose the repeated ones, and the others gain them."""
    boost = np.ones(len(list_length))
    for _ in range(4):
        kept = exprel(-(boost * list_length)[community] * share)
        before, boost = boost, 1 / np.maximum(1 - np.bincount(community, share * (1 - kept), len(boost)), 1e-3)
        if (boost - before).max() < 0.02:
            break
    return kept * boost[community]

"""The choice of credible sets, for a coverage or a false discovery rate."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from corrsel._prepare.columns import unit_columns
from corrsel._propose.sampler import Posterior
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

# Five hundred columns this improbable add up to the last percent of a set.
_LEAST_MEMBER = 2e-5


@dataclass(frozen=True)
class Nest:
    """Sets that each add one column to the one before. Arrays have an entry for each."""

    columns: Indices
    probabilities: Array  # that at least one member is in the model
    sizes: Indices  # with their copies
    purities: Array
    slopes: Array  # of each column on the first, in the units of X

    def first(self, count: int) -> "Nest":
        return Nest(*(values[:count] for values in vars(self).values()))


def grow_nests(posterior: Posterior) -> list[Nest]:
    """One from each probable column, if it grows probable enough."""
    given, probabilities = posterior.model.given, posterior.probabilities
    count = np.count_nonzero(probabilities >= _LEAST_MEMBER)
    ranked, design = np.argsort(-probabilities, kind="stable")[:count], posterior.model.plain.design
    units, draws = unit_columns(design, ranked), posterior.slopes[:, ranked]
    held = draws.indices.tolist()
    supports = [held[start:end] for start, end in pairwise(draws.indptr.tolist())]
    copies, nests = np.bincount(given.originals), []
    for nest in core.grow_nests(units, probabilities[ranked], supports):
        columns = ranked[nest.members]
        spreads = (design.norms * design.scales)[columns]
        slopes = np.sign(units[:, nest.members[0]] @ units[:, nest.members]) * spreads / spreads[0]
        covers, purities = np.array(nest.covers), np.array(nest.purities)
        nests.append(Nest(columns, covers, copies[columns].cumsum(), purities, slopes))
    return nests


def by_coverage(nests: list[Nest], coverage: float, draws: int) -> list[Nest]:
    """The smallest disjoint sets that reach it.

    A set of several stops growing as the draws first put it past the mark, which favours those that
    the draws flatter. So it goes on to two standard errors past the mark, where it can.
    """
    safe, sets = coverage + 2 * np.sqrt(coverage * (1 - coverage) / draws), []
    for nest in nests:
        chances = nest.probabilities
        if chances[-1] >= coverage:
            level = safe if chances[0] < coverage and chances[-1] >= safe else coverage
            sets.append(nest.first(1 + int(np.argmax(chances >= level))))
    return _disjoint(sorted(sets, key=lambda each: (each.sizes[-1], -each.probabilities[-1])))


def by_set_fdr(nests: list[Nest], fdr: float) -> list[Nest]:
    """Disjoint sets with a high sum of probability over size, within the expected rate.

    The objective is BLiP's (Spector and Janson 2022). A multiplier prices the expected errors, each
    nest offers its best set at that price, and the best price that keeps to the rate is taken.
    """
    best: tuple[float, list[Nest]] = (0, [])
    for price in np.append(0, np.geomspace(1e-3, 1e3, 61)):
        offers = []
        for nest in nests:
            values = nest.probabilities / nest.sizes - price * (1 - nest.probabilities - fdr)
            values[nest.probabilities < core.LEAST_COVER] = 0
            if values.max() > 0:
                offers.append((values.max(), nest.first(1 + int(values.argmax()))))
        sets = _disjoint([each for _, each in sorted(offers, key=lambda offer: -offer[0])])
        power = sum(each.probabilities[-1] / each.sizes[-1] for each in sets)
        if sum(1 - each.probabilities[-1] for each in sets) <= fdr * len(sets) and power > best[0]:
            best = power, sets
    return _sharpened(best[1], fdr)


def _sharpened(sets: list[Nest], fdr: float) -> list[Nest]:
    """Spends what the price left of the expected errors, on the best cuts that it affords."""
    while sets:
        spare = fdr * len(sets) - sum(1 - each.probabilities[-1] for each in sets)
        gains = []
        for each in sets:
            chances, powers = each.probabilities, each.probabilities / each.sizes
            is_allowed = chances >= max(chances[-1] - max(spare, 0), core.LEAST_COVER)
            gains.append((powers - powers[-1]) * is_allowed)
        best = int(np.argmax([each.max() for each in gains]))
        if gains[best].max() <= 0:
            break
        sets[best] = sets[best].first(1 + int(gains[best].argmax()))
    return sets


def _disjoint(sets: list[Nest]) -> list[Nest]:
    kept: list[Nest] = []
    taken: set[int] = set()
    for each in sets:
        if taken.isdisjoint(members := each.columns.tolist()):
            kept.append(each)
            taken.update(members)
    return kept

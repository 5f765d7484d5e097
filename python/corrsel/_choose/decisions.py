"""What is read from the posterior: a selection, and groups of stand-ins."""

from dataclasses import dataclass

import numpy as np

from corrsel._input.columns import Columns
from corrsel._prepare.columns import unit_columns
from corrsel._prepare.prepared import Prepared
from corrsel._propose.sampler import Posterior
from corrsel._support.types import Array, Indices, Mask

# A column that is less probable than this is never worth selecting or grouping.
_NEGLIGIBLE = 0.01
_GROUP_CORRELATION = 0.5
_GROUP_SIZE = 20
# A group grows until it is as probable as the first, and is reported if it reaches the second.
_SURE, _LIKELY = 0.95, 0.5


@dataclass(frozen=True)
class Group:
    """Correlated variables that stand in for each other, the most probable first."""

    variables: list[object]  # names
    indices: list[int]
    probability: float  # that at least one of them is in the model


def by_expected_f1(posterior: Posterior) -> Indices:
    """The top-ranked set with the highest expected F1. The empty set scores 1 when it is right."""
    ranked, present = _contenders(posterior)
    sizes = np.diff(posterior.supports.indptr)
    scores = 2 * present.cumsum(axis=1) / (sizes[:, None] + np.arange(1, len(ranked) + 1))
    count = np.argmax([np.mean(sizes == 0), *scores.mean(axis=0)])
    return np.sort(ranked[:count])


def by_fdr(probabilities: Array, fdr: float) -> Indices:
    """The largest top-ranked set whose expected share of false members is within `fdr`."""
    ranked = _ranked(probabilities)
    rates = np.cumsum(1 - probabilities[ranked]) / np.arange(1, len(ranked) + 1)
    return np.sort(ranked[rates <= fdr])


def find_groups(posterior: Posterior, prepared: Prepared, columns: Columns) -> list[Group]:
    """Disjoint groups, the most probable first."""
    ranked, present = _contenders(posterior)
    units = unit_columns(prepared.design, ranked)
    close = np.abs(units.T @ units) >= _GROUP_CORRELATION
    free = np.ones(len(ranked), dtype=bool)
    groups = []
    for seed in np.flatnonzero(posterior.probabilities[ranked] >= _LIKELY / _GROUP_SIZE).tolist():
        members = _grow(seed, present, close, free) if free[seed] else []
        probability = float(present[:, members].any(axis=1).mean())
        if len(members) > 1 and probability >= _LIKELY:
            free[members] = False
            indices = ranked[np.sort(members)].tolist()
            groups.append(Group(list(columns.names(indices)), indices, probability))
    return sorted(groups, key=lambda group: -group.probability)


def _grow(seed: int, present: Mask, close: Mask, free: Mask) -> list[int]:
    """Add, one by one, the close column that most often takes the place of all the members."""
    members, covered = [seed], present[:, seed].copy()
    options = np.flatnonzero(free & close[seed])
    while covered.mean() < _SURE and len(members) < _GROUP_SIZE:
        shown = present[:, options]
        without, beside = shown[~covered].sum(axis=0), shown[covered].sum(axis=0)
        # A stand-in, unlike a partner, is at least twice as probable when the members are absent.
        stands_in = without * covered.sum() >= 2 * beside * (~covered).sum()
        gains = stands_in * without / len(present)
        if gains.max() < _NEGLIGIBLE:
            break
        best = options[gains.argmax()]
        members.append(best)
        covered |= present[:, best]
        options = options[close[best, options]]
    return members


def _ranked(probabilities: Array) -> Indices:
    probable = np.flatnonzero(probabilities >= _NEGLIGIBLE)
    return probable[np.argsort(-probabilities[probable], kind="stable")]


def _contenders(posterior: Posterior) -> tuple[Indices, Mask]:
    """The columns that are not negligible, in rank order, and their presence in each sample."""
    ranked = _ranked(posterior.probabilities)
    return ranked, posterior.supports[:, ranked].astype(bool).toarray(order="F")

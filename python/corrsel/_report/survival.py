"""Survival curves, and the concordance of risks with times."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from corrsel._input.data import read_data
from corrsel._input.outcomes import Survival, read_survival
from corrsel._model.adjustment import Adjustment
from corrsel._model.linear_fit import LinearFit
from corrsel._model.losses import log_risk_totals
from corrsel._support.types import Array, Indices, Table


@dataclass(frozen=True)
class Baseline:
    """Breslow's hazard at each event, in order of time, for a linear predictor of 0."""

    event_times: Array
    strata: Indices
    log_hazards: Array
    labels: NDArray[Any] | None  # of the strata

    @classmethod
    def of(cls, noise: Adjustment, fit: LinearFit) -> "Baseline":
        y, tame = cast(Survival, noise.model.y), noise.tame
        rows = tame.rows[np.argsort(y.time[tame.rows], kind="stable")]
        weights, events = tame.weights[rows], y.event[rows]
        totals = log_risk_totals(y, fit.predict(tame.X)[rows, None], rows, weights)[:, 0]
        log_hazards, rows = (np.log(weights) - totals)[events], rows[events]
        return cls(y.time[rows], y.strata[rows], log_hazards, y.stratum_labels)

    @property
    def times(self) -> Array:
        return np.unique(self.event_times)

    def survival(self, predictors: Array, strata: Indices, times: Array) -> Array:
        logs = np.empty((len(predictors), len(times)))
        for stratum in np.unique(strata):
            own = self.strata == stratum
            totals = np.logaddexp.accumulate(np.append(-np.inf, self.log_hazards[own]))
            logs[strata == stratum] = totals[np.searchsorted(self.event_times[own], times, "right")]
        with np.errstate(over="ignore"):
            return np.exp(-np.exp(logs + predictors[:, None]))


def concordance(table: Table, X: Table, risks: Array) -> float:
    """Of the pairs in which one is known to fail first, the share where it has the higher risk.

    Equal risks count as a half. X is only there to check that the rows match.
    """
    y = read_survival(table, X, read_data(risks[:, None]))
    keys = 2 * np.unique(-y.time, return_inverse=True)[1] + y.event
    order = np.argsort(keys, kind="stable")
    ranks = np.unique(risks, return_inverse=True)[1][order]
    events, n = np.flatnonzero(y.event[order]), len(order)
    outlived_by = np.searchsorted(keys[order], keys[order][events])
    halves = 0
    # Those who outlive an event come first in the order, and split into runs of powers of two.
    for bit in range(n.bit_length()):
        ordered = np.sort((np.arange(n) >> bit) * n + ranks)
        has_run = (outlived_by >> bit) % 2 == 1
        runs = (outlived_by[has_run] >> bit) - 1
        for side in "left", "right":
            places = np.searchsorted(ordered, runs * n + ranks[events[has_run]], side)
            halves += (places - (runs << bit)).sum()
    if not outlived_by.any():
        raise ValueError("No one in y is known to outlive an event, so concordance has no pairs.")
    return float(halves / 2 / outlived_by.sum())

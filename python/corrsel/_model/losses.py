"""Each row's share of a likelihood, for rows that a model was not fitted to."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from corrsel._input.outcomes import Classes, Outcome, Survival
from corrsel._support.types import Array, Indices


def row_deviances(y: Outcome, predictors: Array, rows: Indices, weights: Array) -> Array:
    """For these rows, one column a model. An event competes with all of them that are at risk."""
    if isinstance(y, np.ndarray):
        return (y[rows, None] - predictors) ** 2
    if isinstance(y, Classes):
        return 2 * np.logaddexp(0, np.where(y.codes[rows, None] == 1, -predictors, predictors))
    relative, events = weights[rows] / weights[rows].mean(), y.event[rows, None]
    totals = log_risk_totals(y, predictors, rows, relative)
    # A row also answers for the events that it was expected to have, or a high risk would be free.
    backward = replace(y, time=-y.time)
    hazards = log_risk_totals(backward, np.where(events, -totals, -np.inf), rows, relative)
    return 2 * (events * (totals - predictors) + np.exp(predictors + hazards))


def log_risk_totals(y: Survival, predictors: Array, rows: Indices, weights: Array) -> Array:
    """For each row, the log of the summed risks of those in its stratum that last as long."""
    order = np.lexsort((-y.time[rows], y.strata[rows]))
    times, logs = y.time[rows][order], (predictors + np.log(weights)[:, None])[order]
    starts = np.flatnonzero(np.diff(y.strata[rows][order], prepend=-1, append=-1))
    totals = np.empty_like(logs)
    for start, end in pairwise(starts):
        last_ties = np.searchsorted(-times[start:end], -times[start:end], side="right") - 1
        totals[order[start:end]] = np.logaddexp.accumulate(logs[start:end])[last_ties]
    return totals

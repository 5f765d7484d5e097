"""The choice by the error on held-out rows."""

from dataclasses import dataclass

import numpy as np

from corrsel._choose.choice import Choice
from corrsel._input.outcomes import Survival
from corrsel._model.criteria import first_minimum
from corrsel._model.losses import row_deviances
from corrsel._prepare.restore import Models, restore
from corrsel._propose.candidates import Candidates
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

# In standard errors. The best of a hundred or so candidates must beat the empty model by this much:
# about Bonferroni's 5% for the ten that are nearly independent.
_CLEAR_GAIN = 2.5


@dataclass(frozen=True)
class Fold:
    """What one fold's test rows say of each candidate. NaN where the fold has no such model."""

    errors: Array
    gain_squares: Array  # the mean square of a row's gain on the empty model, over its mean error²
    empty_error: float
    weight: float
    rows: int

    @classmethod
    def test(
        cls, candidates: Candidates, fitted: Candidates, rows: Indices, by_size: bool
    ) -> "Fold":
        """`fitted` are the same paths as `candidates`, made from the training rows alone."""
        prepared, response = fitted.plan.prepared, fitted.plan.response
        weights, errors, gain_squares = prepared.weights[rows], [], []
        # A fold's own rows would make too small a risk set.
        seen = np.append(rows, prepared.rows) if isinstance(response.raw, Survival) else rows
        for full, model in zip(candidates.models, fitted.models, strict=True):
            coef, intercept = restore(prepared, response, Models.of(model))
            used = np.unique(coef.indices)
            predictions = prepared.X[np.ix_(seen, used)] @ coef[used] + intercept
            squares = row_deviances(response.raw, predictions, seen, prepared.weights)[: len(rows)]
            means = np.average(squares, axis=0, weights=weights)
            gains = (squares[:, :1] - squares) / (means[0] or 1)
            steps = _counterparts(full, model, by_size, candidates.only_last)
            errors.append(np.append(means, np.nan)[steps])
            gain_squares.append(
                np.append(np.average(gains**2, axis=0, weights=weights), np.nan)[steps]
            )
        flat = candidates.flatten(errors), candidates.flatten(gain_squares)
        return cls(*flat, means[0], weights.sum(), len(rows))


def _counterparts(full: core.Path, fold: core.Path, by_size: bool, only_last: bool) -> Indices:
    """For each step of the full path, the fold's model that stands for it, or -1.

    A refitted model's error jumps as a variable enters, at an alpha that differs from fold to fold,
    so those are matched by size. Penalised ones are matched by alpha, as a fraction of its largest.
    """
    steps, last = np.arange(len(full.alphas)), len(fold.alphas) - 1
    if only_last:
        return np.full(len(steps), last)
    if not by_size:
        return np.where(steps > last, -1 if fold.cut_off else last, steps)
    wanted, sizes = np.diff(full.starts), np.diff(fold.starts)
    order = np.lexsort((-fold.deviances, sizes))  # so the last of each size fits best
    matches = order[np.searchsorted(sizes[order], wanted, side="right") - 1]
    return np.where((wanted > sizes.max()) & fold.cut_off, -1, matches)


def choose_by_cross_validation(
    candidates: Candidates,
    folds: list[Fold],
    one_standard_error: bool,
    has_evidence: bool,
    bound: int,
) -> Choice:
    """Unless the data as a whole have evidence of a variable, the folds must show a clear gain."""
    errors, shares = np.array([f.errors for f in folds]), np.array([f.weight for f in folds])
    means = np.average(errors, axis=0, weights=shares)
    means[np.isnan(means) | (candidates.sizes > bound)] = np.inf
    # Scaled first, as the square of a squared error can overflow.
    best, unit = int(means.argmin()), means.min() or 1
    variances = np.average(((errors - means) / unit) ** 2, axis=0, weights=shares)
    std_errors = unit * np.sqrt(variances / max(len(folds) - 1, 1))
    if not (candidates.only_last or has_evidence or _gains_clearly(folds, best)):
        return Choice(candidates, means, 0, "cv", std_errors)
    y = candidates.plan.response.values
    slack = 1e-9 * means[best] + core.EXACT_FIT * (y @ y) + one_standard_error * std_errors[best]
    # Of the smallest models that qualify, those with the least error, and of them the best fit.
    smallest = candidates.sizes == candidates.sizes[means <= means[best] + slack].min()
    tied = smallest & (means <= means[smallest].min() * (1 + 1e-9))
    fits = np.where(tied, candidates.deviances / (y @ y or 1), np.inf)
    return Choice(candidates, means, first_minimum(fits, candidates.sizes, 1e-9), "cv", std_errors)


def _gains_clearly(folds: list[Fold], index: int) -> bool:
    """A paired test of the rows' errors against the empty model's."""
    shares = np.array([fold.weight for fold in folds])
    units = np.array([fold.empty_error for fold in folds])
    unit = units.max() or 1
    gain = (
        np.average([fold.empty_error - fold.errors[index] for fold in folds], weights=shares) / unit
    )
    squares = [fold.gain_squares[index] for fold in folds] * (units / unit) ** 2
    variance = max(np.average(squares, weights=shares) - gain**2, 0)
    return bool(gain > _CLEAR_GAIN * np.sqrt(variance / sum(fold.rows for fold in folds)))

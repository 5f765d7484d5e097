"""The choice by cross-validation, with everything that is learnt from data learnt in the fold."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import check_cv

from corrsel._choose.choice import Choice
from corrsel._input.parameters import check_integer
from corrsel._model.criteria import RSS_FLOOR, first_minimum
from corrsel._prepare.prepared import Models, Prepared, Response
from corrsel._propose.candidates import Candidates
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices

Propose = Callable[[Prepared, Response, Runtime], Candidates]


def choose_by_cross_validation(
    propose: Propose,
    prepared: Prepared,
    response: Response,
    cv: Any,
    one_standard_error: bool,
    runtime: Runtime,
) -> Choice:
    """Folds are matched by path and by step, that is, by alpha as a fraction of its largest."""
    folds = _make_folds(cv, prepared, response.raw, runtime)
    candidates = propose(prepared, response, runtime)

    def test_errors(number: int) -> Array:
        train, test = folds[number]
        fold = prepared.subset(train)
        fitted = propose(fold, fold.response(response.raw), runtime.nested())
        return candidates.flatten(_errors(fitted, test))

    errors = np.array(runtime.map("Folds", test_errors, len(folds)))
    shares = np.array([prepared.weights[test].sum() for _, test in folds])
    means = np.average(errors, axis=0, weights=shares)
    # Scaled first, as the square of a squared error can overflow.
    unit = means.min() or 1
    variances = np.average(((errors - means) / unit) ** 2, axis=0, weights=shares)
    std_errors = unit * np.sqrt(variances / max(len(folds) - 1, 1))
    slack = 1e-9 * means.min() + RSS_FLOOR * (response.values @ response.values)
    if one_standard_error:
        slack += std_errors[means.argmin()]
    # Of the smallest models that qualify, the one with the least error.
    qualified = means <= means.min() + slack
    smallest = candidates.sizes == candidates.sizes[qualified].min()
    index = first_minimum(np.where(smallest, means / unit, np.inf), candidates.sizes, 1e-9)
    return Choice(candidates, means, index, std_errors)


def _errors(fitted: Candidates, test: Indices) -> list[Array]:
    """The mean squared error on the test rows along each path."""
    prepared, response = fitted.plan.prepared, fitted.plan.response
    errors = []
    for model in fitted.models:
        coef, intercept = prepared.restore(Models.of(model), response)
        used = np.unique(coef.indices)
        predictions = prepared.X[np.ix_(test, used)] @ coef[used] + intercept
        squares = (response.raw[test, None] - predictions) ** 2
        errors.append(np.average(squares, axis=0, weights=prepared.weights[test]))
    return errors


def _make_folds(
    cv: Any, prepared: Prepared, y: Array, runtime: Runtime
) -> list[tuple[Indices, Indices]]:
    rows, groups = prepared.rows, prepared.groups
    if isinstance(cv, Integral):
        # Shuffled, because samples are often stored in the order of their batch or outcome.
        units = np.arange(len(rows)) if groups is None else _codes(groups[rows])
        name = "cv, as a number of folds of " + ("rows," if groups is None else "groups,")
        check_integer(name, cv, 2, units.max() + 1)
        fold_of = (runtime.rng().permutation(units.max() + 1) % int(cv))[units]
        folds = [(rows[fold_of != k], rows[fold_of == k]) for k in range(int(cv))]
    else:
        everything = np.arange(len(y))
        splits = check_cv(cv).split(prepared.X, y, groups)
        folds = [
            (np.intersect1d(everything[train], rows), np.intersect1d(everything[test], rows))
            for train, test in splits
        ]
        folds = [(train, test) for train, test in folds if len(test)]
    if not folds or min(len(train) for train, _ in folds) < 2:
        raise ValueError(
            f"cv={cv!r} must leave at least 2 samples to train on and 1 to test on in each fold."
        )
    return folds


def _codes(groups: Any) -> Indices:
    import pandas as pd

    codes = pd.factorize(groups.ravel(), sort=True)[0]
    if codes.min() < 0 or len(codes) != len(groups):
        raise ValueError("groups must give every row one label, and none may be missing.")
    return codes

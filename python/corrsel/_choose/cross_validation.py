"""The choice by cross-validation, with everything that is learnt from data learnt in the fold."""

from collections.abc import Callable
from typing import Any

import numpy as np

from corrsel._choose.choice import Choice
from corrsel._model.criteria import MSE_FLOOR, first_minimum
from corrsel._prepare.prepared import Prepared, Response
from corrsel._prepare.restore import Models, restore
from corrsel._prepare.rows import make_folds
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
    folds = make_folds(cv, prepared, response.raw, runtime)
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
    slack = 1e-9 * means.min() + MSE_FLOOR * (response.values @ response.values)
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
        coef, intercept = restore(prepared, response, Models.of(model))
        used = np.unique(coef.indices)
        predictions = prepared.X[np.ix_(test, used)] @ coef[used] + intercept
        squares = (response.raw[test, None] - predictions) ** 2
        errors.append(np.average(squares, axis=0, weights=prepared.weights[test]))
    return errors

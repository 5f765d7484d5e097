"""The one check of accuracy that every solver's path is put to."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, softmax

Array = NDArray[np.float64]

CONCAVITY = {"scad": 3.7, "mcp": 3.0}


def worst_violation(
    X: Array, y: Array, alphas: Array, coef: Array, penalty: str, family: str = "gaussian"
) -> float:
    """Return the largest distance from stationarity, as a fraction of alpha.

    `coef` is features x alphas, and may stop short of the end of the grid.
    """
    alphas = alphas[: coef.shape[1]]
    correlation = X.T @ residuals(X @ coef, y, family) / (len(y) * alphas)
    slope = _relative_slope(np.abs(coef) / alphas, penalty)
    distance = np.where(
        coef == 0, np.abs(correlation) - 1, np.abs(correlation - slope * np.sign(coef))
    )
    return float(distance.max(initial=0))


def residuals(predictors: Array, y: Array, family: str) -> Array:
    """Return the log likelihood's gradient in each column of linear predictors."""
    if family == "gaussian":
        return y[:, None] - predictors
    if family == "binomial":
        return np.column_stack([_logistic_residual(column, y) for column in predictors.T])
    time, event = np.abs(y), y > 0
    gradient = np.outer(event, np.ones(predictors.shape[1]))
    for moment in np.unique(time[event]):
        at_risk = time >= moment
        risks, tied = softmax(predictors[at_risk], axis=0), y[at_risk] == moment
        for rank in range(tied.sum()):  # Efron's rule
            shares = risks * (1 - tied * rank / tied.sum())[:, None]
            gradient[at_risk] -= shares / shares.sum(axis=0)
    return gradient


def _logistic_residual(predictor: Array, y: Array) -> Array:
    """At the best intercept, so that a solver need give only its coefficients."""
    reach = np.abs(predictor).max() + np.log(len(y))
    intercept = brentq(lambda shift: (y - expit(predictor + shift)).sum(), -reach, reach)
    return y - expit(predictor + intercept)


def _relative_slope(size: Array, penalty: str) -> Array:
    """Return the penalty's derivative at a coefficient's size, both in units of alpha."""
    if penalty == "lasso":
        return np.ones_like(size)
    first_knot = {"scad": 1, "mcp": 0}[penalty]
    return np.interp(size, [first_knot, CONCAVITY[penalty]], [1, 0])

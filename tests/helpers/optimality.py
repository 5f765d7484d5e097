"""The optimality conditions of the penalised problems, written from their definitions."""

import numpy as np
from scipy.special import expit, softmax

CONCAVITY = {"scad": 3.7, "mcp": 3.0}


def derivative(penalty, size, level, l1_ratio=0.5, concavity=None):
    a = concavity or CONCAVITY.get(penalty)
    if penalty == "enet":
        return level * (l1_ratio + (1 - l1_ratio) * size)
    if penalty == "mcp":
        return np.maximum(level - size / a, 0)
    if penalty == "scad":
        return np.clip((a * level - size) / (a - 1), 0, level)
    return level + 0 * size


def penalty_value(penalty, size, level):
    a = CONCAVITY[penalty]
    size = np.minimum(size, a * level)
    if penalty == "mcp":
        return level * size - size**2 / (2 * a)
    return level * size - np.maximum(size - level, 0) ** 2 / (2 * (a - 1))


def cox_gradient(predictor, time, event, weights, strata):
    """Of Efron's log partial likelihood in the predictor, which has a column for each model."""
    gradient = np.outer(weights * event, np.ones(predictor.shape[1]))
    for stratum, moment in set(zip(strata[event], time[event], strict=True)):
        at_risk = (strata == stratum) & (time >= moment) & (weights > 0)
        tied = (event & (time == moment))[at_risk]
        risks = weights[at_risk, None] * softmax(predictor[at_risk], axis=0)
        for rank in range(tied.sum()):
            shares = risks * (1 - tied * rank / tied.sum())[:, None]
            gradient[at_risk] -= weights[at_risk][tied].mean() * shares / shares.sum(axis=0)
    return gradient


def _family_residuals(X, y, path, weights, family, strata):
    predictor = np.asarray(X, dtype=float) @ path.coef + path.intercept
    if family == "binomial":
        is_case = np.asarray(y) == path.classes[1]
        return weights[:, None] * (is_case[:, None] - expit(predictor))
    strata = np.zeros(len(y)) if strata is None else np.asarray(strata)
    return cox_gradient(predictor, np.asarray(y["time"]), np.asarray(y["event"]), weights, strata)


def worst_violation(
    X,
    y,
    path,
    penalty="lasso",
    *,
    family="gaussian",
    strata=None,
    penalty_factor=None,
    sample_weight=None,
    standardize=True,
    fit_intercept=True,
    **shape,
):
    """The largest distance from stationarity, over all columns and alphas, in units of alpha."""
    weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    weights = weights / weights.sum()

    def centred(values):
        values = np.asarray(values, dtype=np.longdouble)
        if fit_intercept:
            values = values - values[weights.argmax()]
            values = values - weights @ values
        return values.astype(float)

    if family == "gaussian":
        X = centred(X)
        residuals = weights[:, None] * (centred(y)[:, None] - X @ path.coef.toarray())
    else:
        X, residuals = centred(X), _family_residuals(X, y, path, weights, family, strata)
        if fit_intercept:
            assert (np.abs(residuals.sum(axis=0)) < 1e-6 * path.alphas).all()
    deviations = np.sqrt(weights @ X**2)
    scales = np.where(standardize & (deviations > 0), deviations, 1)[:, None]
    factors = np.ones(X.shape[1]) if penalty_factor is None else np.asarray(penalty_factor, float)
    coef = path.coef.toarray()
    assert not coef[np.isinf(factors)].any()

    free = np.isfinite(factors)
    gradient = (X.T @ residuals / scales)[free]
    scaled = (coef * scales)[free]
    slope = derivative(penalty, np.abs(scaled), np.outer(factors[free], path.alphas), **shape)
    distance = np.where(
        scaled == 0, np.abs(gradient) - slope, np.abs(gradient - np.sign(scaled) * slope)
    )
    return (distance / path.alphas).max(initial=0)

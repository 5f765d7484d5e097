"""The optimality conditions of the penalised problems, written from their definitions."""

import numpy as np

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


def worst_violation(
    X,
    y,
    path,
    penalty="lasso",
    *,
    penalty_factor=None,
    sample_weight=None,
    standardize=True,
    fit_intercept=True,
    **shape,
):
    """The largest distance from stationarity, over all columns and alphas, in units of alpha."""
    X, y = np.asarray(X, dtype=np.longdouble), np.asarray(y, dtype=np.longdouble)
    weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    weights = weights / weights.sum()
    if fit_intercept:
        X, y = X - X[weights.argmax()], y - y[weights.argmax()]
        X, y = X - weights @ X, y - weights @ y
    X, y = X.astype(float), y.astype(float)
    deviations = np.sqrt(weights @ X**2)
    scales = np.where(standardize & (deviations > 0), deviations, 1)[:, None]
    factors = np.ones(X.shape[1]) if penalty_factor is None else np.asarray(penalty_factor, float)
    coef = path.coef.toarray()
    assert not coef[np.isinf(factors)].any()

    free = np.isfinite(factors)
    gradient = (X.T @ (weights[:, None] * (y[:, None] - X @ coef)) / scales)[free]
    scaled = (coef * scales)[free]
    slope = derivative(penalty, np.abs(scaled), np.outer(factors[free], path.alphas), **shape)
    distance = np.where(
        scaled == 0, np.abs(gradient) - slope, np.abs(gradient - np.sign(scaled) * slope)
    )
    return (distance / path.alphas).max(initial=0)

"""The one check of accuracy that every solver's path is put to."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

CONCAVITY = {"scad": 3.7, "mcp": 3.0}


def worst_violation(X: Array, y: Array, alphas: Array, coef: Array, penalty: str) -> float:
    """Return the largest distance from stationarity, as a fraction of alpha.

    `coef` is features x alphas, and may stop short of the end of the grid.
    """
    alphas = alphas[: coef.shape[1]]
    correlation = X.T @ (y[:, None] - X @ coef) / (len(y) * alphas)
    slope = _relative_slope(np.abs(coef) / alphas, penalty)
    distance = np.where(
        coef == 0, np.abs(correlation) - 1, np.abs(correlation - slope * np.sign(coef))
    )
    return float(distance.max(initial=0))


def _relative_slope(size: Array, penalty: str) -> Array:
    """Return the penalty's derivative at a coefficient's size, both in units of alpha."""
    if penalty == "lasso":
        return np.ones_like(size)
    first_knot = {"scad": 1, "mcp": 0}[penalty]
    return np.interp(size, [first_knot, CONCAVITY[penalty]], [1, 0])

"""Information criteria."""

import numpy as np
from scipy.special import betainc, betaln, gammaln

from corrsel._support.native import core
from corrsel._support.types import Array, Indices

# Of y'y. Exact fits then tie, and the smallest wins.
MSE_FLOOR = core.EXACT_FIT


def usual_count(n: int) -> int:
    """The number of variables that n samples are commonly taken to support."""
    return int(n / np.log(n))


def log_choose(p: int, sizes: Indices) -> Array:
    """log C(p, k), held at its peak past p/2, where it would favour the full model."""
    k = np.minimum(sizes, p // 2)
    return gammaln(p + 1) - gammaln(k + 1) - gammaln(p - k + 1)


def information(
    mse: Array, sizes: Indices, total: float, n: int, p: int = 0, gamma: float = 0
) -> Array:
    """BIC, or with `gamma` the extended BIC of Chen and Chen (2008). `total` is y'y."""
    floor = max(MSE_FLOOR * total, np.finfo(float).tiny)
    return n * np.log(np.maximum(mse, floor)) + sizes * np.log(n) + 2 * gamma * log_choose(p, sizes)


def log_chance(shares: Array, sizes: Indices, dof: int, p: int) -> Array:
    """Bounds the log chance that, on pure noise, any model of a size leaves so little of y'y.

    For one model that share has a beta distribution. The bound sums over all C(p, k) of them.
    """
    a, b, x = (
        np.maximum(dof - sizes, 1) / 2,
        np.maximum(sizes, 1) / 2,
        np.minimum(shares, 1 - 1e-12),
    )
    tail = betainc(a, b, x)
    far_tail = a * np.log(x) + (b - 1) * np.log1p(-x) - np.log(a) - betaln(a, b)
    return np.log(tail, out=far_tail, where=tail > 1e-290) + log_choose(p, sizes)


def best_support(path: core.Path, n: int, p: int = 0, gamma: float = 0) -> Indices:
    """Under BIC or EBIC, along a scored path that starts from the empty model."""
    sizes = np.diff(path.starts)
    best = first_minimum(information(path.mse, sizes, path.mse[0], n, p, gamma), sizes)
    return path.indices[path.starts[best] : path.starts[best + 1]]


def first_minimum(scores: Array, sizes: Indices, slack: float = 1e-6) -> int:
    """Of the models within `slack` of the lowest score, the smallest, and of those the first."""
    tied = np.flatnonzero(scores <= scores.min() + slack)
    return int(tied[sizes[tied].argmin()])

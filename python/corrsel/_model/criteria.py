"""Information criteria."""

import numpy as np

from corrsel._model.priors import log_choose
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

# Of y'y. Exact fits then tie, and the smallest wins.
MSE_FLOOR = core.EXACT_FIT


def usual_count(n: int) -> int:
    """The number of variables that n samples are commonly taken to support."""
    return int(n / np.log(n))


def information(
    mse: Array, sizes: Indices, total: float, n: int, p: int = 0, gamma: float = 0
) -> Array:
    """BIC, or with `gamma` the extended BIC of Chen and Chen (2008). `total` is y'y."""
    floor = max(MSE_FLOOR * total, np.finfo(float).tiny)
    # Held at its peak past p/2, where it would favour the full model.
    log_models = log_choose(p, np.minimum(sizes, p // 2))
    return n * np.log(np.maximum(mse, floor)) + sizes * np.log(n) + 2 * gamma * log_models


def best_support(path: core.Path, n: int, p: int = 0, gamma: float = 0) -> Indices:
    """Under BIC or EBIC, along a scored path that starts from the empty model."""
    sizes = np.diff(path.starts)
    best = first_minimum(information(path.mse, sizes, path.mse[0], n, p, gamma), sizes)
    return path.indices[path.starts[best] : path.starts[best + 1]]


def first_minimum(scores: Array, sizes: Indices, slack: float = 1e-6) -> int:
    """Of the models within `slack` of the lowest score, the smallest, and of those the first."""
    tied = np.flatnonzero(scores <= scores.min() + slack)
    return int(tied[sizes[tied].argmin()])

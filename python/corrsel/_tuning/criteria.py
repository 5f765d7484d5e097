"""Information criteria."""

import numpy as np
from scipy.special import gammaln

from corrsel._types import Array, Indices

# Of y'y. Exact fits then tie, and the smallest wins.
RSS_FLOOR = 1e-12


def log_choose(p: int, sizes: Indices) -> Array:
    """log C(p, k), held at its peak past p/2, where it would favour the full model."""
    k = np.minimum(sizes, p // 2)
    return gammaln(p + 1) - gammaln(k + 1) - gammaln(p - k + 1)


def information(
    rss: Array, sizes: Indices, total: float, n: int, p: int = 0, gamma: float = 0
) -> Array:
    """BIC, or with `gamma` the extended BIC of Chen and Chen (2008). `total` is y'y."""
    floor = max(RSS_FLOOR * total, np.finfo(float).tiny)
    return n * np.log(np.maximum(rss, floor)) + sizes * np.log(n) + 2 * gamma * log_choose(p, sizes)


def first_minimum(scores: Array, sizes: Indices, slack: float = 1e-6) -> int:
    """Of the models within `slack` of the lowest score, the smallest, and of those the first."""
    tied = np.flatnonzero(scores <= scores.min() + slack)
    return int(tied[sizes[tied].argmin()])

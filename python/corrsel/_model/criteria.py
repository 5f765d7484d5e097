"""Information criteria."""

import numpy as np

from corrsel._model.priors import log_choose
from corrsel._prepare.response import Response
from corrsel._support.native import core
from corrsel._support.types import Array, Indices


def usual_count(n: int) -> int:
    """The number of variables that n samples are commonly taken to support."""
    return int(n / np.log(n))


def information(misfits: Array, sizes: Indices, n: int, p: int = 0, gamma: float = 0) -> Array:
    """BIC, or with `gamma` the extended BIC of Chen and Chen (2008)."""
    # Held at its peak past p/2, where it would favour the full model.
    return misfits + sizes * np.log(n) + 2 * gamma * log_choose(p, np.minimum(sizes, p // 2))


def best_support(path: core.Path, response: Response) -> Indices:
    """Under BIC, along a scored path."""
    sizes, n = np.diff(path.starts), len(response.values)
    best = first_minimum(information(response.misfits(path.deviances, n), sizes, n), sizes)
    return path.indices[path.starts[best] : path.starts[best + 1]]


def first_minimum(scores: Array, sizes: Indices, slack: float = 1e-6) -> int:
    """Of the models within `slack` of the lowest score, the smallest, and of those the first."""
    tied = np.flatnonzero(scores <= scores.min() + slack)
    return int(tied[sizes[tied].argmin()])

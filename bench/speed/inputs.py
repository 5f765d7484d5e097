"""The data that every solver is timed on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import zscore

from corrsel import datasets

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Problem:
    """Standardised columns, a centred response, and 100 alphas down to 0.01 of the first."""

    name: str
    X: Array
    y: Array
    alphas: Array

    @property
    def is_wide(self) -> bool:
        return self.X.shape[1] >= 10 * self.X.shape[0]


def _genotypes() -> tuple[Array, Array, Array]:
    """Allele counts of 0, 1 or 2, with neighbouring markers in linkage."""
    haplotypes = datasets.make_autoregressive(2 * 300, 20_000, correlation=0.95)[0] > 0.6
    return datasets.plant_signals(haplotypes.reshape(2, 300, -1).sum(axis=0), 10, signal=0.5)


_Makers = dict[str, Callable[[], tuple[Any, ...]]]

MAIN: _Makers = {
    "independent": lambda: datasets.make_independent(100, 1000),
    "block": lambda: datasets.make_block(100, 1000),
    "riboflavin": lambda: datasets.load("riboflavin"),
    "eye": lambda: datasets.load("eye"),
    "factor": lambda: datasets.make_factor(90, 47_292),
    "gasoline": lambda: datasets.load("gasoline"),
    "wheat": lambda: datasets.load("wheat"),
    "tall": lambda: datasets.make_independent(10_000, 500),
}

# Never profile or tune on these: they show whether the speed carries over.
HELD_OUT: _Makers = {
    "autoregressive": lambda: datasets.make_autoregressive(200, 5000, 10, signal=[1, -1] * 5),
    "genotypes": _genotypes,
    "hapmap": lambda: datasets.load("hapmap"),
    "subramanian": lambda: datasets.plant_signals(datasets.load("subramanian")[0]),
    "exchangeable": lambda: datasets.make_exchangeable(400, 200),
}

INPUTS = MAIN | HELD_OUT


def make_problem(name: str) -> Problem:
    """Build an input, standardised here so that no peer spends time on it or does it otherwise."""
    X, y = (np.asarray(values, dtype=np.float64) for values in INPUTS[name]()[:2])
    X, y = zscore(X), y - y.mean()
    first_alpha = np.abs(y @ X).max() / len(y)
    return Problem(name, X, y, first_alpha * np.geomspace(1, 0.01, 100))

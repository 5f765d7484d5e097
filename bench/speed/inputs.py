"""The data that every solver is timed on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import zscore

from bench.speed.optimality import residuals
from corrsel import datasets

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Problem:
    """Standardised columns, an outcome, and 100 alphas down to 0.01 of the first.

    y is a centred response, labels of 0 or 1, or survival times that are negative if censored.
    """

    name: str
    X: Array
    y: Array
    alphas: Array
    family: str = "gaussian"

    @property
    def is_wide(self) -> bool:
        return self.X.shape[1] >= 10 * self.X.shape[0]

    @property
    def is_held_out(self) -> bool:
        return self.name in (*HELD_OUT, *HELD_OUT_STUDIES)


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

# Studies with a real outcome of the family. Any other input gets one drawn from its signals.
STUDIES = {"binomial": ("alon", "golub", "chowdary", "west"), "cox": ("vdv",)}
HELD_OUT_STUDIES = ("west",)


def make_problem(name: str, family: str = "gaussian") -> Problem:
    """Build an input, standardised here so that no peer spends time on it or does it otherwise."""
    if name in STUDIES.get(family, ()):
        X, y = datasets.load(name)
    else:
        X, y, *coef = INPUTS[name]()
        if family != "gaussian":
            y = {"binomial": datasets.draw_labels, "cox": datasets.draw_survival}[family](X, *coef)
    X, y = zscore(np.asarray(X, dtype=np.float64)), _encode(y, family)
    first_alpha = np.abs(X.T @ residuals(np.zeros((len(y), 1)), y, family)).max() / len(y)
    return Problem(name, X, y, first_alpha * np.geomspace(1, 0.01, 100), family)


def _encode(y: Any, family: str) -> Array:
    if family == "cox":
        return np.where(y["event"], y["time"], -y["time"])
    if family == "binomial":
        return np.unique(y, return_inverse=True)[1].astype(np.float64)
    return np.asarray(y - y.mean(), dtype=np.float64)

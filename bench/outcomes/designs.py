"""Labels and survival times with a known answer. A family is "binomial" or "cox"."""

from functools import cache
from typing import Any

import numpy as np

from bench.accuracy.designs import MIXED, Array
from corrsel import datasets

DESIGNS = ("chowdary", "eye", "hapmap", "locus")
# Times the root of n. A time says about four times as much as a label, so each has a few effects
# that are clear and a few that are marginal.
_SIZES = {"binomial": 22, "cox": 11}


@cache
def _matrix(name: str) -> Array:
    """At most 5,000 columns, evenly spaced. Intensities are on their usual scale."""
    X = datasets.load(name)[0].to_numpy()
    X = X[:, np.linspace(0, X.shape[1] - 1, min(X.shape[1], 5000)).astype(int)]
    return np.log1p(X) if name == "chowdary" else X


def planted(family: str, design: str, seed: int) -> tuple[Array, Any, Array]:
    rng, X = np.random.default_rng(seed), _matrix(design)
    signal = np.multiply(MIXED, _SIZES[family] / np.sqrt(len(X)))
    X, _, coef = datasets.plant_signals(X, signal=signal, random_state=rng)
    draw = datasets.draw_labels if family == "binomial" else datasets.draw_survival
    return X, draw(X, coef, random_state=rng), coef


# No column drives the outcome. A case gives X, and what the rows share besides.


def _rare_variants(rng):
    return rng.binomial(2, rng.uniform(0.003, 0.05, 1500), (200, 1500)), np.zeros(200)


def _independent(rng):
    return rng.normal(size=(100, 1500)), np.zeros(100)


def _raw_intensities(rng):
    return np.expm1(rng.permutation(_matrix("chowdary").T)[:3000].T), np.zeros(104)


def _families(rng):
    parents = rng.binomial(2, rng.uniform(0.1, 0.5, 1000), (2, 40, 1000)).repeat(5, axis=1)
    return rng.binomial(1, parents / 2).sum(axis=0), rng.normal(0, 1.5, 40).repeat(5)


def _repeats(rng):
    X = rng.normal(size=(35, 1500)).repeat(3, axis=0) + rng.normal(0, 0.5, (105, 1500))
    return X, rng.normal(0, 8, 35).repeat(3)


def _ancestries(rng):
    frequencies = np.clip(rng.uniform(0.2, 0.8, 500) + rng.normal(0, 0.15, (2, 500)), 0.02, 0.98)
    ancestry = np.repeat([0, 1], 100)
    return rng.binomial(2, frequencies[ancestry]), 1.5 * ancestry


# With the share of cases, or of events.
NULLS = {
    "independent": (_independent, 0.5),
    "rare variants, 8% cases or events": (_rare_variants, 0.08),
    "20% cases or events": (_independent, 0.2),
    "raw intensities": (_raw_intensities, 0.5),
    "families of five": (_families, 0.5),
    "three samples a patient": (_repeats, 0.5),
    "two ancestries": (_ancestries, 0.5),
}


def unrelated(family: str, case: str, seed: int) -> tuple[Array, Any]:
    rng, (make, share) = np.random.default_rng(seed), NULLS[case]
    X, shared = make(rng)
    if family == "binomial":
        return X, datasets.draw_labels(shared[:, None], [1], prevalence=share, random_state=rng)
    return X, datasets.draw_survival(shared[:, None], [1], censoring=1 - share, random_state=rng)

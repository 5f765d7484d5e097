"""Planted signals among columns that stand in for each other. Each design takes a random state."""

from functools import cache, partial

import numpy as np

from bench.accuracy.designs import MIXED, Array, Design, Problem, matrix
from corrsel import datasets

# In standard deviations of the noise, times the root of n: from clear to marginal.
_Z_SCORES = np.array([10, -7, 5])


@cache
def _whole(name: str) -> Array:
    return datasets.load(name)[0].to_numpy()


def _plant(X: Array, z_scores: Array, rng: np.random.Generator) -> Problem:
    return datasets.plant_signals(
        X, len(z_scores), signal=z_scores / np.sqrt(len(X)), random_state=rng
    )


def locus(random_state: int) -> Problem:
    return _plant(_whole("locus"), _Z_SCORES, np.random.default_rng(random_state))


def mice_window(random_state: int) -> Problem:
    """300 neighbouring markers of every other mouse."""
    rng, X = np.random.default_rng(random_state), _whole("mice")[::2]
    first = rng.integers(X.shape[1] - 300)
    return _plant(X[:, first : first + 300], _Z_SCORES, rng)


def tight_block(size: int, random_state: int) -> Problem:
    """One cause in the first `size` columns, which correlate at 0.98, beside 200 others."""
    rng = np.random.default_rng(random_state)
    X = rng.normal(size=(300, size + 200))
    X[:, :size] = np.sqrt(0.98) * rng.normal(size=(300, 1)) + np.sqrt(0.02) * X[:, :size]
    X, coef = (X - X.mean(axis=0)) / X.std(axis=0), np.zeros(size + 200)
    coef[rng.integers(size)] = 0.5
    return X, rng.normal(X @ coef), coef


def gasoline(random_state: int) -> Problem:
    """Spectra are measured far more exactly than genes act."""
    return _plant(_whole("gasoline"), 2 * _Z_SCORES[:2], np.random.default_rng(random_state))


def expression(name: str, random_state: int) -> Problem:
    return datasets.plant_signals(matrix(name), signal=MIXED, random_state=random_state)


BLOCKS = {f"block of {size}": size for size in (15, 100, 400)}
FAMILIES: dict[str, dict[str, Design]] = {
    "locus": {"locus": locus},
    "mice windows": {"mice": mice_window},
    "tight blocks": {name: partial(tight_block, size) for name, size in BLOCKS.items()},
    "gasoline": {"gasoline": gasoline},
    "expression": {
        name: partial(expression, name)
        for name in ("pomeroy", "west", "subramanian", "alon", "golub", "riboflavin")
    },
}
DESIGNS = {name: design for family in FAMILIES.values() for name, design in family.items()}

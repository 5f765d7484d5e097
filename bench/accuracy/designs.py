"""The problems with a known answer. Each design makes one from a seed."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from corrsel import datasets

Array = NDArray[np.float64]
Problem = tuple[Array, Array, Array]  # X, y and the true coefficients
Design = Callable[..., Problem]  # takes random_state

# Development used seeds below this one. Change nothing in corrsel on the evidence of the others.
FIRST_REPORTED_SEED = 1_000_000

MIXED = [1.5, -1.2, 0.9, -0.6, 0.4]
_STRONGER = (0.5, 0.7, 0.9)


@cache
def matrix(name: str) -> Array:
    # Only wheat has more rows, and on them LassoCV would take a third of the whole run.
    return datasets.load(name)[0].to_numpy()[:250]


def _planted(name: str, n_signals: int = 5, **options: object) -> Design:
    return lambda random_state: datasets.plant_signals(
        matrix(name), n_signals, random_state=random_state, **options
    )


def _heavy_tailed(design: Design) -> Design:
    """With Student's noise on three degrees of freedom, scaled to variance 1."""

    def make(random_state: int) -> Problem:
        rng = np.random.default_rng(random_state)
        X, _, coef = design(random_state=rng)
        return X, X @ coef + rng.standard_t(3, len(X)) / np.sqrt(3), coef

    return make


_independent = partial(datasets.make_independent, 100, 600)
_block = partial(datasets.make_block, 100, 600)
_exchangeable = partial(datasets.make_exchangeable, 100, 200)
_autoregressive = partial(datasets.make_autoregressive, 100, 1000)
_factor = partial(datasets.make_factor, 100, 1000)

FAMILIES: dict[str, dict[str, Design]] = {
    "real": {
        name: _planted(name)
        for name in ("pomeroy", "west", "subramanian", "alon", "golub", "riboflavin")
    },
    "sources": {
        "independent, signal 1": _independent,
        "independent, 0.2": partial(_independent, signal=0.2),
        "block, 1": _block,
        "block, 0.2": partial(_block, signal=0.2),
        **{
            f"exchangeable, {signal}": partial(_exchangeable, signal=signal)
            for signal in (0.1, 0.3, 0.5, 0.8)
        },
        **{
            f"strongly exchangeable, {signal}": partial(
                _exchangeable, correlations=_STRONGER, signal=signal
            )
            for signal in (0.3, 1)
        },
    },
    "others": {
        "AR(1), equal": _autoregressive,
        "AR(1), mixed": partial(_autoregressive, signal=MIXED),
        "AR(1), heavy tails": _heavy_tailed(partial(_autoregressive, signal=MIXED)),
        "factor, equal": _factor,
        "factor, mixed": partial(_factor, signal=MIXED),
        "exchangeable, mixed": partial(_exchangeable, signal=MIXED * 2),
        "riboflavin, mixed": _planted("riboflavin", signal=MIXED),
        "golub, heavy tails": _heavy_tailed(_planted("golub", signal=MIXED)),
        "alon, 1 signal": _planted("alon", 1),
        "hapmap, 15 signals": _planted("hapmap", 15, signal=np.multiply(MIXED * 3, 0.5)),
        "wheat, 10 signals": _planted("wheat", 10, signal=np.multiply(MIXED * 2, 0.4)),
        "independent, 25 signals": partial(datasets.make_independent, 200, 1000, 25),
    },
    "noise": {
        "independent, noise": partial(_independent, 0),
        "factor, heavy-tailed noise": _heavy_tailed(partial(_factor, 0)),
        "riboflavin, noise": _planted("riboflavin", 0),
    },
}

DESIGNS = {name: design for family in FAMILIES.values() for name, design in family.items()}

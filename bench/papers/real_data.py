"""Real data sets, read once in each process."""

from functools import cache

from bench.papers.simulation import Array
from corrsel.datasets import load, make_factor


@cache
def real_data(name: str, quick: bool) -> tuple[Array, Array | None]:
    """A quick run gets a simulated stand-in, so that it downloads nothing."""
    if quick:
        return make_factor(60, 300)[:2]
    X, y = load(name)
    rows = slice(60, 150) if name == "hapmap" else slice(None)  # the Asian subjects
    return X.to_numpy()[rows], None if y is None else y.to_numpy()[rows]

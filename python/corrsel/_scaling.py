"""Column scaling for code that studies a design without fitting it."""

import numpy as np
from numpy.typing import NDArray


def standardized(X: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a copy of X with every column at mean 0 and variance 1, or all 0 if constant."""
    # Subtracting a row first makes a constant column exactly 0, which a rounded mean would not.
    centered = X - X[0]
    centered -= centered.mean(axis=0)
    scale = centered.std(axis=0)
    centered /= np.where(scale > 0, scale, 1)
    return centered

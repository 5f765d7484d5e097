"""The linear model that every generator draws its response from."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Problem = tuple[Array, Array, Array]
Seed = int | np.random.Generator | None


def add_response(
    X: Array, support: NDArray[np.intp], signal: ArrayLike, noise: float, rng: np.random.Generator
) -> Problem:
    """Return X, y and coef, where y = X @ coef + Gaussian noise and coef[support] = signal."""
    values = np.asarray(signal, dtype=np.float64)
    if values.shape not in ((), support.shape):
        raise ValueError(
            f"signal must be one number or n_signals={support.size} numbers; "
            f"got shape {values.shape}."
        )
    if not np.isfinite(values).all():
        raise ValueError(f"signal must be finite; got {signal!r}.")
    if not 0 <= noise < np.inf:
        raise ValueError(f"noise is a standard deviation, finite and at least 0; got {noise!r}.")

    coef = np.zeros(X.shape[1])
    coef[support] = values
    return X, X[:, support] @ coef[support] + noise * rng.standard_normal(len(X)), coef

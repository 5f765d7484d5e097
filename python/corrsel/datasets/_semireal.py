"""A simulated response on a real design."""

from itertools import islice
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_scalar

from corrsel._scaling import standardized
from corrsel.datasets._response import Array, Problem, Seed, add_response

_COPY_CORRELATION = 1 - 1e-12


def plant_signals(
    X: ArrayLike,
    n_signals: int = 5,
    *,
    signal: ArrayLike = 1.0,
    noise: float = 1.0,
    random_state: Seed = 0,
) -> Problem:
    """Simulate a response from random standardised columns of a given matrix.

    A constant column never carries a signal. Nor does a copy of an earlier column (exact,
    negated, shifted or rescaled): no data can tell copies apart, and the estimators report the
    first of them.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The design, such as one from `load`. It is not changed.
    n_signals, signal, noise, random_state
        As in `make_independent`.

    Returns
    -------
    X : ndarray of shape (n_samples, n_features)
        The design with every column at mean 0 and variance 1, or all 0 if it was constant.
    y, coef : ndarray
        As in `make_independent`, for the standardised design.
    """
    check_scalar(n_signals, "n_signals", Integral, min_val=0)
    design = standardized(check_array(X, dtype=np.float64, ensure_min_samples=2, input_name="X"))
    rng = np.random.default_rng(random_state)

    candidates = rng.permutation(np.flatnonzero(design.any(axis=0)))
    originals = (column for column in candidates if not _copies_earlier_column(design, column))
    support = np.array(sorted(islice(originals, n_signals)), dtype=np.intp)
    if support.size < n_signals:
        raise ValueError(
            f"n_signals={n_signals}, but X has only {support.size} columns that are neither "
            "constant nor copies."
        )
    return add_response(design, support, signal, noise, rng)


def _copies_earlier_column(design: Array, column: int) -> bool:
    correlations = design[:, column] @ design[:, :column] / len(design)
    return bool((np.abs(correlations) > _COPY_CORRELATION).any())

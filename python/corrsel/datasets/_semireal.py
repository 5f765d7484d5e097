"""A simulated response on a real design."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array, check_scalar

from corrsel._input.data import read_data
from corrsel._prepare.prepared import prepare
from corrsel.datasets._response import Problem, Seed, add_response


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
    values = check_array(X, dtype=np.float64, ensure_min_samples=2, input_name="X")
    prepared = prepare(read_data(values))
    design = prepared.standardized()
    rng = np.random.default_rng(random_state)

    varying = rng.permutation(np.flatnonzero(prepared.design.norms))
    support = np.sort(varying[prepared.is_eligible[varying]][:n_signals])
    if support.size < n_signals:
        raise ValueError(
            f"n_signals={n_signals}, but X has only {support.size} columns that are neither "
            "constant nor copies."
        )
    return add_response(design, support, signal, noise, rng)

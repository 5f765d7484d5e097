"""Gaussian designs with unit variances, each drawn without a features x features matrix."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from corrsel.datasets._response import Array, Problem, Seed, add_response


def make_independent(
    n_samples: int = 100,
    n_features: int = 1000,
    n_signals: int = 5,
    *,
    signal: ArrayLike = 1.0,
    noise: float = 1.0,
    random_state: Seed = 0,
) -> Problem:
    """Simulate independent standard normal columns, of which the first few are signals.

    Parameters
    ----------
    n_samples, n_features : int
        The shape of X.
    n_signals : int
        The number of columns that y depends on. With 0, y is pure noise.
    signal : float or array-like of shape (n_signals,)
        Their coefficients, in column order.
    noise : float
        The standard deviation of the Gaussian noise in y.
    random_state : int, numpy.random.Generator or None
        The seed. None gives new data on every call.

    Returns
    -------
    X : ndarray of shape (n_samples, n_features)
    y : ndarray of shape (n_samples,)
        ``X @ coef`` plus noise.
    coef : ndarray of shape (n_features,)
        The true coefficients.
    """
    rng = np.random.default_rng(random_state)
    X = _white_noise(n_samples, n_features, n_signals, rng)
    return add_response(X, np.arange(n_signals), signal, noise, rng)


def make_block(
    n_samples: int = 100,
    n_features: int = 1000,
    n_signals: int = 5,
    *,
    correlation: float = 0.8,
    signal: ArrayLike = 1.0,
    noise: float = 1.0,
    random_state: Seed = 0,
) -> Problem:
    """Simulate two independent blocks of correlated columns: the signals, then the rest.

    This is the block-independent design of Miyazaki and Fujisawa (2026), "Generalized
    correlation shifting for Lasso".

    Parameters
    ----------
    n_samples, n_features, n_signals, signal, noise, random_state
        As in `make_independent`.
    correlation : float
        The correlation of any two columns in the same block.

    Returns
    -------
    X, y, coef : ndarray
        As in `make_independent`.
    """
    return make_exchangeable(
        n_samples,
        n_features,
        n_signals,
        correlations=(correlation, 0.0, correlation),
        signal=signal,
        noise=noise,
        random_state=random_state,
    )


def make_exchangeable(
    n_samples: int = 100,
    n_features: int = 200,
    n_signals: int = 10,
    *,
    correlations: tuple[float, float, float] = (0.3, 0.5, 0.8),
    signal: ArrayLike = 1.0,
    noise: float = 1.0,
    random_state: Seed = 0,
) -> Problem:
    """Simulate two correlated blocks of correlated columns: the signals, then the rest.

    This is the block-exchangeable design that motivates SPAC. At the default correlations the
    Lasso's irrepresentable condition fails.

    Parameters
    ----------
    n_samples, n_features, n_signals, signal, noise, random_state
        As in `make_independent`.
    correlations : (float, float, float)
        The correlation of two signals, of a signal and another column, and of two other
        columns. They must form a positive definite matrix, which depends on the block sizes.

    Returns
    -------
    X, y, coef : ndarray
        As in `make_independent`.
    """
    if np.shape(correlations) != (3,):
        raise ValueError(f"correlations must be three numbers; got {correlations!r}.")
    for correlation in correlations:
        _check_correlation(correlation)
    rng = np.random.default_rng(random_state)
    X = _white_noise(n_samples, n_features, n_signals, rng)

    # In white noise a block's mean is independent of the deviations from it, so the deviations
    # can be rescaled and the means replaced by ones with the right joint law.
    blocks = (X[:, :n_signals], X[:, n_signals:])
    sizes = np.array([max(block.shape[1], 1) for block in blocks])
    means = np.array([block.sum(axis=1) for block in blocks]) / sizes[:, None]
    root = _root_of_mean_covariance(n_signals, n_features - n_signals, correlations)
    new_means = root @ (means * np.sqrt(sizes)[:, None]) / np.sqrt(sizes)[:, None]
    for block, within, old, new in zip(blocks, correlations[::2], means, new_means, strict=True):
        block -= old[:, None]
        block *= np.sqrt(1 - within)
        block += new[:, None]
    return add_response(X, np.arange(n_signals), signal, noise, rng)


def make_autoregressive(
    n_samples: int = 100,
    n_features: int = 1000,
    n_signals: int = 5,
    *,
    correlation: float = 0.9,
    signal: ArrayLike = 1.0,
    noise: float = 1.0,
    random_state: Seed = 0,
) -> Problem:
    """Simulate columns whose correlation fades with distance, with signals at random places.

    Parameters
    ----------
    n_samples, n_features, n_signals, signal, noise, random_state
        As in `make_independent`.
    correlation : float
        Columns i and j have correlation ``correlation ** abs(i - j)``.

    Returns
    -------
    X, y, coef : ndarray
        As in `make_independent`.
    """
    _check_correlation(correlation)
    rng = np.random.default_rng(random_state)
    X = _white_noise(n_samples, n_features, n_signals, rng)
    X[:, 1:] *= np.sqrt(1 - correlation**2)
    for column in range(1, n_features):
        X[:, column] += correlation * X[:, column - 1]
    support = np.sort(rng.choice(n_features, n_signals, replace=False))
    return add_response(X, support, signal, noise, rng)


def make_factor(
    n_samples: int = 100,
    n_features: int = 1000,
    n_signals: int = 5,
    *,
    n_factors: int = 5,
    communality: float = 0.8,
    signal: ArrayLike = 1.0,
    noise: float = 1.0,
    random_state: Seed = 0,
) -> Problem:
    """Simulate columns driven by a few shared factors, of which the first few are signals.

    Each column loads on the factors in a direction of its own, drawn uniformly.

    Parameters
    ----------
    n_samples, n_features, n_signals, signal, noise, random_state
        As in `make_independent`.
    n_factors : int
        The number of independent latent factors.
    communality : float
        The share of each column's variance that the factors explain, from 0 to 1.

    Returns
    -------
    X, y, coef : ndarray
        As in `make_independent`.
    """
    check_scalar(n_factors, "n_factors", Integral, min_val=1)
    if not 0 <= communality <= 1:
        raise ValueError(f"communality must be from 0 to 1; got {communality!r}.")
    rng = np.random.default_rng(random_state)
    X = _white_noise(n_samples, n_features, n_signals, rng)
    loadings = rng.standard_normal((n_factors, n_features))
    loadings *= np.sqrt(communality) / np.linalg.norm(loadings, axis=0)
    X *= np.sqrt(1 - communality)
    X += rng.standard_normal((n_samples, n_factors)) @ loadings
    return add_response(X, np.arange(n_signals), signal, noise, rng)


def _white_noise(
    n_samples: int, n_features: int, n_signals: int, rng: np.random.Generator
) -> Array:
    check_scalar(n_samples, "n_samples", Integral, min_val=1)
    check_scalar(n_features, "n_features", Integral, min_val=1)
    check_scalar(n_signals, "n_signals", Integral, min_val=0, max_val=n_features)
    return rng.standard_normal((n_samples, n_features))


def _check_correlation(correlation: float) -> None:
    if not -1 < correlation < 1:
        raise ValueError(f"A correlation must be above -1 and below 1; got {correlation!r}.")


def _root_of_mean_covariance(
    n_signals: int, n_others: int, correlations: tuple[float, float, float]
) -> Array:
    """Return the Cholesky factor of the covariance of the blocks' sums over sqrt(size).

    The whole correlation matrix has this 2 x 2 matrix's eigenvalues, and otherwise only one
    minus a within-block correlation, so it is positive definite exactly when this one is.
    """
    among_signals, between, among_others = correlations
    cross = between * np.sqrt(n_signals * n_others)
    covariance = [
        [1 + (n_signals - 1) * among_signals, cross],
        [cross, 1 + (n_others - 1) * among_others],
    ]
    if np.linalg.eigvalsh(covariance)[0] <= 1e-12:
        raise ValueError(
            f"The correlations {correlations} are not positive definite for blocks of "
            f"{n_signals} and {n_others} columns. Raise those within the blocks, or bring the "
            "one between them closer to 0."
        )
    return np.linalg.cholesky(covariance).astype(np.float64)

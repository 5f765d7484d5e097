import itertools
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import toeplitz

from corrsel.datasets import (
    make_autoregressive,
    make_block,
    make_exchangeable,
    make_factor,
    make_independent,
)
from helpers.covariances import exchangeable_covariance

every_generator = pytest.mark.parametrize(
    "make", [make_independent, make_block, make_exchangeable, make_autoregressive, make_factor]
)


def assert_covariance(X, expected):
    """Whitening first also exposes errors along the directions of least variance."""
    white = X @ np.linalg.inv(np.linalg.cholesky(expected)).T
    assert_allclose(white.T @ white / len(X), np.eye(X.shape[1]), atol=7 / np.sqrt(len(X)))


def test_independent_covariance():
    assert_covariance(make_independent(20_000, 12)[0], np.eye(12))


@pytest.mark.parametrize("n_signals", [0, 1, 5, 12])
def test_block_covariance(n_signals):
    X, _, coef = make_block(20_000, 12, n_signals)
    assert_covariance(X, exchangeable_covariance(12, n_signals, (0.8, 0, 0.8)))
    assert_array_equal(np.flatnonzero(coef), np.arange(n_signals))


@pytest.mark.parametrize(
    ("n_features", "correlations"),
    [
        (200, (0.3, 0.5, 0.8)),
        (200, (0.5, 0.7, 0.9)),
        (150, (0.5, 0.7, 0.9)),
        (15, (-0.1, -0.05, 0.4)),
    ],
)
def test_exchangeable_covariance(n_features, correlations):
    X, _, _ = make_exchangeable(10_000, n_features, 10, correlations=correlations)
    assert_covariance(X, exchangeable_covariance(n_features, 10, correlations))


@pytest.mark.parametrize(("n_features", "n_signals"), [(4, 1), (9, 3), (60, 20)])
def test_exchangeable_accepts_exactly_the_positive_definite(n_features, n_signals):
    for correlations in itertools.product([-0.6, -0.03, 0.3, 0.52, 0.9], repeat=3):
        covariance = exchangeable_covariance(n_features, n_signals, correlations)
        if np.linalg.eigvalsh(covariance)[0] > 0:
            X, _, _ = make_exchangeable(2, n_features, n_signals, correlations=correlations)
            assert np.isfinite(X).all()
        else:
            with pytest.raises(ValueError, match="not positive definite"):
                make_exchangeable(2, n_features, n_signals, correlations=correlations)


@pytest.mark.parametrize("correlation", [0.9, -0.5])
def test_autoregressive_covariance(correlation):
    X, _, _ = make_autoregressive(20_000, 12, correlation=correlation)
    assert_covariance(X, toeplitz(correlation ** np.arange(12)))


def test_factors_explain_their_share_of_unit_variances():
    X, _, _ = make_factor(20_000, 30, n_factors=3, communality=0.7)
    covariance = np.cov(X.T)
    eigenvalues = np.linalg.eigvalsh(covariance)
    assert_allclose(np.diag(covariance), 1, atol=0.04)
    assert_allclose(eigenvalues[:-3], 0.3, atol=0.03)
    assert eigenvalues[-3] > 3


@every_generator
def test_response_is_the_signals_plus_noise(make):
    X, y, coef = make(5000, 8, 3, signal=[2, -1, 0.5], noise=0.3)
    assert_array_equal(coef[coef != 0], [2, -1, 0.5])
    assert_allclose(np.linalg.lstsq(X, y, rcond=None)[0], coef, atol=0.05)
    assert np.std(y - X @ coef) == pytest.approx(0.3, rel=0.05)


@every_generator
def test_the_seed_decides_the_data(make):
    assert_array_equal(make()[1], make(random_state=0)[1])
    assert not np.allclose(make()[1], make(random_state=1)[1])


@every_generator
def test_memory_is_proportional_to_the_design(make):
    tracemalloc.start()
    X, _, _ = make(20, 5000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * X.nbytes


@every_generator
@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("n_samples", 0, ValueError),
        ("n_features", 10.5, TypeError),
        ("n_signals", -1, ValueError),
        ("n_signals", 10**6, ValueError),
        ("signal", [1, 2], ValueError),
        ("signal", np.inf, ValueError),
        ("noise", -1, ValueError),
        ("noise", np.nan, ValueError),
    ],
)
def test_bad_shared_arguments_are_named(make, name, value, error):
    with pytest.raises(error, match=name):
        make(**{name: value})


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (make_block, {"correlation": 1}, "below 1"),
        (make_block, {"correlation": -0.1}, "not positive definite"),
        (make_exchangeable, {"correlations": 0.5}, "three numbers"),
        (make_exchangeable, {"correlations": (0.3, np.nan, 0.8)}, "below 1"),
        (make_autoregressive, {"correlation": -1}, "above -1"),
        (make_factor, {"n_factors": 0}, "n_factors"),
        (make_factor, {"communality": 1.1}, "communality"),
    ],
)
def test_bad_structure_is_refused(make, arguments, message):
    with pytest.raises(ValueError, match=message):
        make(**arguments)

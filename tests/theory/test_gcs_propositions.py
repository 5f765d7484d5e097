"""Proposition 1, Theorem 2 and Example 1 of Miyazaki and Fujisawa (2026).

Condition 1 is that the kept left singular vectors of X span the signal columns.
"""

import itertools
from dataclasses import astuple

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag, orth

from corrsel.diagnostics import irrepresentable_value, sign_recovery
from helpers.covariances import exchangeable_covariance

N_SIGNALS = 5
SIGNS = np.array([1.0, -1, 1, 1, -1])


def condition_1_holds(X, kept):
    signals = X[:, :N_SIGNALS]
    return np.allclose(kept @ kept.T @ signals, signals)


def lemma_1_terms(X, noise):
    """Return mu, epsilon, gamma and eta of the paper's equation 4."""
    n = len(X)
    signals, others = X[:, :N_SIGNALS], X[:, N_SIGNALS:]
    inverse = np.linalg.inv(signals.T @ signals / n)
    epsilon, gamma = inverse @ signals.T @ noise / n, inverse @ SIGNS
    mu = others.T @ signals @ gamma / n
    return mu, epsilon, gamma, others.T @ (noise - signals @ epsilon) / n


@pytest.fixture
def wide_problem():
    """X, noise, and left singular vectors of which the last 12 span the signal columns."""
    rng = np.random.default_rng(0)
    left = orth(rng.standard_normal((30, 30)))
    right = rng.standard_normal((60, 30))
    right[:N_SIGNALS, :18] = 0
    right = np.linalg.qr(right).Q  # Orthogonalising from the left keeps those zeros.
    X = left * rng.uniform(5, 15, 30) @ right.T
    assert_allclose(np.abs(left.T @ np.linalg.svd(X).U).max(axis=1), 1)
    return X, rng.standard_normal(30), left


@pytest.mark.parametrize(("first_kept", "unchanged"), [(15, True), (22, False)])
def test_proposition_1_only_eta_changes_under_condition_1(wide_problem, first_kept, unchanged):
    X, noise, left = wide_problem
    projector = left[:, first_kept:] @ left[:, first_kept:].T
    assert condition_1_holds(X, left[:, first_kept:]) == unchanged
    coef, alpha = np.r_[SIGNS, np.zeros(55)], 0.1
    y = X @ coef + noise
    recovery = sign_recovery(projector @ X, projector @ y, coef, alpha, standardize=False)
    mu, epsilon, gamma, eta = lemma_1_terms(projector @ X, projector @ noise)
    assert astuple(recovery) == pytest.approx(
        (np.abs(mu + eta / alpha).max(), (SIGNS * (SIGNS + epsilon - alpha * gamma)).min())
    )

    original = sign_recovery(X, y, coef, alpha, standardize=False)
    values = [irrepresentable_value(coef, X=data, standardize=False) for data in (X, projector @ X)]
    assert np.isclose(recovery.smallest_signed_coef, original.smallest_signed_coef) == unchanged
    assert np.isclose(*values) == unchanged
    assert not np.isclose(recovery.largest_outside_gradient, original.largest_outside_gradient)


def equicorrelated(size, correlation):
    return exchangeable_covariance(size, size, (correlation, 0, 0))


def limiting_design(covariance):
    """Return X with exactly this sample covariance, and its left singular vectors."""
    n_samples = len(covariance) + 10
    basis = orth(np.random.default_rng(0).standard_normal((n_samples, len(covariance))))
    X = np.sqrt(n_samples) * basis @ np.linalg.cholesky(covariance).T
    return X, np.linalg.svd(X, full_matrices=False).U


def test_theorem_2_gcs_can_keep_the_signals_where_ocs_cannot():
    X, left = limiting_design(block_diag(equicorrelated(5, 0.8), equicorrelated(20, 0.1)))
    assert not any(condition_1_holds(X, left[:, dropped:]) for dropped in range(1, 25))

    kept = left[:, np.linalg.norm(left.T @ X[:, :N_SIGNALS], axis=1) > 1e-8]
    assert kept.shape[1] == N_SIGNALS
    assert condition_1_holds(X, kept)
    assert_allclose(kept.T @ X[:, N_SIGNALS:], 0, atol=1e-10)  # so every objective is 0


@pytest.mark.parametrize("other_block", [95, 5])
def test_example_1_the_region_where_ocs_breaks_condition_1(other_block):
    def excess_eigenvalue(size, correlation):
        return (size - 1) * correlation if correlation > 0 else -correlation

    outcomes = set()
    grid = itertools.product([-0.2, -0.003, 0.1, 0.5, 0.9], [-0.01, 0.001, 0.03, 0.3, 0.8])
    for among_signals, among_others in grid:
        others = [equicorrelated(other_block, among_others)] * (95 // other_block)
        X, left = limiting_design(block_diag(equicorrelated(5, among_signals), *others))
        inside = excess_eigenvalue(5, among_signals) > excess_eigenvalue(other_block, among_others)
        assert condition_1_holds(X, left[:, 1:]) != inside
        outcomes.add(inside)
    assert outcomes == {True, False}

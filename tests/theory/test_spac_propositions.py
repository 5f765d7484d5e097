"""SPAC's two propositions on the block-exchangeable design.

Both are limits in the block sizes, so the tests use large blocks and keep off the boundaries.
With q signals whose signs sum to m, the propositions' L is q / |m|.
"""

import itertools

import numpy as np
import pytest
from scipy.stats import zscore

from corrsel.datasets import make_exchangeable
from corrsel.diagnostics import (
    irrepresentable_value,
    sign_recovery,
    transformed_irrepresentable_value,
)
from helpers.covariances import exchangeable_covariance

BLOCK = 100
SIZES = (0.2, 0.35, 0.5, 0.65, 0.9)


def designs():
    """Yield the grid's correlations that are valid at any block size, with their covariances."""
    for among_signals, size, among_others in itertools.product(SIZES, repeat=3):
        if size**2 <= among_signals * among_others:
            for between in (size, -size):
                correlations = (among_signals, between, among_others)
                yield correlations, exchangeable_covariance(2 * BLOCK, BLOCK, correlations)


def coef_with(sign_ratio):
    n_negative = round(BLOCK * (1 - 1 / sign_ratio) / 2)
    return np.repeat([-1.0, 1.0, 0.0], [n_negative, BLOCK - n_negative, BLOCK])


@pytest.mark.parametrize("sign_ratio", [1, 1.25])
def test_proposition_1_the_lasso_fails_only_if_correlations_rise_away_from_the_signals(sign_ratio):
    failures = [
        correlations
        for correlations, covariance in designs()
        if irrepresentable_value(coef_with(sign_ratio), covariance=covariance) >= 1
    ]
    assert failures
    for among_signals, between, among_others in failures:
        assert abs(between) >= among_signals * sign_ratio
        assert among_others >= abs(between) > among_signals


@pytest.mark.parametrize("sign_ratio", [1, 1.25])
def test_proposition_2_its_bound_gives_the_transformed_condition(sign_ratio):
    coef, rescued = coef_with(sign_ratio), 0
    for (among_signals, between, among_others), covariance in designs():
        bound = np.sqrt((1 - among_signals) / (1 - among_others)) * among_signals * sign_ratio
        if abs(between) < 0.9 * bound:
            assert transformed_irrepresentable_value(coef, covariance=covariance) < 1
            rescued += irrepresentable_value(coef, covariance=covariance) > 1
        elif abs(between) > 1.3 * bound:
            assert transformed_irrepresentable_value(coef, covariance=covariance) > 1
    assert rescued


def test_proposition_2_spac_recovers_signs_where_the_lasso_cannot():
    X, y, coef = make_exchangeable(5000, correlations=(0.3, 0.5, 0.8))
    factors = np.sqrt(np.diag(np.linalg.inv(np.corrcoef(X.T))))
    # Dividing a column by its factor is the same as multiplying its penalty by it.
    assert sign_recovery(zscore(X) / factors, y - y.mean(), coef, 0.2, standardize=False)
    assert not any(sign_recovery(X, y, coef, alpha) for alpha in np.geomspace(1e-3, 5, 10))

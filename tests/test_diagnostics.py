import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import toeplitz
from scipy.sparse import csr_array
from scipy.stats import zscore
from sklearn.linear_model import Lasso

from corrsel.datasets import make_autoregressive, make_exchangeable, make_independent
from corrsel.diagnostics import (
    irrepresentable_value,
    sign_recovery,
    transformed_irrepresentable_value,
)
from helpers.covariances import exchangeable_covariance

both_values = pytest.mark.parametrize(
    "value", [irrepresentable_value, transformed_irrepresentable_value]
)


@pytest.mark.parametrize(
    ("correlations", "precisions", "plain", "transformed"),
    [
        ((0.3, 0.5, 0.8), (1.458394, 4.973905), 1.351, 0.732),
        ((0.5, 0.7, 0.9), (3.502488, 9.950249), 1.273, 0.755),
    ],
)
def test_population_values(correlations, precisions, plain, transformed):
    covariance = exchangeable_covariance(200, 10, correlations)
    coef = np.repeat([1.0, 0.0], [10, 190])
    assert irrepresentable_value(coef, covariance=covariance) == pytest.approx(plain, abs=5e-4)
    for diagonal in (None, np.repeat(precisions, [10, 190])):
        assert transformed_irrepresentable_value(
            coef, covariance=covariance, precision_diagonal=diagonal
        ) == pytest.approx(transformed, abs=5e-4)


@pytest.mark.parametrize("n_negative", [0, 2, 5, 9])
def test_exchangeable_closed_form_with_mixed_signs(n_negative):
    coef = np.repeat([-3.0, 0.5, 0.0], [n_negative, 10 - n_negative, 30])
    value = irrepresentable_value(coef, covariance=exchangeable_covariance(40, 10, (0.3, 0.5, 0.8)))
    assert value == pytest.approx(0.5 * abs(10 - 2 * n_negative) / (1 + 9 * 0.3))


def test_autoregressive_closed_form_for_a_column_between_two_signals():
    covariance = toeplitz(0.7 ** np.arange(5))
    value = irrepresentable_value([0, 1, 0, 1, 0], covariance=covariance)
    assert value == pytest.approx(2 * 0.7 / (1 + 0.7**2))


@both_values
def test_data_give_the_value_of_their_covariance_in_any_units(value):
    X, _, coef = make_exchangeable(60, 12, 3, signal=[1, -1, 1])
    rescaled = X * np.geomspace(1e-12, 1e6, 12)
    expected = pytest.approx(value(coef, covariance=np.corrcoef(X.T)))
    assert value(coef, X=X + 1e4) == expected
    assert value(coef, X=rescaled) == expected
    assert value(coef, covariance=np.cov(rescaled.T)) == expected


def test_unstandardised_values_follow_the_units():
    X = np.array([[1.0, 3.0], [0.0, 4.0]])  # X'X = [[1, 3], [3, 25]], with determinant 16
    for design in ({"X": X}, {"covariance": X.T @ X}):
        assert irrepresentable_value([1, 0], standardize=False, **design) == pytest.approx(3)
        assert transformed_irrepresentable_value(
            [1, 0], standardize=False, **design
        ) == pytest.approx(3 * np.sqrt(25 / 1))


@both_values
@pytest.mark.parametrize("coef", [[0, 0], [1, -1]])
def test_empty_and_full_models_have_value_zero(value, coef):
    assert value(coef, covariance=[[1, 0.5], [0.5, 1]]) == 0


def test_wide_data_need_a_precision_diagonal_and_no_square_matrix():
    X, _, coef = make_independent(20, 5000)
    tracemalloc.start()
    with pytest.raises(ValueError, match="Pass precision_diagonal"):
        transformed_irrepresentable_value(coef, X=X)
    diagonal = np.where(coef != 0, 1, 4)
    value = transformed_irrepresentable_value(coef, X=X, precision_diagonal=diagonal)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert value == pytest.approx(irrepresentable_value(coef, X=X) / 2)
    assert peak < 5 * X.nbytes


def test_an_infinite_precision_excludes_a_column():
    covariance = toeplitz([1, 0.5, 0.25])
    assert transformed_irrepresentable_value(
        [1, 0, 0], covariance=covariance, precision_diagonal=[1, np.inf, 1]
    ) == pytest.approx(0.25)


@pytest.mark.parametrize("standardize", [True, False])
def test_sign_recovery_predicts_the_lasso(standardize):
    outcomes = set()
    for seed in range(12):
        X, y, coef = make_autoregressive(
            50, 70, 3, correlation=0.4, signal=[1, -1, 0.7], noise=0.5, random_state=seed
        )
        X, y = X * np.linspace(0.7, 1.5, 70) + 0.1, y + 0.1
        for alpha in np.geomspace(0.05, 1, 8):
            lasso = Lasso(alpha, fit_intercept=standardize, tol=1e-12, max_iter=10**5)
            lasso.fit(zscore(X) if standardize else X, y)
            recovery = sign_recovery(X, y, coef, alpha, standardize=standardize)
            assert bool(recovery) == np.array_equal(np.sign(lasso.coef_), np.sign(coef))
            if recovery:
                smallest = np.abs(lasso.coef_[coef != 0]).min()
                assert recovery.smallest_signed_coef == pytest.approx(smallest)
            outcomes.add((recovery.largest_outside_gradient < 1, recovery.smallest_signed_coef > 0))
    assert outcomes >= {(True, True), (True, False), (False, True)}


def test_without_noise_the_gradient_is_the_irrepresentable_value():
    X, y, coef = make_exchangeable(noise=0)
    recovery = sign_recovery(X, y, coef, 0.01)
    assert recovery.largest_outside_gradient == pytest.approx(irrepresentable_value(coef, X=X))
    assert not recovery


def test_the_empty_model_is_recovered_above_the_first_alpha():
    X, y, coef = make_independent(30, 50, 0)
    first_alpha = np.abs(zscore(X).T @ y).max() / 30
    assert sign_recovery(X, y, coef, 1.001 * first_alpha)
    assert not sign_recovery(X, y, coef, 0.999 * first_alpha)


@both_values
@pytest.mark.parametrize(
    ("coef", "design", "message"),
    [
        ([1, 0], {}, "exactly one"),
        ([1, 0], {"X": np.eye(2), "covariance": np.eye(2)}, "exactly one"),
        ([1, 0], {"covariance": np.ones((3, 2))}, "square"),
        ([1, 0], {"covariance": [[1, 0], [0, 0]]}, "positive diagonal"),
        ([1, 0], {"covariance": [[1, 0.5], [0, 1]]}, "symmetric"),
        ([1, 0], {"X": [[1, np.nan], [0, 1]]}, "NaN"),
        ([1, 0, 0], {"covariance": np.eye(2)}, "each of the 2 columns"),
        ([1, np.nan], {"covariance": np.eye(2)}, "coef has NaN"),
    ],
)
def test_bad_input_is_refused(value, coef, design, message):
    with pytest.raises(ValueError, match=message):
        value(coef, **design)


@pytest.mark.parametrize("second_column", [lambda x: 1 - 3 * x, lambda x: np.full_like(x, 0.1)])
def test_dependent_columns_are_refused(second_column):
    X, y, coef = make_independent(30, 5, 2)
    X[:, 1] = second_column(X[:, 0])
    with pytest.raises(ValueError, match="linearly dependent"):
        irrepresentable_value(coef, X=X)
    with pytest.raises(ValueError, match="linearly dependent"):
        sign_recovery(X, y, coef, 0.1)
    with pytest.raises(ValueError, match="Pass precision_diagonal"):
        transformed_irrepresentable_value([0, 0, 1, 0, 0], X=X)


@pytest.mark.parametrize("diagonal", [[1, 0], [np.inf, 1], [1, np.nan], [1]])
def test_bad_precision_diagonals_are_refused(diagonal):
    with pytest.raises(ValueError, match="precision_diagonal"):
        transformed_irrepresentable_value([1, 0], covariance=np.eye(2), precision_diagonal=diagonal)


def test_masks_have_no_signs():
    with pytest.raises(TypeError, match="no signs"):
        irrepresentable_value([True, False], covariance=np.eye(2))


@pytest.mark.parametrize("alpha", [0, np.nan, np.inf])
def test_bad_alphas_are_refused(alpha):
    with pytest.raises(ValueError, match="alpha must be"):
        sign_recovery(*make_independent(10, 6), alpha)


def test_data_are_read_as_the_estimators_read_them():
    X, y, coef = make_independent(30, 8)
    frame = pd.DataFrame(X).add_prefix("g")
    response, named = pd.Series(y), pd.Series(coef, frame.columns)
    expected = sign_recovery(X, y, coef, 0.1).largest_outside_gradient
    for data in frame, csr_array(X):
        found = sign_recovery(data, response, named, 0.1)
        assert found.largest_outside_gradient == pytest.approx(expected)
    with pytest.raises(ValueError, match="rows would be mismatched"):
        sign_recovery(frame, response[::-1], coef, 0.1)
    with pytest.raises(ValueError, match="Column 'g1' of X"):
        irrepresentable_value(coef, X=frame.assign(g1=pd.Categorical([1, 2, 3] * 10)))
    for design in {"X": frame}, {"covariance": frame.cov()}:
        with pytest.raises(ValueError, match="labels of coef"):
            irrepresentable_value(named[::-1], **design)

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import zscore

from corrsel.datasets import plant_signals


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(50, 7, (30, 6))


def test_response_comes_from_standardised_columns(X):
    X.flags.writeable = False
    design, y, coef = plant_signals(X, 2, signal=[3, -1], noise=0)
    assert_allclose(design, zscore(X))
    assert_array_equal(coef[coef != 0], [3, -1])
    assert_allclose(y, zscore(X) @ coef)


def test_a_frame_gives_the_same_as_its_array(X):
    assert_allclose(plant_signals(pd.DataFrame(X))[1], plant_signals(X)[1])


def test_any_column_can_be_drawn(X):
    coefs = [plant_signals(X, 1, random_state=seed)[2] for seed in range(60)]
    assert np.sum(coefs, axis=0).min() > 0


def test_no_signals_give_pure_noise(X):
    _, y, coef = plant_signals(X, 0, noise=0)
    assert not y.any()
    assert not coef.any()


def test_constants_and_later_copies_never_carry_a_signal(X):
    a, b, c = X.T[:3]
    awkward = np.column_stack([np.full(30, 0.1), a, a, 1e-12 * b, 3 - 2 * a, b, c + 1e9])
    for seed in range(10):
        design, _, coef = plant_signals(awkward, 3, random_state=seed)
        assert_array_equal(np.flatnonzero(coef), [1, 3, 6])
    assert not design[:, 0].any()
    with pytest.raises(ValueError, match="only 3 columns"):
        plant_signals(awkward, 4)


def test_missing_values_are_refused(X):
    X[2, 3] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        plant_signals(X)

import numpy as np
import pytest
from numpy.testing import assert_allclose

from corrsel import SpikeSlabRegression
from corrsel.datasets import make_autoregressive, make_block, make_exchangeable, make_independent
from helpers.enumeration import exact_posterior

PROBLEMS = {
    "noise": make_independent(30, 6, 0),
    "one column": make_independent(12, 1, 1, signal=0.5),
    "mixed sizes": make_autoregressive(40, 8, 3, signal=[2, -0.6, 0.3]),
    "equal sizes": make_independent(25, 8, 4, signal=[0.7, -0.7, 0.7, -0.7]),
    "cluster": make_block(61, 9, 4, signal=0.25),
    "less predictable": make_exchangeable(50, 8, 3, signal=0.4),
}


def long_run(X, y, **options):
    return SpikeSlabRegression(tol=0, max_sweeps=8000, **options).fit(X, y)


def two_explanations(seed):
    """y is nearly the sum of the first four columns, and as nearly that of the next four."""
    rng = np.random.default_rng(seed)
    X, signal = rng.standard_normal((40, 9)), 2 * rng.standard_normal(40)
    for block in X[:, :4], X[:, 4:8]:
        block += ((signal - block.sum(axis=1)) / 4)[:, None]
    X[:, :8] += 1e-4 * rng.standard_normal((40, 8))
    return X, signal + 0.01 * rng.standard_normal(40)


@pytest.mark.parametrize("name", PROBLEMS)
def test_probabilities_and_coefficients_equal_enumeration(name):
    X, y, _ = PROBLEMS[name]
    supports, weights, mean = exact_posterior(X, y)
    model = long_run(X, y)
    assert_allclose(model.inclusion_probabilities_, weights @ supports, atol=0.015)
    assert_allclose(model.coef_, mean, atol=0.015)


@pytest.mark.parametrize("seed", [1, 2])
def test_distant_modes_get_their_exact_weights(seed):
    X, y = two_explanations(seed)
    supports, weights, _ = exact_posterior(X, y)
    first, second = (
        (supports[:, :8] == (np.arange(8) < 4)),
        (supports[:, :8] == (np.arange(8) >= 4)),
    )
    modes = weights @ first.all(axis=1), weights @ second.all(axis=1)
    assert min(modes) > 0.1
    assert sum(modes) > 0.9
    model = SpikeSlabRegression().fit(X, y)
    assert_allclose(model.inclusion_probabilities_, weights @ supports, atol=0.04)


def test_selection_has_the_highest_expected_f1_of_all_sets():
    X, y, _ = PROBLEMS["mixed sizes"]
    supports, weights, _ = exact_posterior(X, y)
    chosen = np.vstack([supports, long_run(X, y).get_support()]).astype(float)
    totals = chosen.sum(axis=1)[:, None] + supports.sum(axis=1)
    scores = np.where(totals > 0, 2 * chosen @ supports.T / np.maximum(totals, 1), 1) @ weights
    assert scores[-1] > scores.max() - 0.005

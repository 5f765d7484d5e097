import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from corrsel import (
    GCSRegression,
    PenalizedRegression,
    StabilitySelection,
    SureScreening,
    datasets,
)
from helpers import reference


def _low_rank():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((25, 12)) @ rng.standard_normal((12, 40))
    return X, X[:, 0] + rng.standard_normal(25)


DESIGNS = {
    "wide": lambda: datasets.make_autoregressive(20, 45, correlation=0.6)[:2],
    "tall": lambda: datasets.make_block(40, 14, correlation=0.5)[:2],
    "rank-deficient": _low_rank,
}


@pytest.mark.parametrize("objective", ["max", "A", "D", "E"])
@pytest.mark.parametrize("span_check", ["mean", "min"])
@pytest.mark.parametrize("lower", [[], [0, 1]], ids=["no lower set", "lower set"])
@pytest.mark.parametrize("design", DESIGNS)
def test_search_equals_brute_force(design, lower, span_check, objective):
    X, y = DESIGNS[design]()
    options = {"objective": objective, "span_check": span_check}
    for threshold in 0.7, 0.2:
        model = GCSRegression(r2_threshold=threshold, lower_set=lower, upper_set=[0, 1, 2, 3])
        kept = model.set_params(noise="gaussian", **options).fit(X, y).kept_components_
        assert kept.tolist() == reference.greedy_search(
            X, lower, [0, 1, 2, 3], threshold, **options
        )


@pytest.mark.parametrize("standardize", [False, True])
def test_path_solves_the_projected_problem(standardize):
    X, y, _ = datasets.make_block(30, 50)
    X, y = reference.standardize(X), y - y.mean()
    model = GCSRegression(r2_threshold=0.7, alpha=0.2, refit=False, standardize=standardize)
    kept = reference.left_vectors(X)[:, model.fit(X, y).kept_components_]
    assert kept.shape[1] < 29
    projected = kept @ kept.T @ X
    levels = 0.2 * (projected.std(axis=0) if standardize else np.ones(50))
    expected = reference.coordinate_descent(projected, kept @ kept.T @ y, levels)
    assert_allclose(model.coef_, expected, atol=1e-8)


def test_threshold_one_is_the_plain_penalty_even_with_covariates():
    X, y, _ = datasets.make_block(50, 120)
    shifted = GCSRegression(r2_threshold=1, covariates=[7, 8]).fit(X, y)
    plain = PenalizedRegression(covariates=[7, 8]).fit(X, y)
    assert_allclose(shifted.path_.coef.toarray(), plain.path_.coef.toarray(), atol=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_estimated_sets_are_those_of_stability_selection_and_screening(seed):
    # Weak signals put frequencies near the cutoff, where ending the vote too soon would show.
    X, y, _ = datasets.make_independent(80, 100, 12, signal=0.4, random_state=seed)
    model = GCSRegression(noise="gaussian").fit(X, y)
    selectors = StabilitySelection(q=10, noise="gaussian"), SureScreening(noise="gaussian")
    lower, upper = (selector.fit(X, y).get_support(True) for selector in selectors)
    assert_array_equal(model.lower_set_, lower)
    assert_array_equal(model.upper_set_, np.union1d(lower, upper))


def test_one_search_serves_all_thresholds():
    X, y, _ = datasets.make_factor(60, 200)
    options = {"criterion": "bic", "max_features": 12}
    table = GCSRegression(**options).fit(X, y).tuning_table()
    for threshold, rows in table.groupby("r2_threshold"):
        alone = GCSRegression(r2_threshold=threshold, **options).fit(X, y).tuning_table()
        assert_allclose(rows.score, alone.score)


@pytest.mark.parametrize("objective", ["max", "A"])
def test_n_components_removes_only_leading_directions(objective):
    X, y, _ = datasets.make_factor(30, 80, n_factors=4, communality=0.95)
    sets = {"lower_set": [0], "upper_set": [0, 1, 2], "objective": objective}
    model = GCSRegression(r2_threshold=0.2, n_components=4, noise="gaussian", **sets).fit(X, y)
    kept = reference.greedy_search(X, [0], [0, 1, 2], 0.2, objective, removable=4)
    assert 0 < len(model.removal_order_) < 4
    assert model.kept_components_.tolist() == [k for k in kept if k < 4]
    assert_allclose(model.singular_values_, np.linalg.svd(reference.standardize(X))[1][:4])


def test_screen_narrows_the_columns_but_keeps_names_and_known_sets():
    X, y, _ = datasets.make_independent(100, 900, 3, signal=2)
    X = pd.DataFrame(X[:, ::-1]).add_prefix("g")
    model = GCSRegression(screen=30, lower_set="g5", covariates="g9").fit(X, y)
    assert model.get_feature_names_out().tolist() == ["g9", "g897", "g898", "g899"]
    assert model.lower_set_.tolist() == [5]
    assert len(np.unique(model.path_.coef.indices)) <= 32


def test_spectrum_that_spans_twelve_orders_of_magnitude():
    rng = np.random.default_rng(0)
    left = np.linalg.qr(np.column_stack([np.ones(26), rng.standard_normal((26, 25))]))[0][:, 1:]
    right = np.linalg.qr(rng.standard_normal((60, 25)))[0]
    values = np.logspace(0, -12, 25)
    X = left * values @ right.T
    model = GCSRegression(standardize=False, noise="gaussian").fit(X, X[:, 0])
    assert_allclose(model.singular_values_, values, rtol=1e-3)

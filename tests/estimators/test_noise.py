"""Data that break the textbook's noise, under the defaults."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, Ridge

from bench.noise import nulls
from corrsel import (
    PCSimple,
    PenalizedRegression,
    SpikeSlabRegression,
    StabilitySelection,
    SureScreening,
)
from corrsel.datasets import make_independent
from helpers.estimators import ALL, REGRESSORS, SELECTIVE, each, easy_problem, fit, selected

MAIN = {name: SELECTIVE[name] for name in ("lasso", "gcs", "spac")} | {
    "spike-slab": SpikeSlabRegression(max_sweeps=80, tol=0.3),
    "stability": StabilitySelection(),
}
SIMULATED = [case for case in nulls.DEVELOPED if case is not nulls.raw_intensities]


@pytest.mark.parametrize("case", SIMULATED, ids=lambda case: case.__name__)
@each({name: MAIN[name] for name in ("lasso", "spike-slab", "stability")})
def test_an_unrelated_y_usually_gives_nothing(estimator, case):
    found = [selected(estimator, *case(np.random.default_rng(seed))) for seed in range(6)]
    assert sum(map(bool, found)) <= 2


@each(ALL)
@pytest.mark.parametrize("slip", [10, 1e7])
def test_a_wild_row_is_named_and_changes_nothing(estimator, slip):
    X, y = easy_problem()
    y = pd.Series(10 + y, index=[f"s{i}" for i in range(80)])
    spoilt = y.where(y.index != "s7", slip * y)
    model = fit(estimator, X, spoilt)
    table = model.summary()
    assert model.noise_.outliers == ["s7"]
    assert "'s7'" in str(model.noise_)
    assert table.noise.str.contains("1 wild row").all()
    assert_allclose(table.coef[["x0", "x1", "x2"]], [2, -1.8, 1.6], atol=0.25)


@each(MAIN)
@pytest.mark.parametrize("sign", [1, -1])
def test_a_multiplicative_y_is_selected_on_a_log_scale_and_predicted_on_its_own(estimator, sign):
    X, y = easy_problem()
    y = 3 + sign * np.exp(y / 2)
    model = fit(estimator, X, y)
    assert model.get_support(True).tolist() == [0, 1, 2]
    assert model.noise_.scale.startswith("log(" if sign > 0 else "-log(")
    if hasattr(model, "predict"):
        assert model.predict(X).mean() == pytest.approx(y.mean(), rel=0.02)


def test_coefficients_are_least_squares_on_the_scale_of_y():
    X, y = easy_problem()
    model = PenalizedRegression().fit(X, np.exp(y / 2))
    assert_allclose(model.coef_[:3], LinearRegression().fit(X[:, :3], np.exp(y / 2)).coef_)


def test_clean_data_get_the_textbook_fit():
    X, y = easy_problem()
    learnt, presumed = (
        PenalizedRegression(noise=noise).fit(X, y) for noise in ("auto", "gaussian")
    )
    assert (learnt.noise_.brief, presumed.noise_.brief) == ("plain", "presumed plain")
    assert_allclose(learnt.coef_, presumed.coef_)


@pytest.mark.parametrize("options", [{"noise": "gaussian"}, {"criterion": "bic"}, {"alpha": 0.5}])
def test_the_textbook_learns_nothing(options):
    X, y = easy_problem()
    y[7] = 100
    assert PenalizedRegression(**options).fit(X, y).noise_.brief == "presumed plain"


def test_weights_count_as_inverse_variances_only_if_they_are():
    X, y, coef = make_independent(150, 200, 3)
    weights = np.random.default_rng(0).lognormal(size=150)
    true = X @ coef + (y - X @ coef) / np.sqrt(weights)
    found = [
        PenalizedRegression().fit(X, each, weights).noise_.unequal_variances for each in (true, y)
    ]
    assert found == [None, "does not depend on its weight"]


@each(SELECTIVE)
def test_groups_share_their_noise(estimator):
    """X says little of the groups, but its last columns are constant within them."""
    rng, groups = np.random.default_rng(0), np.arange(120) // 6
    X, y = easy_problem(120, 200)
    X[:, 150:] = rng.normal(size=(20, 50))[groups]
    model = clone(estimator).fit(
        X, y + 1.5 * rng.normal(size=20)[groups], groups=groups.astype(str)
    )
    assert model.get_support(True).tolist() == [0, 1, 2]
    assert model.noise_.grouped > 0.7


@pytest.mark.parametrize("case", [nulls.three_samples_a_patient, nulls.two_ancestries])
@each({name: MAIN[name] for name in ("lasso", "spike-slab")})
def test_a_signal_is_found_among_related_rows(estimator, case):
    X, y = case(np.random.default_rng(1))
    model = fit(estimator, X, y + X[:, 5] / X[:, 5].std())
    assert model.get_support(True).tolist() == [5]
    assert model.noise_.background > 0.1


def test_lost_degrees_of_freedom_are_counted():
    X, y = nulls.covariates_regressed_out(np.random.default_rng(0))
    model = PenalizedRegression().fit(X.round(4), (y + 3 * X[:, 5]).round(4))
    assert (model.noise_.lost_dof, model.get_support(True).tolist()) == (25, [5])


@each({name: MAIN[name] for name in ("lasso", "spike-slab")})
def test_a_dense_background_is_predicted_and_not_selected(estimator):
    rng = np.random.default_rng(0)
    X = rng.normal(5, 2, (1200, 400))
    y = rng.normal(X @ rng.normal(0, 0.05, 400))
    model = fit(estimator, X[:200], y[:200])
    oracle = Ridge(alpha=1 / 0.05**2).fit(X[:200], y[:200])
    assert model.get_support().sum() <= 2
    assert model.score(X[200:], y[200:]) > oracle.score(X[200:], y[200:]) - 0.05 > 0.2


@each(REGRESSORS)
def test_equal_rows_of_non_carriers_all_count(estimator):
    rng, X, y = np.random.default_rng(0), np.zeros((300, 60)), np.zeros(300)
    X[np.arange(60).repeat(2), rng.integers(0, 60, 120)], y[:60] = 1, rng.random(60) < 0.8
    model = fit(estimator, X, y)
    assert model.predict(X).mean() == pytest.approx(y.mean())
    assert model.score(X, y) > -1e-9


def test_every_copy_of_a_row_keeps_its_weight():
    X, y = easy_problem(40)
    X, y, weights = X.repeat(2, axis=0), y.repeat(2), np.random.default_rng(0).uniform(0.2, 2, 80)
    model = PenalizedRegression().fit(X, y, weights)
    assert_allclose(model.coef_[:3], LinearRegression().fit(X[:, :3], y, weights).coef_)


@each(MAIN | {"pc-simple": PCSimple()})
def test_a_rounded_copy_does_not_hide_a_signal(estimator):
    for seed in range(3):
        X, y = easy_problem(seed=seed)
        X[:, 9] = np.round(22 * X[:, 0])
        assert fit(estimator, X, y).get_support()[[0, 9]].any()


def screened(seed, signal=0):
    X, y, _ = make_independent(100, 5000, 1, signal=signal, random_state=seed)
    return SureScreening(20, noise="gaussian").fit_transform(X, y), y


@each(MAIN | {"cv": PenalizedRegression(criterion="cv")})
def test_columns_that_were_screened_on_y(estimator):
    with pytest.warns(UserWarning, match="filtered on y.*screened_from"):
        fit(estimator, *screened(0))
    assert (
        sum(len(selected(estimator, *screened(seed), screened_from=5000)) for seed in range(5)) <= 2
    )
    assert selected(estimator, *screened(0, signal=1), screened_from=5000)[0] == 0


@pytest.mark.parametrize("options", [{"noise": "robust"}, {"screened_from": 5}])
def test_refuses_bad_options(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        PenalizedRegression(**options).fit(*easy_problem())

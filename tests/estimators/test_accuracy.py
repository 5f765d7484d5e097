"""What the defaults achieve, on data with a known answer."""

import numpy as np
from sklearn.model_selection import KFold

from corrsel import GCSRegression, PenalizedRegression, SPACRegression, StabilitySelection
from corrsel.datasets import make_exchangeable, make_independent
from corrsel.metrics import f1
from helpers.estimators import REGRESSORS, SELECTIVE, each, fit, selected

MAIN = {name: SELECTIVE[name] for name in ("lasso", "scad", "mcp", "gcs")}
DEFAULTS = {name: model for name, model in REGRESSORS.items() if name != "mcp-cv"}


def mean_f1(estimator, make, replicates):
    problems = (make(seed) for seed in range(replicates))
    return np.mean([f1(coef, fit(estimator, X, y).coef_) for X, y, coef in problems])


@each(MAIN)
def test_five_strong_signals(estimator):
    assert mean_f1(estimator, lambda s: make_independent(100, 600, random_state=s), 30) >= 0.9


@each(DEFAULTS)
def test_pure_noise_usually_gives_an_empty_model(estimator):
    problems = [make_independent(100, 600, 0, random_state=seed)[:2] for seed in range(40)]
    assert np.mean([not selected(estimator, X, y) for X, y in problems]) >= 0.85


def test_stability_selection_is_usually_empty_on_wide_noise():
    problems = [make_independent(50, 5000, 0, random_state=seed)[:2] for seed in range(20)]
    assert np.mean([not selected(StabilitySelection(), X, y) for X, y in problems]) >= 0.85


def test_gcs_beats_the_lasso_under_bic_when_the_set_is_known():
    options = {"criterion": "bic", "max_features": 40}
    gcs = GCSRegression(r2_threshold=0.7, lower_set=range(5), upper_set=range(5), **options)
    scores = [
        mean_f1(model, lambda s: make_independent(100, 1000, random_state=s), 30)
        for model in (gcs, PenalizedRegression(**options))
    ]
    assert scores[0] >= scores[1] + 0.25


def test_spac_wins_where_the_irrepresentable_condition_fails():
    def make(seed):
        return make_exchangeable(correlations=(0.5, 0.7, 0.9), random_state=seed)

    assert mean_f1(SPACRegression(), make, 15) >= 0.9
    assert mean_f1(PenalizedRegression(max_features=45), make, 15) < 0.2


@each(REGRESSORS)
def test_25_strong_signals_are_not_cut_off(estimator):
    X, y, _ = make_independent(200, 1000, 25)
    unscreened = {"screen": None} if "screen" in estimator.get_params() else {}
    found = fit(estimator, X, y, **unscreened).get_support()[:25].sum()
    must_find_all = any(estimator is SELECTIVE[name] for name in ("scad", "mcp", "spike-slab"))
    # The elastic net takes in many false variables before its last true ones, and a fold of two
    # thirds of the rows cannot find them all.
    is_hindered = any(estimator is SELECTIVE[name] for name in ("enet", "mcp-cv"))
    assert found >= (25 if must_find_all else 15 if is_hindered else 22)


@each(SELECTIVE)
def test_proxies_of_a_covariate_are_not_selected(estimator):
    adjusted, unadjusted = [], []
    for seed in range(10):
        X, y, _ = make_independent(80, 200, 1, signal=2, random_state=seed)
        X[:, 1:21] = X[:, [0]] + 0.4 * X[:, 1:21]
        adjusted.append(fit(estimator, X, y, covariates=0).get_support()[1:21].sum())
        unadjusted.append(fit(MAIN["lasso"], X[:, 1:], y).get_support()[:20].sum())
    assert sum(adjusted) <= 2
    assert min(unadjusted) >= 1


@each(REGRESSORS)
def test_cross_validated_r2_is_not_above_zero_on_noise(estimator):
    X, y, _ = make_independent(50, 5000, 0)
    predictions = np.empty(50)
    for train, test in KFold(5).split(X):
        predictions[test] = fit(estimator, X[train], y[train]).predict(X[test])
    assert np.mean((y - predictions) ** 2) > 0.95 * y.var()

"""The criteria, against their definitions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, KFold, LeaveOneGroupOut, ShuffleSplit

from corrsel import GCSRegression, PenalizedRegression, SPACRegression, datasets, fit_path
from corrsel.metrics import f1
from helpers import reference
from helpers.estimators import PATH_BASED, each, easy_problem, fit, selected


@pytest.mark.parametrize("refit", [True, False])
@pytest.mark.parametrize(("criterion", "gamma"), [("bic", 0), ("ebic", 0.7)])
@pytest.mark.parametrize("shape", [(50, 200), (600, 12)])
@pytest.mark.parametrize(
    "estimator", [PenalizedRegression("scad"), GCSRegression(r2_threshold=0.8)]
)
def test_scores_are_those_of_the_original_data(estimator, shape, criterion, gamma, refit):
    X, y, _ = datasets.make_autoregressive(*shape)
    options = {
        "criterion": criterion,
        "ebic_gamma": 0.7,
        "refit": refit,
        "max_features": 20,
        "noise": "gaussian",
    }
    model = fit(estimator, X, y, covariates=4, **options)
    expected = []
    for coef, intercept in zip(model.path_.coef.toarray().T, model.path_.intercept, strict=True):
        support = np.flatnonzero(coef)
        rss = ((y - X @ coef - intercept) ** 2).sum()
        if refit:
            rss = reference.least_squares_rss(X, y, support)
        expected.append(reference.ebic(rss, len(support) - 1, shape[0], shape[1] - 1, gamma))
    table = model.tuning_table()
    assert_allclose(table.score, expected, atol=1e-6)
    assert table.score[table.chosen].item() == pytest.approx(min(expected), abs=1e-5)
    assert table.alpha[table.chosen].item() == model.alpha_


@each(PATH_BASED)
def test_refitted_coefficients_are_weighted_least_squares(estimator):
    X, y = easy_problem()
    X, weights = X * np.linspace(1, 9, 120) + 5, np.linspace(0.5, 2, 80)
    model = fit(estimator, X, y, weights, covariates=[7, 50])
    support = model.get_support()
    expected = LinearRegression().fit(X[:, support], y, weights)
    assert_allclose(model.coef_[support], expected.coef_)
    assert_allclose(model.predict(X), expected.predict(X[:, support]))


def test_a_covariate_is_a_penalty_factor_of_zero():
    X, y, _ = datasets.make_block(50, 100)
    model = PenalizedRegression(alpha=0.1, refit=False, covariates=[2, 60]).fit(X + 3, y)
    path = fit_path(X + 3, y, alphas=[0.1], penalty_factor={2: 0, 60: 0})
    assert_allclose(model.coef_, path.coef.toarray()[:, 0], atol=1e-10)
    assert_allclose(model.intercept_, path.intercept[0])


def test_a_given_alpha_leaves_the_other_grid_to_the_criterion():
    model = GCSRegression(alpha=0.3).fit(*easy_problem())
    table = model.tuning_table()
    assert (len(table), set(table.alpha), model.alpha_) == (8, {0.3}, 0.3)


def test_a_given_alpha_past_max_features_is_not_cut_off_in_silence():
    with pytest.warns(UserWarning, match="more than max_features=4"):
        model = PenalizedRegression(alpha=0.001, max_features=4).fit(*easy_problem())
    assert model.get_support().sum() <= 4


def test_more_signals_than_the_data_can_hold_is_not_cut_off_in_silence():
    X, y, _ = datasets.make_independent(60, 60, 28, signal=np.geomspace(3000, 1, 28), noise=0.01)
    with pytest.warns(UserWarning, match="a larger one may be better"):
        PenalizedRegression("mcp", noise="gaussian").fit(X, y)


@pytest.mark.parametrize(
    "estimator", [PenalizedRegression("adaptive"), GCSRegression(screen=30), SPACRegression()]
)
def test_cross_validation_learns_everything_inside_the_fold(estimator):
    X, y = easy_problem(45, 60)
    weights, folds = np.linspace(1, 3, 45), KFold(3)
    if isinstance(estimator, GCSRegression):
        estimator.set_params(r2_threshold=0.8)
    errors = np.empty(45)
    for train, test in folds.split(X):
        model = fit(estimator, X[train], y[train], weights[train], alpha=0.2, covariates=5)
        errors[test] = (y[test] - model.predict(X[test])) ** 2
    model = fit(estimator, X, y, weights, alpha=0.2, covariates=5, criterion="cv", cv=folds)
    assert_allclose(model.tuning_table().score, np.average(errors, weights=weights))


def test_cross_validation_curve_and_one_standard_error_rule():
    X, y, _ = datasets.make_independent(60, 100)
    errors = []
    for train, test in KFold(5).split(X):
        path = fit_path(X[train], y[train], alphas=100)
        errors.append(((y[test, None] - X[test] @ path.coef - path.intercept) ** 2).mean(axis=0))
    model = PenalizedRegression(criterion="cv", cv=KFold(5), refit=False, one_standard_error=True)
    table = model.fit(X, y).tuning_table()
    assert_allclose(table.score[:80], np.mean(errors, axis=0)[:80])
    assert_allclose(table.std_error[:80], np.std(errors, axis=0, ddof=1)[:80] / np.sqrt(5))
    best = table.loc[table.score.idxmin()]
    within = table[table.score <= best.score + best.std_error]
    assert within.n_selected.min() == model.get_support().sum() < best.n_selected


@pytest.mark.parametrize("cv", [4, GroupKFold(4), LeaveOneGroupOut()])
def test_grouped_folds_do_not_learn_repeated_noise(cv):
    X, y, _ = datasets.make_independent(24, 200, 0)
    X, y, groups = X.repeat(6, axis=0), y.repeat(6), np.repeat([f"s{i}" for i in range(24)], 6)
    rng, estimator = np.random.default_rng(0), PenalizedRegression(criterion="cv", noise="gaussian")
    X, y = rng.normal(X, 0.01), rng.normal(y, 0.01)  # exact repeats would be kept together anyway
    leaky = fit(estimator, X, y)
    grouped = estimator.set_params(cv=cv).fit(X, y, groups=groups)
    assert leaky.tuning_table().score.min() < 0.3 * y.var()
    assert grouped.tuning_table().score.min() > 0.7 * y.var()


@pytest.mark.parametrize("estimator", [PenalizedRegression(), GCSRegression()])
@pytest.mark.parametrize("noise", ["auto", "gaussian"])
def test_cross_validation_does_not_select_from_noise(estimator, noise):
    problems = (datasets.make_independent(50, 200, 0, random_state=seed)[:2] for seed in range(15))
    sizes = [len(selected(estimator, X, y, criterion="cv", noise=noise)) for X, y in problems]
    assert np.count_nonzero(sizes) <= 2
    assert max(sizes) <= 10


def test_one_hold_out_split_keeps_the_strong_variables():
    estimator = PenalizedRegression(
        criterion="cv", cv=ShuffleSplit(1, test_size=0.3, random_state=0)
    )
    for seed in range(40):
        assert selected(estimator, *easy_problem(seed=seed))[:3] == [0, 1, 2]


@pytest.mark.parametrize("estimator", [PenalizedRegression(), GCSRegression(r2_threshold=0.8)])
def test_the_default_takes_the_step_that_agrees_best_with_the_most_probable_model(estimator):
    X, y, _ = datasets.make_independent(60, 80, 3, signal=[3, 3, 1], noise=0.5)
    X[:, 3:5] = X[:, :2].sum(axis=1, keepdims=True) + 0.5 * X[:, 3:5]  # these enter first
    model = fit(estimator, X, y)
    table, summary = model.tuning_table(), model.summary()
    assert sorted(summary.index[summary.in_best_model]) == ["x0", "x1", "x2"]
    agreement = [f1(np.arange(80) < 3, step) for step in model.path_.coef.toarray().T]
    assert_allclose(table.score, 1 - np.array(agreement))
    assert table.chosen.argmax() == np.argmax(agreement)
    assert model.get_support().sum() > 3


def test_ebic_is_chosen_by_its_name_or_by_its_weight():
    X, y = easy_problem()
    options = [{}, {"criterion": "ebic"}, {"ebic_gamma": 0.5}, {"criterion": "bic"}]
    models = [PenalizedRegression(**each).fit(X, y) for each in options]
    assert [model.criterion_ for model in models] == ["evidence", "ebic", "ebic", "bic"]
    assert [model.ebic_gamma_ for model in models] == [1, 1, 0.5, 0]


def test_the_table_goes_on_past_the_choice():
    table = PenalizedRegression().fit(*datasets.make_independent(80, 500, 0)[:2]).tuning_table()
    assert table.chosen[0]
    assert table.score.idxmin() == 0
    assert table.n_selected.max() >= 10


def test_an_elastic_net_that_outgrows_the_data_keeps_its_penalised_fit():
    X, y, _ = datasets.make_independent(60, 200)
    estimator = PenalizedRegression("enet", alpha=0.02, l1_ratio=0.1)
    model = fit(estimator, X, y)
    assert model.get_support().sum() > 60
    assert_allclose(model.coef_, fit(estimator, X, y, refit=False).coef_)


@pytest.mark.parametrize("estimator", [PenalizedRegression(), GCSRegression()])
@pytest.mark.parametrize("n", [100, 1000])
def test_a_dominant_signal_does_not_hide_the_rest(estimator, n):
    X, y, _ = datasets.make_independent(n, 200, 3, signal=[3, 1, 1], noise=0.3)
    support = fit(estimator, X, y + 30_000 * X[:, 0]).get_support()
    assert support[:3].all()
    assert support.sum() <= 5

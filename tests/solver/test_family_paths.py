"""Logistic and Cox paths against their optimality conditions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from corrsel import datasets, fit_path
from helpers.data import real_data
from helpers.optimality import worst_violation

DRAW = {"binomial": datasets.draw_labels, "cox": datasets.draw_survival}
every_family = pytest.mark.parametrize("family", DRAW)
every_penalty = pytest.mark.parametrize("penalty", ["lasso", "enet", "scad", "mcp"])


def assert_optimal(X, y, penalty, alphas=30, **options):
    path = fit_path(X, y, penalty, alphas=alphas, **options)
    assert worst_violation(X, y, path, penalty, **options) < 1e-6
    return path


def simulate(family, n=60, p=150):
    X, _, coef = datasets.make_autoregressive(n, p, 3)
    return X, DRAW[family](X, coef)


@every_family
@every_penalty
@pytest.mark.parametrize("shape", [(60, 300), (200, 15)])
def test_simulated_designs(shape, penalty, family):
    path = assert_optimal(*simulate(family, *shape), penalty, family=family)
    sizes = np.diff(path.coef.indptr)
    assert sizes[0] == 0 < sizes[1]


@every_family
@every_penalty
@pytest.mark.parametrize("standardize", [True, False])
def test_heavy_tails_rare_variants_and_copies(standardize, penalty, family):
    rng = np.random.default_rng(0)
    X = np.hstack([rng.standard_cauchy((50, 40)), rng.random((50, 40)) < 0.04])
    X = np.hstack([X, -X[:, :5]])
    y = DRAW[family](np.tanh(X[:, :2]), [2, -2])
    assert_optimal(X, y, penalty, family=family, standardize=standardize)


@every_family
@every_penalty
def test_weights_factors_ties_and_strata(penalty, family):
    X, y = simulate(family)
    rng = np.random.default_rng(0)
    options = {
        "sample_weight": rng.exponential(size=60) * (rng.random(60) < 0.9),
        "penalty_factor": np.r_[0, 0, np.inf, rng.uniform(0.5, 2, 147)],
    }
    if family == "cox":
        y["time"], options["strata"] = np.ceil(2 * y["time"]), rng.choice(["a", "b", "c"], 60)
    assert assert_optimal(X, y, penalty, family=family, **options).coef.toarray()[:2, 0].all()


@pytest.mark.parametrize("penalty", ["lasso", "mcp"])
@pytest.mark.parametrize(
    ("name", "family"), [("alon", "binomial"), ("west", "binomial"), ("sorlie", "cox")]
)
def test_real_outcomes(name, family, penalty):
    assert_optimal(*real_data(name), penalty, family=family)


def separable(family):
    X = datasets.make_independent(30, 20)[0]
    ranked = pd.DataFrame({"time": np.exp(-X[:, 0]), "event": True})
    return X, X[:, 0] > 0 if family == "binomial" else ranked


@every_family
@every_penalty
def test_given_alphas_are_solved_in_full_beyond_separation(penalty, family):
    alphas = np.geomspace(0.1, 1e-6, 6)
    assert len(assert_optimal(*separable(family), penalty, alphas, family=family).alphas) == 6


@every_family
def test_an_unpenalised_column_may_separate(family):
    path = assert_optimal(*separable(family), "lasso", family=family, penalty_factor=[0] + [1] * 19)
    assert len(path.alphas) == 1


def test_an_automatic_grid_ends_at_the_first_saturated_model():
    X, y = separable("binomial")
    path = fit_path(X, y, family="binomial", alpha_min_ratio=1e-8)
    margins = np.where(y, 1, -1)[:, None] * (X @ path.coef + path.intercept)
    deviances = np.logaddexp(0, -margins).sum(axis=0)
    assert deviances[-1] <= 1e-3 * deviances[0] < deviances[-2]


def test_integer_weights_are_repeated_rows_in_a_logistic_path():
    X, y = simulate("binomial")
    counts = np.random.default_rng(0).integers(0, 4, 60)
    weighted = fit_path(X, y, family="binomial", sample_weight=counts)
    repeated = fit_path(X.repeat(counts, axis=0), y.repeat(counts), family="binomial")
    assert_allclose(weighted.coef.toarray(), repeated.coef.toarray(), atol=1e-5)


def test_a_logistic_path_without_an_intercept():
    X, y = simulate("binomial")
    path = assert_optimal(X + 1, y, "lasso", family="binomial", fit_intercept=False)
    assert not path.intercept.any()

"""fit_path against peers, and its options."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNet, LinearRegression, enet_path

from corrsel import datasets, fit_path
from helpers.reference import standardize

NCVREG = json.loads((Path(__file__).parent / "ncvreg_paths.json").read_text())


@pytest.fixture
def data():
    X, y, _ = datasets.make_autoregressive(50, 80, correlation=0.5)
    return X * np.linspace(0.5, 3, 80) + 2, y + 1


@pytest.mark.parametrize("reference", NCVREG["fits"], ids=lambda fit: fit["penalty"])
def test_agrees_with_ncvreg(reference):
    path = fit_path(
        NCVREG["X"],
        NCVREG["y"],
        reference["penalty"].lower(),
        alphas=NCVREG["alphas"],
        penalty_factor=reference["penalty_factor"],
    )
    assert_allclose(path.coef.toarray(), reference["coef"], atol=1e-6)
    assert_allclose(path.intercept, reference["intercept"], atol=1e-6)


@pytest.mark.parametrize(("penalty", "l1_ratio"), [("lasso", 1), ("enet", 0.3)])
@pytest.mark.parametrize("shape", [(40, 90), (700, 30)])
def test_agrees_with_scikit_learn(shape, penalty, l1_ratio):
    X, y, _ = datasets.make_autoregressive(*shape, correlation=0.5)
    X, y = standardize(X), y - y.mean()
    path = fit_path(X, y, penalty, l1_ratio=l1_ratio, alphas=30)
    coef = enet_path(X, y, l1_ratio=l1_ratio, alphas=path.alphas, tol=1e-14, max_iter=10**6)[1]
    assert_allclose(path.coef.toarray(), coef, atol=1e-6)
    assert_allclose(path.alphas[0], np.abs(y @ X).max() / len(y) / l1_ratio)
    assert_allclose(path.alphas[-1] / path.alphas[0], 0.01 if shape[0] < shape[1] else 1e-4)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_weights_and_unscaled_columns_agree_with_scikit_learn(data, fit_intercept):
    weights = np.random.default_rng(0).exponential(size=50)
    options = {"sample_weight": weights, "fit_intercept": fit_intercept, "standardize": False}
    path = fit_path(*data, "enet", alphas=[0.2], **options)
    peer = ElasticNet(0.2, fit_intercept=fit_intercept, tol=1e-14, max_iter=10**6)
    peer.fit(*data, sample_weight=weights)
    assert_allclose(path.coef.toarray()[:, 0], peer.coef_, atol=1e-6)
    assert_allclose(path.intercept[0], peer.intercept_, atol=1e-6)


def test_integer_weights_are_repeated_or_removed_rows(data):
    X, y = data
    counts = np.random.default_rng(0).integers(0, 4, 50)
    weighted = fit_path(X, y, sample_weight=7 * counts)
    repeated = fit_path(X.repeat(counts, axis=0), y.repeat(counts), alphas=weighted.alphas)
    assert_allclose(weighted.coef.toarray(), repeated.coef.toarray(), atol=1e-9)
    assert_allclose(weighted.intercept, repeated.intercept, atol=1e-9)


def test_factors_of_zero_and_infinity_by_name(data):
    X = pd.DataFrame(data[0]).add_prefix("g")
    first = fit_path(X, data[1]).coef.indices[0]
    path = fit_path(X, data[1], penalty_factor={"g7": 0, f"g{first}": np.inf})
    coef = path.coef.toarray()
    assert np.flatnonzero(coef[:, 0]).tolist() == [7]
    assert np.count_nonzero(coef[:, 1]) > 1
    assert coef[7].all()
    assert not coef[first].any()


def test_all_factors_zero_is_least_squares(data):
    X, y = data[0][:, :20], data[1]
    path = fit_path(X, y, penalty_factor=np.zeros(20))
    assert_allclose(path.coef.toarray()[:, -1], LinearRegression().fit(X, y).coef_, atol=1e-9)
    with pytest.raises(ValueError, match=r"80 columns .* only 50 samples"):
        fit_path(*data, penalty_factor=np.zeros(80))


def test_max_features_ends_the_path_before_it_is_exceeded(data):
    full, short = fit_path(*data), fit_path(*data, max_features=9)
    count = np.argmax(np.diff(full.coef.indptr) > 9)
    assert_allclose(short.coef.toarray(), full.coef.toarray()[:, :count], atol=1e-12)


def test_given_alphas_are_sorted_and_solved_in_full(data):
    path = fit_path(*data, "mcp", alphas=[1e-5, 100, 0.1, 0.1])
    assert_array_equal(path.alphas, [100, 0.1, 0.1, 1e-5])


@pytest.mark.parametrize("penalty", ["scad", "mcp"])
def test_one_small_alpha_is_reached_along_a_path(penalty):
    X, y, coef = datasets.make_independent(100, 2000, 10, noise=0.3)
    assert_array_equal(fit_path(X, y, penalty, alphas=[0.15]).coef.indices, np.flatnonzero(coef))


def test_copies_are_not_merged_and_ties_go_to_the_first(data):
    X = np.column_stack([data[0], data[0]])
    assert fit_path(X, data[1]).coef.indices.max() < 80
    halves = fit_path(X, data[1], "enet").coef.toarray().reshape(2, 80, -1)
    assert_allclose(halves[0], halves[1], atol=1e-6)


def test_failure_to_converge_warns_once_and_names_the_alphas():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((30, 1)) + 1e-8 * rng.standard_normal((30, 3))
    y = rng.standard_normal(30)
    with pytest.warns(ConvergenceWarning, match="alpha = .*1e-12") as caught:
        fit_path(X, y, alphas=[1e-12])
    assert len(caught) == 1

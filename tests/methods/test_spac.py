import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from corrsel import PenalizedRegression, SPACRegression, datasets
from helpers import reference
from helpers.covariances import exchangeable_covariance
from helpers.optimality import penalty_value


@pytest.fixture
def data():
    X, y, _ = datasets.make_autoregressive(40, 12, 3, correlation=0.7)
    return reference.standardize(X), y - y.mean()


def diagonal(X, y, precision, **options):
    return SPACRegression(precision=precision, **options).fit(X, y).precision_diagonal_


def ridge_coef(X, y):
    squares = np.linalg.svd(X)[1][: min(X.shape[1], len(y) - 1)] ** 2
    return reference.ridge_by_leave_one_out(X, y, np.median(squares) * np.logspace(-4, 4, 49))


@pytest.mark.parametrize("penalty", ["lasso", "adaptive"])
def test_minimises_the_talks_convex_loss_in_gamma(data, penalty):
    X, y = data
    model = SPACRegression(penalty, precision="ols", alpha=0.03, refit=False).fit(X, y)
    d = np.diag(np.linalg.inv(np.corrcoef(X.T)))
    weights = np.sqrt(d) / np.abs(ridge_coef(X, y)) if penalty == "adaptive" else 1
    gamma = reference.coordinate_descent(X * np.sqrt(d), y, 0.03 * d * weights)
    assert 1 < np.count_nonzero(gamma) < 12
    assert_allclose(model.spac_, gamma, atol=1e-8)


@pytest.mark.parametrize("penalty", ["scad", "mcp"])
def test_minimises_the_talks_concave_loss_in_gamma(penalty):
    X, y, _ = datasets.make_autoregressive(200, 5, 3, correlation=0.3, signal=[1, -0.4, 0.3])
    X, y, d = reference.standardize(X), y - y.mean(), np.array([1, 2, 1.5, 3, 1.2])
    model = SPACRegression(penalty, precision=d, alpha=0.12, refit=False).fit(X, y)

    def loss(gamma):
        fit = np.mean((y - X @ (np.sqrt(d) * gamma)) ** 2) / 2
        return fit + d @ penalty_value(penalty, np.abs(gamma), 0.12)

    best = minimize(loss, np.zeros(5), method="Powell", options={"xtol": 1e-10, "ftol": 1e-14})
    assert loss(model.spac_) <= best.fun + 1e-12
    assert_allclose(model.spac_, best.x, atol=1e-4)


@pytest.mark.parametrize("shape", [(40, 12), (15, 30)])
def test_adaptive_lasso_starts_from_the_best_ridge(shape):
    X, y, _ = datasets.make_autoregressive(*shape, 3, signal=2)
    X, y = reference.standardize(X), y - y.mean()
    model = PenalizedRegression("adaptive", alpha=0.05, refit=False).fit(X, y)
    expected = reference.coordinate_descent(X, y, 0.05 / np.abs(ridge_coef(X, y)))
    assert_allclose(model.coef_, expected, atol=1e-8)


@pytest.mark.parametrize(
    ("correlations", "expected"),
    [((0.3, 0.5, 0.8), (1.458394, 4.973905)), ((0.5, 0.7, 0.9), (3.502488, 9.950249))],
)
def test_population_values(correlations, expected):
    white = np.linalg.qr(reference.standardize(np.random.default_rng(0).random((260, 200))))[0]
    X = white @ np.linalg.cholesky(exchangeable_covariance(200, 10, correlations)).T
    assert_allclose(diagonal(X, X[:, 0], "ols"), np.repeat(expected, [10, 190]), atol=1e-6)


@pytest.mark.parametrize("shape", [(30, 70), (60, 10)])
def test_nodewise_is_the_square_root_lasso(shape):
    X, y, _ = datasets.make_autoregressive(*shape, correlation=0.8)
    level, nodes = np.sqrt(2 * np.log(shape[1]) / shape[0]), [0, 4, 9]
    variances = [
        reference.square_root_lasso_variance(reference.standardize(X), j, level) for j in nodes
    ]
    assert_allclose(1 / diagonal(X * 3 + 1, y, "nodewise")[nodes], variances, rtol=1e-5)


@pytest.mark.filterwarnings("ignore:Models were limited")
def test_ridge_is_proportional_to_each_ridge_minimum_and_scaled_like_nodewise():
    X, y, _ = datasets.make_exchangeable(30, 50)
    X = reference.standardize(X)
    ridge = np.median(np.linalg.svd(X)[1][:29] ** 2) / 10
    minima = []
    for j in range(50):
        others = np.delete(X, j, axis=1)
        coef = np.linalg.solve(others.T @ others + ridge * np.eye(49), others.T @ X[:, j])
        minima.append(((X[:, j] - others @ coef) ** 2).sum() + ridge * coef @ coef)
    d = diagonal(X, y, "ridge")
    assert_allclose(d * minima, d[0] * minima[0])
    assert np.median(d / diagonal(X, y, "nodewise")) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("precision", ["ols", "nodewise", "ridge"])
def test_copies_share_a_value_and_sums_are_bounded(data, precision):
    X, y = data
    copied = diagonal(np.column_stack([X, -2 * X[:, 3]]), y, precision)
    assert_allclose(copied, diagonal(X, y, precision)[[*range(12), 3]])
    near = diagonal(np.column_stack([X, X[:, 3] + 1e-4 * y]), y, precision)
    assert_allclose(near, copied)
    summed = diagonal(np.column_stack([X, X[:, 3] + X[:, 9] + 1e-4 * y]), y, precision)
    assert np.median(summed) < summed[3] <= summed.max() <= 100.001 * np.median(summed)


def test_ols_is_refused_on_wide_data():
    with pytest.raises(ValueError, match=r"singular .* Use 'nodewise'"):
        diagonal(*datasets.make_independent(20, 30)[:2], "ols")

"""Every path meets its optimality conditions over all the columns."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrsel import datasets, fit_path
from helpers.data import real_data
from helpers.optimality import penalty_value, worst_violation

PENALTIES = ["lasso", "enet", "scad", "mcp"]
every_penalty = pytest.mark.parametrize("penalty", PENALTIES)

DESIGNS = {
    "independent": lambda: datasets.make_independent(60, 700),
    "block": lambda: datasets.make_block(60, 300),
    "exchangeable": lambda: datasets.make_exchangeable(correlations=(0.5, 0.7, 0.9)),
    "factor": lambda: datasets.make_factor(40, 3000),
    "square": lambda: datasets.make_autoregressive(50, 50),
    "tall": lambda: datasets.make_autoregressive(900, 60),
}


def assert_optimal(X, y, penalty, grid=None, **options):
    path = fit_path(X, y, penalty, **(grid or {}), **options)
    assert worst_violation(X, y, path, penalty, **options) < 1e-6
    return path


@every_penalty
@pytest.mark.parametrize("design", DESIGNS)
def test_simulated_designs(design, penalty):
    path = assert_optimal(*DESIGNS[design]()[:2], penalty)
    sizes = np.diff(path.coef.indptr)
    assert sizes[0] == 0 < sizes[1]


@every_penalty
@pytest.mark.parametrize("name", ["riboflavin", "gasoline", "west"])
def test_real_designs(name, penalty):
    X, y = real_data(name)
    if y.dtype == "category":
        X, y, _ = datasets.plant_signals(X)
    assert_optimal(X, y, penalty)


def _awkward_matrix(kind, n, p, rng):
    X = rng.standard_normal((n, p))
    return {
        "normal": X,
        "genotypes": rng.integers(0, 3, (n, p)).astype(float),
        "rare": (rng.random((n, p)) < 0.1).astype(float),
        "low rank": X[:, :2] @ rng.standard_normal((min(p, 2), p)),
        "copies": X[:, rng.integers(0, p // 4 + 1, p)] * rng.choice([-1, 1, 2.5], p),
        "smooth": X.cumsum(axis=1).cumsum(axis=1),
        "scales": X * 10 ** rng.uniform(-3, 3, p),
    }[kind]


@settings(max_examples=200)
@given(
    shape=st.tuples(st.integers(4, 70), st.integers(1, 150)),
    kind=st.sampled_from(["normal", "genotypes", "rare", "low rank", "copies", "smooth", "scales"]),
    penalty=st.sampled_from(PENALTIES),
    flags=st.fixed_dictionaries({"standardize": st.booleans(), "fit_intercept": st.booleans()}),
    weighted=st.booleans(),
    factored=st.booleans(),
    seed=st.integers(0, 2**32),
)
def test_any_shape_rank_scale_weights_and_factors(
    shape, kind, penalty, flags, weighted, factored, seed
):
    rng = np.random.default_rng(seed)
    X = _awkward_matrix(kind, *shape, rng)
    y = X[:, 0] / (X[:, 0].std() or 1) + rng.standard_normal(shape[0])
    options = dict(flags)
    if weighted:
        options["sample_weight"] = rng.exponential(size=shape[0])
    if factored:
        options["penalty_factor"] = factors = rng.exponential(size=shape[1])
        factors[rng.integers(0, shape[1], 2)] = 0, np.inf
    assert_optimal(X, y, penalty, {"alphas": 20}, **options)


@every_penalty
def test_near_ties_that_float32_cannot_resolve(penalty):
    rng = np.random.default_rng(0)
    base = rng.standard_normal((40, 4))
    # Far more near-copies than a shortlist holds, so that the check must judge them.
    X = np.repeat(base, 150, axis=1) + 3e-6 * rng.standard_normal((40, 600))
    y = base @ [2, -1, 1, 0.5] + rng.standard_normal(40)
    path = fit_path(X, y, penalty, tol=1e-10)
    assert worst_violation(X, y, path, penalty) < 1e-9


@every_penalty
def test_columns_with_a_huge_offset(penalty):
    X, y, _ = datasets.make_block(50, 400)
    assert_optimal(X + 1e9, y + 1e6, penalty)


@every_penalty
def test_long_runs_of_additions_and_removals_at_correlation_09999(penalty):
    X, y, _ = datasets.make_autoregressive(80, 400, 10, correlation=0.9999, noise=0.1)
    path = assert_optimal(X, y, penalty, {"alphas": 400, "alpha_min_ratio": 1e-6})
    assert np.abs(np.diff((path.coef != 0).toarray().astype(int))).sum() > 50


@every_penalty
def test_saturated_model(penalty):
    X, y, _ = datasets.make_independent(20, 300)
    path = assert_optimal(X, y, penalty, {"alphas": np.geomspace(1, 1e-6, 60)})
    assert len(path.alphas) == 60
    np.testing.assert_allclose(
        X @ path.coef[:, [-1]].toarray()[:, 0] + path.intercept[-1], y, atol=1e-3
    )


def test_elastic_net_with_far_more_variables_than_rows():
    X, y, _ = datasets.make_block(20, 1500)
    path = assert_optimal(X, y, "enet", l1_ratio=0.005, penalty_factor=np.r_[0, np.ones(1499)])
    assert np.diff(path.coef.indptr).max() > 500


@pytest.mark.parametrize("penalty", ["scad", "mcp"])
def test_on_short_columns_each_coefficient_is_at_its_global_minimum(penalty):
    X, y, _ = datasets.make_independent(40, 60)
    X = (X - X.mean(axis=0)) * np.geomspace(0.1, 0.7, 60)
    path = assert_optimal(X, y, penalty, {"alphas": 15}, standardize=False)
    curvatures, trials = (X**2).mean(axis=0), np.linspace(-40, 40, 8001)[:, None]
    for alpha, coef in zip(path.alphas, path.coef.toarray().T, strict=True):
        pulls = X.T @ (y - X @ coef) / len(y) + curvatures * coef
        ours, others = (
            curvatures * b**2 / 2 - pulls * b + penalty_value(penalty, np.abs(b), alpha)
            for b in (coef, trials)
        )
        assert (ours <= others.min(axis=0) + 1e-7).all()


@pytest.mark.parametrize("penalty", ["scad", "mcp"])
@pytest.mark.parametrize(
    "design",
    [{"correlations": (0.5, 0.7, 0.9), "random_state": 1}, {"signal": 0.3, "random_state": 36}],
)
def test_jumps_that_leave_several_coefficients_on_a_knot(penalty, design):
    X, y, _ = datasets.make_exchangeable(**design)
    assert_optimal(X, y, penalty)

"""What estimators need of a family: derivatives, refits, and paths on some of the rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from corrsel import datasets, fit_path
from corrsel._input.data import read_data
from corrsel._input.outcomes import read_outcome
from corrsel._prepare.prepared import prepare
from corrsel._prepare.response import family_on
from corrsel._support.native import core

X, _, COEF = datasets.make_autoregressive(50, 80, 3)
X += 3
Y = {"binomial": datasets.draw_labels(X, COEF), "cox": datasets.draw_survival(X, COEF).round(1)}
DATA = read_data(X, np.linspace(1, 3, 50))
PREPARED = prepare(DATA)
LASSO = core.Penalty.elastic_net(1, 0), np.ones(80)
GRID = core.Grid(np.geomspace(1, 0.01, 12), True, False, 80)

pytestmark = pytest.mark.parametrize("name", Y)


def outcome(name):
    return read_outcome(name, Y[name], X, DATA)


def family_of(name, prepared=PREPARED):
    return prepared.response(outcome(name)).family


def expand(family, columns, coef):
    there = family.evaluate(columns @ coef)
    return there.deviance, -there.residual @ columns, family.hessian(columns, coef)


@pytest.mark.parametrize("covariates", [None, [7, 8]])
def test_derivatives_match_finite_differences(name, covariates):
    family, columns = family_of(name, prepare(DATA, covariates)), PREPARED.dense[:, :3]
    coef, steps = np.array([1, -2, 0.5]), 1e-5 * np.eye(3)
    _, gradient, hessian = expand(family, columns, coef)
    for j, step in enumerate(steps):
        above, below = expand(family, columns, coef + step), expand(family, columns, coef - step)
        assert_allclose((above[0] - below[0]) / 4e-5, gradient[j], atol=1e-8)
        assert_allclose((above[1] - below[1]) / 2e-5, hessian[j], atol=1e-8)


def test_a_wild_predictor_has_a_finite_deviance_that_grows_linearly(name):
    family, columns = family_of(name), PREPARED.dense[:, :1]
    near, far = expand(family, columns, np.array([1e6])), expand(family, columns, np.array([1e7]))
    assert_allclose(far[0], 10 * near[0], rtol=1e-3)
    assert np.isfinite(far[2]).all()


def test_refits_along_a_path_are_stationary_or_else_separated_and_finite(name):
    family = family_of(name)
    path = core.solve_path(PREPARED.design, family, *LASSO, GRID, 1e-7)
    scored = core.score_path(PREPARED.design, family, path, False)
    assert_allclose(scored.deviances, path.deviances)
    assert_allclose(scored.intercepts, path.intercepts)

    refits = core.score_path(PREPARED.design, family, path, True)
    assert_array_equal(refits.indices, path.indices)
    assert (refits.deviances <= path.deviances + 1e-12).all()
    is_separated = refits.deviances <= 1e-6 * refits.deviances[0]
    assert is_separated.any()
    for t, terms in enumerate(map(slice, refits.starts[:-1], refits.starts[1:])):
        columns = PREPARED.dense[:, refits.indices[terms]]
        deviance, gradient, _ = expand(family, columns, refits.values[terms])
        assert_allclose(deviance, refits.deviances[t], atol=1e-10)
        assert_allclose(gradient, 0, atol=1e-5 if is_separated[t] else 1e-9)


def test_paths_on_halves_are_those_of_the_halves_alone(name):
    halves = np.arange(50).reshape(25, 2).T
    recipes = [PREPARED.recipe(rows) for rows in halves]
    families = [family_on(recipe, outcome(name)) for recipe in recipes]
    paths = core.solve_paths(X, families, recipes, *LASSO, GRID, 1e-7, 2, None)
    for rows, path in zip(halves, paths, strict=True):
        options = {"sample_weight": DATA.weights[rows], "alphas": 12}
        alone = fit_path(X[rows], Y[name].take(rows, axis=0), family=name, **options)
        assert_allclose(path.values, alone.coef.data, atol=1e-6)
        if name == "binomial":
            assert_allclose(path.intercepts, alone.intercept, atol=1e-6)

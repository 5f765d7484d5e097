"""No call from Python can make the core read or write out of bounds."""

import numpy as np
import pytest

from corrsel._support.native import core

X = np.random.default_rng(0).standard_normal((10, 4))
ROWS, ONES, FACTORS = np.arange(10), np.ones(10), np.ones(4)
RECIPE = core.Recipe(ROWS, ONES, True, True)
DESIGN = core.Design(X, RECIPE)
LASSO, GRID = core.Penalty.elastic_net(1, 0), core.Grid(np.array([1, 0.1]), True, False, 9)
PATH = core.solve_path(DESIGN, X[:, 0], LASSO, FACTORS, GRID, 1e-7)
CONSTRAINT = core.Constraint(np.ones((3, 1)), False, 0.5)
LABELS = ROWS % 2.0
FAMILY = core.Family.binomial(RECIPE, LABELS)
HALF = core.Recipe(ROWS[:5], ONES[:5], True, True)
ADJUSTED = core.Design(X, core.Recipe(ROWS, ONES, True, True, [0]))


def solve_paths(families, recipes):
    return core.solve_paths(X, families, recipes, LASSO, FACTORS, GRID, 1e-7, 1, None)


CALLS = {
    "no rows": lambda: core.Design(X, core.Recipe(ROWS[:0], ONES[:0], True, True)),
    "row too high": lambda: core.Design(X, core.Recipe(ROWS + 1, ONES, True, True)),
    "row past 32 bits": lambda: core.Design(X, core.Recipe(ROWS + 2**32, ONES, True, True)),
    "few multipliers": lambda: core.Design(X, core.Recipe(ROWS, ONES[1:], True, True)),
    "negative covariate": lambda: core.Design(X, core.Recipe(ROWS, ONES, True, True, [-1])),
    "few norms": lambda: core.Design(X, core.Recipe(ROWS, ONES, False, True, [], ONES[:2])),
    "strided X": lambda: core.Design(X[:, ::2], RECIPE),
    "vector X": lambda: core.Design(ONES, RECIPE),
    "short response": lambda: DESIGN.response(ONES[1:]),
    "column too high": lambda: DESIGN.columns(np.array([4])),
    "short vectors": lambda: DESIGN.multiply(np.ones((9, 1))),
    "zero alpha": lambda: core.Grid(np.zeros(1), False, False, 1),
    "rising alphas": lambda: core.Grid(np.array([1.0, 2]), False, False, 1),
    "concavity": lambda: core.Penalty.scad(np.nan),
    "short y": lambda: core.solve_path(DESIGN, ONES[1:], LASSO, FACTORS, GRID, 1e-7),
    "NaN factor": lambda: core.solve_path(DESIGN, ONES, LASSO, FACTORS * np.nan, GRID, 1e-7),
    "few factors": lambda: core.solve_paths(X, ONES, [RECIPE], LASSO, ONES, GRID, 1e-7, 1, None),
    "foreign path": lambda: core.score_path(core.Design(X[:, :1].copy(), RECIPE), ONES, PATH, True),
    "few labels": lambda: core.Family.binomial(RECIPE, LABELS[1:]),
    "one class": lambda: core.Family.binomial(RECIPE, ONES),
    "NaN time": lambda: core.Family.cox(RECIPE, ONES * np.nan, LABELS, ROWS),
    "event of 2": lambda: core.Family.cox(RECIPE, ONES, 2 * LABELS, ROWS),
    "few strata": lambda: core.Family.cox(RECIPE, ONES, LABELS, ROWS[1:]),
    "short columns": lambda: FAMILY.expand(X[1:], FACTORS),
    "foreign family": lambda: core.refit(core.Design(X, HALF), FAMILY, ROWS[:1]),
    "projected covariates": lambda: core.refit(ADJUSTED, FAMILY, ROWS[:1]),
    "few families": lambda: solve_paths([FAMILY], [RECIPE, RECIPE]),
    "family of other rows": lambda: solve_paths([FAMILY], [HALF]),
    "node too high": lambda: core.nodewise_mse(DESIGN, np.array([4]), FACTORS, 0.5, 1, None),
    "few variances": lambda: core.search_max(ONES, X, CONSTRAINT),
    "few directions": lambda: core.search_trace(ONES[:2], np.eye(2), CONSTRAINT),
    "short basis": lambda: core.search_eigenvalue(ONES, X[1:], CONSTRAINT),
    "few flags": lambda: core.closest_columns(DESIGN, np.array([0]), ONES, 1),
    "order too high": lambda: core.partial_correlations(X, ONES, 4, 0.1, 10),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_refused(call):
    with pytest.raises(ValueError, match=r"must|need|range|another|more|too high"):
        call()

"""Hands prepared problems to the core's path solver and scorer."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve_triangular

from corrsel._input.parameters import check_number
from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._prepare.response import Response
from corrsel._support.native import core
from corrsel._support.types import Array

TOLERANCE = 1e-7
NO_BOUND = 2**62
GRID_SIZE = 100


def check_shape(penalty: str, l1_ratio: float, concavity: float | None) -> None:
    check_number("l1_ratio", l1_ratio, "(0, 1]")
    if concavity is not None:
        check_number("concavity", concavity, "(2, inf)" if penalty == "scad" else "(1, inf)")


def make_penalty(
    name: str, l1_ratio: float = 1, concavity: float | None = None, ridge_unit: float = 1
) -> core.Penalty:
    """The adaptive Lasso is the Lasso here: its weights are penalty factors."""
    if name == "scad":
        return core.Penalty.scad(concavity or 3.7)
    if name == "mcp":
        return core.Penalty.mcp(concavity or 3.0)
    if name == "enet":
        return core.Penalty.elastic_net(l1_ratio, (1 - l1_ratio) / ridge_unit)
    return core.Penalty.elastic_net(1, 0)


def usual_min_ratio(prepared: Prepared) -> float:
    return 0.01 if prepared.n < len(prepared.eligible) else 1e-4


def deep_grid(prepared: Prepared, max_features: int) -> core.Grid:
    """The usual grid, carried on at the same spacing, for paths that a size bound ends.

    A dominant signal or common factor would otherwise end the grid before the others enter.
    """
    step = np.log10(usual_min_ratio(prepared)) / (GRID_SIZE - 1)
    fractions = 10 ** np.arange(0, -7, step)
    return core.Grid(fractions, True, False, min(max_features, NO_BOUND), open_ended=True)


@dataclass(frozen=True)
class Regression:
    """A design and a response, in the form that is quickest to solve and score."""

    design: core.Design
    y: Array | core.Family
    ridge: float = 0  # of a family's refit

    @classmethod
    def of(cls, prepared: Prepared, response: Response) -> "Regression":
        """Tall data become the Cholesky factor of X'X, whose problem has the same loss."""
        factor = None if isinstance(response.target, core.Family) else _gram_factor(prepared)
        if factor is None:
            return cls(prepared.design, response.target, response.ridge)
        y, columns = response.values, prepared.eligible
        projected = solve_triangular(factor, (y @ prepared.dense)[columns], trans="T")
        # A last row of zeros carries the part of y that no model can fit.
        unexplained = np.sqrt(max(y @ y - projected @ projected, 0))
        X = np.zeros((len(factor) + 1, prepared.X.shape[1]), order="F")
        X[:-1, columns] = factor
        recipe = core.Recipe(np.arange(len(X)), np.ones(len(X)), False, False)
        return cls(core.Design(X, recipe), np.append(projected, unexplained))

    def solve(
        self, penalty: core.Penalty, factors: Array, grid: core.Grid, tolerance: float = TOLERANCE
    ) -> core.Path:
        return core.solve_path(self.design, self.y, penalty, factors, grid, tolerance)

    def score(self, path: core.Path, refit: bool) -> core.Path:
        return core.score_path(self.design, self.y, path, refit, self.ridge)

    def refitted(self, penalty: str, factors: Array, grid: core.Grid) -> core.Path:
        """The refit of each support of a penalty's path."""
        return self.score(self.solve(make_penalty(penalty), factors, grid), refit=True)


@once_per_design
def _gram_factor(prepared: Prepared) -> Array | None:
    """None unless the data are tall, and conditioned well enough to lose nothing by it."""
    if prepared.n < max(3 * prepared.X.shape[1], 500) or len(prepared.eligible) == 0:
        return None
    columns = prepared.eligible
    gram = (prepared.dense.T @ prepared.dense)[np.ix_(columns, columns)]
    factor, failed = lapack.dpotrf(gram)
    if failed or (np.diag(factor) < 1e-3 * prepared.design.norms[columns]).any():
        return None
    return factor

"""Penalised paths, with no model chosen."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from corrsel._input.data import read_data
from corrsel._input.limits import MAX_ALPHAS
from corrsel._input.outcomes import read_outcome
from corrsel._input.parameters import (
    as_numbers,
    check_flag,
    check_integer,
    check_number,
    check_option,
)
from corrsel._prepare.prepared import Prepared, prepare
from corrsel._prepare.restore import Models, restore
from corrsel._propose.solver import (
    GRID_SIZE,
    NO_BOUND,
    TOLERANCE,
    Regression,
    check_shape,
    make_penalty,
    usual_min_ratio,
)
from corrsel._report.path import Path, warn_unconverged
from corrsel._support.native import core
from corrsel._support.types import ColumnValues, Table


def fit_path(
    X: Table,
    y: Table,
    penalty: str = "lasso",
    *,
    family: str = "gaussian",
    strata: Table = None,
    alphas: int | ArrayLike = GRID_SIZE,
    alpha_min_ratio: float | None = None,
    l1_ratio: float = 0.5,
    concavity: float | None = None,
    penalty_factor: ColumnValues = None,
    sample_weight: Table = None,
    fit_intercept: bool = True,
    standardize: bool = True,
    max_features: int | None = None,
    tol: float = TOLERANCE,
) -> Path:
    """Solve a penalised regression along a grid of alphas.

    Minimises ``deviance/(2n) + Σ P(b_j; alpha * f_j)``, with penalty factors ``f``. The deviance
    is ``|y - Xb|²``, or minus twice the logistic or Cox log likelihood. At every alpha, the
    optimality conditions of all the columns hold within ``tol * alpha``. SCAD and MCP have local
    minima; the path follows the one that starts from the empty model.

    Parameters
    ----------
    X : array, data frame or sparse matrix of shape (n_samples, n_features)
    y : array, series or data frame with n_samples rows
        Numbers for "gaussian". Any two labels for "binomial". For "cox", a frame with ``time`` and
        ``event``, or scikit-survival's structured array.
    penalty : {"lasso", "enet", "scad", "mcp"}
        The elastic net is scikit-learn's: ``alpha * (l1_ratio * |b| + (1 - l1_ratio) * b²/2)``.
    family : {"gaussian", "binomial", "cox"}
        Least squares, logistic regression, or Cox's model with Efron's rule for ties.
    strata : array of shape (n_samples,), optional
        For "cox": labels of groups that each have their own baseline hazard.
    alphas : int, float or array
        An integer, at least 2, is a count. It gives a log-spaced grid from the smallest alpha with
        an empty model, which ends early if y is fitted exactly or, for "binomial" and "cox", once
        99.9% of the deviance is explained. Positive values are solved in full, in descending order.
    alpha_min_ratio : float, optional
        Where an automatic grid ends, as a fraction of its start. By default 0.01 when there are
        fewer rows than columns, and 1e-4 otherwise.
    l1_ratio : float in (0, 1]
        Used by the elastic net only.
    concavity : float, optional
        By default 3.7 for SCAD and 3 for MCP.
    penalty_factor : array, or mapping from column name to factor, optional
        Used as given: 0 leaves a column unpenalised, infinity excludes it, and the default is 1.
    sample_weight : array of shape (n_samples,), optional
        Relative: scaling all the weights changes nothing.
    fit_intercept : bool
        Has no effect on a Cox model.
    standardize : bool
        Whether the penalty applies to columns scaled to ``x'x/n = 1``.
    max_features : int, optional
        The path ends before its first model with more penalised variables than this.
    tol : float

    Returns
    -------
    Path
        ``alphas``, and ``coef`` and ``intercept`` on the original scale.
    """
    check_option("penalty", penalty, ("lasso", "enet", "scad", "mcp"))
    check_shape(penalty, l1_ratio, concavity)
    check_flag("fit_intercept", fit_intercept)
    check_flag("standardize", standardize)
    check_number("tol", tol, "(0, 1)")
    data = read_data(X, sample_weight)
    outcome = read_outcome(family, y, X, data, strata)
    prepared = prepare(
        data,
        penalty_factor=penalty_factor,
        standardize=standardize,
        fit_intercept=fit_intercept or family == "cox",  # centring leaves its likelihood as it is
        as_given=True,
    )
    grid = _make_grid(prepared, alphas, alpha_min_ratio, max_features)
    shape, response = make_penalty(penalty, l1_ratio, concavity), prepared.response(outcome)
    path = Regression.of(prepared, response).solve(shape, prepared.factors, grid, tol)
    warn_unconverged(path.alphas[path.unconverged].tolist())
    coef, intercept = restore(prepared, response, Models.of(path))
    return Path.of(path.alphas, coef, intercept, data.columns, outcome)


def _make_grid(
    prepared: Prepared, alphas: int | ArrayLike, min_ratio: float | None, max_features: int | None
) -> core.Grid:
    if max_features is None:
        max_features = NO_BOUND
    check_integer("max_features", max_features, 0, NO_BOUND)
    if min_ratio is not None:
        check_number("alpha_min_ratio", min_ratio, "[1e-12, 1)")
    if isinstance(alphas, Integral):
        if alphas == 1:
            raise ValueError(
                "alphas=1 is a count, and a grid of one alpha holds only the empty model. For the "
                "value 1, as in R's lambda = 1, pass alphas=[1.0]."
            )
        check_integer("alphas", alphas, 1, MAX_ALPHAS)
        fractions = (min_ratio or usual_min_ratio(prepared)) ** np.linspace(0, 1, int(alphas))
        return core.Grid(fractions, True, False, max_features)
    values = as_numbers("alphas", alphas, "(0, inf)")
    check_integer("The number of alphas", len(values), 1, MAX_ALPHAS)
    return core.Grid(-np.sort(-values), False, False, max_features)

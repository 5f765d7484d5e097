"""The one preparation step: weights, centring, scaling, covariates, constants and copies.

Later steps see columns of norm 1 (less once covariates are projected out) and the loss
|y - Xb|²/2, as the square roots of the normalised weights are folded into the rows.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from corrsel._input.arrays import LARGEST_VALUE, check_finite
from corrsel._input.data import Data
from corrsel._input.outcomes import Outcome
from corrsel._prepare.columns import find_originals
from corrsel._prepare.response import FamilyResponse, Response
from corrsel._support.native import core
from corrsel._support.types import Array, ColumnKeys, ColumnValues, Indices, Mask

Options = ParamSpec("Options")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Prepared:
    """X, ready for any method and any response. Columns keep their indices."""

    X: Array
    weights: Array
    rows: Indices  # those in use, all with positive weight
    covariates: Indices
    given_factors: Array
    standardize: bool = True
    fit_intercept: bool = True
    merge_copies: bool = True
    groups: NDArray[Any] | None = None  # the user's labels of rows that belong together
    units: Indices | None = None  # of rows that were found to, where X no longer shows it
    source: "Prepared | None" = None  # these rows before they were adjusted for the noise
    lost: int = 0  # degrees of freedom, to rows that repeat others
    memo: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        # These are as large as X and take one pass over it to make again.
        return {key: value for key, value in vars(self).items() if key not in {"design", "dense"}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Dask leaves arrays where they lay in its message, which may be at any alignment.
        self.__dict__.update(deepcopy(state))

    def subset(self, rows: Indices) -> "Prepared":
        """The same preparation, afresh on some of the rows."""
        return replace(self, rows=rows, lost=self.lost * len(rows) // self.n)

    def narrowed(self, columns: Indices) -> "Prepared":
        """The same preparation of some ascending columns, which include the covariates."""
        return replace(
            self,
            X=self.X[:, columns],
            covariates=np.searchsorted(columns, self.covariates),
            given_factors=self.given_factors[columns],
            source=None,
        )

    def multipliers(self, rows: Indices) -> Array:
        weights = self.weights[rows]
        return np.sqrt(weights / weights.sum())

    def recipe(self, rows: Indices) -> core.Recipe:
        options = self.fit_intercept, self.standardize, self.covariates.tolist()
        return core.Recipe(rows, self.multipliers(rows), *options)

    @cached_property
    def design(self) -> core.Design:
        return core.Design(self.X, self.recipe(self.rows))

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def dof(self) -> int:
        """The degrees of freedom left by the intercept and the covariates."""
        spent = int(self.fit_intercept) + len(self.design.independent_covariates)
        return self.n - spent - self.lost

    @cached_property
    def fixed_basis(self) -> Array:
        """Orthonormal, for the intercept and the covariates."""
        basis = self.multipliers(self.rows)[:, None][:, : int(self.fit_intercept)]
        if covariates := self.design.independent_covariates:
            columns = self.unadjusted(np.array(covariates)).design.dense()
            basis = np.hstack([basis, np.linalg.qr(columns)[0]])
        return basis

    @cached_property
    def originals(self) -> Indices:
        """For each column, the one that stands for it and its copies."""
        return find_originals(self.design, self.given_factors)

    @cached_property
    def is_eligible(self) -> Mask:
        """The columns that a method may select: no covariate, constant, copy or excluded one."""
        mask = (self.design.norms > 0) & (self.given_factors < np.inf)
        if self.merge_copies:
            mask &= self.originals == np.arange(len(mask))
        return mask

    @cached_property
    def eligible(self) -> Indices:
        return np.flatnonzero(self.is_eligible)

    @cached_property
    def factors(self) -> Array:
        """The penalty factors, infinite for every column that is not eligible."""
        return np.where(self.is_eligible, self.given_factors, np.inf)

    @cached_property
    def dense(self) -> Array:
        """The prepared matrix, in which only the eligible columns are not zero."""
        matrix = self.design.dense()
        matrix[:, np.flatnonzero(~self.is_eligible)] = 0
        return matrix

    def standardized(self) -> Array:
        """Every column at variance 1, copies included, or all 0 if it is constant."""
        return self.design.dense() * np.sqrt(self.n)

    def response(self, y: Outcome) -> Response:
        if isinstance(y, np.ndarray):
            return Response(y, *self.design.response(y), self.design)
        return FamilyResponse.of(
            y, self.design, self.rows, self.multipliers(self.rows), self.fit_intercept
        )

    def unadjusted(self, columns: Indices) -> "Prepared":
        """Some columns, in any order, standardised but with no covariates projected out."""
        return replace(
            self,
            X=self.X[:, columns],
            covariates=columns[:0],
            given_factors=np.ones(len(columns)),
            standardize=True,
        )


def prepare(
    data: Data,
    covariates: ColumnKeys = None,
    penalty_factor: ColumnValues = None,
    *,
    standardize: bool = True,
    fit_intercept: bool = True,
    as_given: bool = False,
) -> Prepared:
    """Unless `as_given`, copies are merged and unpenalised columns are taken as covariates."""
    factors = data.columns.spread("penalty_factor", penalty_factor, "[0, inf]")
    factors[data.columns.find("covariates", covariates)] = 0
    unpenalised, rows = np.flatnonzero(factors == 0), np.flatnonzero(data.weights)
    if len(unpenalised) >= len(rows):
        raise ValueError(
            f"{len(unpenalised)} columns are covariates or have penalty_factor 0, but there are "
            f"only {len(rows)} samples, so least squares has no unique fit. Penalise some of them."
        )
    projected = unpenalised[:0] if as_given else unpenalised
    options = standardize, fit_intercept, not as_given
    prepared = Prepared(data.X, data.weights, rows, projected, factors, *options, data.groups)
    # Any NaN, infinity or huge value in the rows that are used shows in the columns' moments.
    size = prepared.design.deviations.max() + np.abs(prepared.design.means).max()
    if len(rows) < len(data.X) or not size < LARGEST_VALUE / len(rows):
        check_finite("X", data.X, data.table)
    return prepared


def once_per_design(
    function: Callable[Concatenate[Prepared, Options], Result],
) -> Callable[Concatenate[Prepared, Options], Result]:
    """Keep work that depends on X alone with the prepared data, for every response to share.

    Positional arguments tell results apart. Keyword arguments must not change the result.
    """

    @wraps(function)
    def remembered(prepared: Prepared, /, *args: Options.args, **kwargs: Options.kwargs) -> Result:
        key = (function.__qualname__, *args)
        if key not in prepared.memo:
            prepared.memo[key] = function(prepared, *args, **kwargs)
        return prepared.memo[key]

    return remembered

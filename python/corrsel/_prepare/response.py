"""An outcome on the rows of one design, under least squares or under its family."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corrsel._input.outcomes import Classes, Outcome, Survival
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

# A refit's prior deviation of the log odds or log hazard, for a standard deviation of a column.
# Gelman et al. (2008) take this scale for two. It keeps a separated fit finite, and moves an
# ordinary one by less than 1/n of itself.
_REFIT_DEVIATION = 2.5


@dataclass(frozen=True)
class Response:
    raw: Outcome
    values: Array  # what least squares fits, in the design's terms
    mean: float
    design: core.Design

    @property
    def target(self) -> Array | core.Family:
        """What the core's solver and scorer take."""
        return self.values

    @property
    def ridge(self) -> float:
        return 0

    @property
    def unit(self) -> float:
        """Of a coefficient. Over it, a ridge penalty does not depend on the units of y."""
        return float(np.linalg.norm(self.values)) or 1

    @cached_property
    def correlations(self) -> Array:
        """With every column, given the covariates; 0 where either does not vary."""
        products = self.design.multiply(self.values[:, None])[:, 0]
        norms = self.design.norms * np.linalg.norm(self.values)
        return np.divide(products, norms, out=np.zeros_like(products), where=norms > 0)

    def misfits(self, deviances: Array, n: int) -> Array:
        """Minus twice the log likelihood, up to a constant. Exact fits tie."""
        floor = max(core.EXACT_FIT * float(self.values @ self.values), float(np.finfo(float).tiny))
        return n * np.log(np.maximum(deviances, floor))

    def score_variances(self, deviances: Array) -> Array:
        """Of one row's residual, in models with these deviances."""
        return deviances

    def relinearised(self, columns: Indices) -> "Response":
        return self


@dataclass(frozen=True)
class FamilyResponse(Response):
    """`values` are the working response: in units of the linear predictor, with the likelihood's
    gradient at some model, by default the empty one, and with its mean curvature in every row.

    A row's own curvature would give the misfitted rows responses without bound.
    """

    family: core.Family | None  # None if these rows leave nothing to fit
    empty: core.Evaluation | None

    @classmethod
    def of(
        cls,
        outcome: Classes | Survival,
        design: core.Design,
        rows: Indices,
        multipliers: Array,
        has_intercept: bool,
    ) -> "FamilyResponse":
        nothing = np.zeros(len(rows))
        if not varies(outcome, rows):
            return cls(outcome, nothing, 0, design, None, None)
        family = family_on(core.Recipe(rows, multipliers, has_intercept, False), outcome).given(
            design
        )
        empty = family.evaluate(nothing)
        # Covariates that separate the classes leave less than one row's deviance to explain.
        is_open = len(rows) * empty.deviance > 1
        values = empty.residual / empty.mean_curvature if is_open else nothing
        return cls(outcome, values, 0, design, family, empty)

    @property
    def target(self) -> Array | core.Family:
        return self.family or self.values

    @property
    def ridge(self) -> float:
        return 1 / (len(self.values) * _REFIT_DEVIATION**2)

    @property
    def unit(self) -> float:
        return 1

    @property
    def curvature(self) -> float:
        return self.empty.mean_curvature if self.empty else 0

    def misfits(self, deviances: Array, n: int) -> Array:
        return n * deviances

    def score_variances(self, deviances: Array) -> Array:
        return np.full(len(deviances), self.curvature)

    def relinearised(self, columns: Indices) -> "Response":
        """At the fit of these columns."""
        if self.family is None or not columns.size or not self.values.any():
            return self
        fit = core.refit(self.design, self.family, columns, self.ridge)
        fitted = self.design.columns(fit.indices) @ fit.values
        there = self.family.evaluate(fitted)
        return replace(self, values=fitted + there.residual / there.mean_curvature)


def varies(outcome: Outcome, rows: Indices) -> bool:
    """Whether the rows hold both classes, or an event. Least squares has no such need."""
    if isinstance(outcome, Classes):
        return bool(np.ptp(outcome.codes[rows]))
    return isinstance(outcome, np.ndarray) or bool(outcome.event[rows].any())


def family_on(recipe: core.Recipe, outcome: Classes | Survival) -> core.Family:
    if isinstance(outcome, Classes):
        return core.Family.binomial(recipe, (outcome.codes == 1).astype(np.float64))
    return core.Family.cox(recipe, outcome.time, outcome.event.astype(np.float64), outcome.strata)

"""Generalized Correlation Shifting."""

from dataclasses import dataclass, replace
from typing import ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike

from corrsel._choose.choice import Choice
from corrsel._estimators.base import documented
from corrsel._estimators.path_selector import PATH_DOCS, PathSelector
from corrsel._estimators.predictors import (
    CLASSIFIER_DOC,
    SURVIVAL_DOC,
    Classifier,
    CoxModel,
    Regressor,
)
from corrsel._input.columns import Columns
from corrsel._input.limits import MAX_DECOMPOSITION
from corrsel._input.parameters import as_numbers, check_integer, check_option
from corrsel._model.criteria import usual_count
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._prepare.spectrum import LeadingSpectrum, Spectrum, decompose, decompose_leading
from corrsel._propose.plan import Plan, Rotation
from corrsel._propose.screening import screen
from corrsel._propose.shifting import OBJECTIVES, Search, search
from corrsel._propose.stability import stable_set
from corrsel._report.result import Selection
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, ColumnKeys, Indices


@dataclass(frozen=True, kw_only=True)
class _ShiftedPlan(Plan):
    sets: tuple[Indices, Indices]  # lower and upper
    search: Search
    singular_values: Array


@dataclass(eq=False, repr=False, kw_only=True)
class GCS(PathSelector):
    r2_threshold: ArrayLike = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
    objective: str = "max"
    span_check: str = "mean"
    lower_set: ColumnKeys = None
    upper_set: ColumnKeys = None
    n_components: int | None = None
    screen: int | None = None

    _method: ClassVar[str] = "GCS"
    _setting: ClassVar[str] = "r2_threshold"

    def _check_parameters(self) -> None:
        super()._check_parameters()
        as_numbers("r2_threshold", self.r2_threshold, "[0, 1]")
        check_option("objective", self.objective, OBJECTIVES)
        check_option("span_check", self.span_check, ("mean", "min"))
        if self.n_components is not None:
            check_integer("n_components", self.n_components, 1, MAX_DECOMPOSITION)
        if self.screen is not None:
            check_integer("screen", self.screen, 1)

    def _plan(
        self, columns: Columns, prepared: Prepared, response: Response, runtime: Runtime
    ) -> Plan:
        lower = _stood_for(prepared, columns.find("lower_set", self.lower_set))
        upper = _stood_for(prepared, columns.find("upper_set", self.upper_set))
        kept = None
        if self.screen is not None:
            known = np.concatenate([lower, upper, prepared.covariates])
            kept = np.union1d(screen(prepared, response, self.screen), known)
            if kept.size:
                prepared = prepared.narrowed(kept)
                response = prepared.response(response.raw)
                lower, upper = np.searchsorted(kept, lower), np.searchsorted(kept, upper)

        spectrum = self._decompose(prepared)
        if self.lower_set is None:
            lower = stable_set(prepared, response, runtime)
        if self.upper_set is None:
            upper = screen(prepared, response, usual_count(prepared.n))
        sets = lower, np.union1d(lower, upper)
        # The highest comes first, so that a tie goes to the least preconditioning.
        thresholds = np.unique(np.asarray(self.r2_threshold, dtype=float))[::-1].tolist()
        outside = prepared.is_eligible.copy()
        outside[lower] = False
        found = search(
            spectrum.rotated,
            len(spectrum.values),
            outside,
            sets,
            objective=self.objective,
            span_check=self.span_check,
            threshold=thresholds[-1],
        )
        subsets = {t: found.kept(len(spectrum.rotated), t) for t in thresholds}
        rotations = [Rotation(t, rows, np.ones(len(rows))) for t, rows in subsets.items()]
        factors = self._factors(prepared, response)
        plan = prepared, response.relinearised(lower), factors, spectrum, rotations, kept
        values = np.sqrt(prepared.n) * spectrum.values
        return _ShiftedPlan(*plan, sets=sets, search=found, singular_values=values)

    def _decomposes_in_full(self) -> bool:
        is_leading = self.objective == "max" and self.n_components is not None
        return self.screen is None and (super()._decomposes_in_full() or not is_leading)

    def _decompose(self, prepared: Prepared) -> Spectrum | LeadingSpectrum:
        rank = min(prepared.dof, len(prepared.eligible))
        if self.objective == "max" and self.n_components is not None and self.n_components < rank:
            return decompose_leading(prepared, self.n_components)
        spectrum = decompose(prepared)
        return replace(spectrum, values=spectrum.values[: self.n_components])

    def _record(self, choice: Choice, selection: Selection) -> Selection:
        plan = cast(_ShiftedPlan, choice.candidates.plan)
        rotation = plan.rotations[choice.path_number]
        self.singular_values_ = plan.singular_values
        self.r2_threshold_ = rotation.setting
        self.kept_components_ = rotation.rows[rotation.rows < len(self.singular_values_)]
        self.removal_order_, self.removal_r2_ = plan.search.removed, plan.search.r2
        self.lower_set_, self.upper_set_ = map(plan.in_user_columns, plan.sets)
        return selection


def _stood_for(prepared: Prepared, columns: Indices) -> Indices:
    """The eligible columns that stand for these columns. Covariates are in every model already."""
    originals = np.unique(prepared.originals[columns])
    return originals[prepared.is_eligible[originals]]


@documented(**PATH_DOCS)
class GCSRegression(Regressor, GCS):
    """Generalized Correlation Shifting (Miyazaki and Fujisawa).

    Projects X and y on a subset of the left singular vectors of X before a penalised fit. A greedy
    search removes the directions that carry the most noise to the variables outside the lower set,
    for as long as the rest still hold the span of the upper set.

    Parameters
    ----------
    {penalty}
    r2_threshold : float or sequence of floats in [0, 1]
        How much of the upper set's span must be kept, or the values for the criterion to choose
        from. At 1 nothing is removed.
    objective : {{"max", "A", "D", "E"}}
        What the search lowers: the largest variance of the noise that reaches a variable, or the
        trace, determinant or largest eigenvalue of its covariance.
    span_check : {{"mean", "min"}}
        Whether the mean or the least R² of the upper set's singular vectors meets the threshold.
    lower_set : column names or indices, optional
        Variables taken to be relevant. By default, those of stability selection.
    upper_set : column names or indices, optional
        Variables that include all the relevant ones. By default, those of sure independence
        screening. The lower set always joins it.
    n_components : int, optional
        For large matrices: only this many leading directions can be removed. Under the "max"
        objective only they are found, by a randomized decomposition.
    screen : int, optional
        For large matrices: first narrow the columns to this many, by their correlation with y.
    {parameters}

    Attributes
    ----------
    {attributes}
    r2_threshold_ : float
    kept_components_ : ndarray
        The directions kept at that threshold; 0 has the largest singular value.
    singular_values_ : ndarray
        Of the prepared X, for every direction that could be removed.
    removal_order_, removal_r2_ : ndarray
        The directions that the search removed, down to the lowest threshold, and the span check's
        R² after each.
    lower_set_, upper_set_ : ndarray of column indices
    """


@documented(outcome=CLASSIFIER_DOC)
class GCSClassifier(Classifier, GCS):
    """Generalized Correlation Shifting for classes, by logistic regression.

    {outcome}

    The paths are those of least squares on the problem as linearised at the lower set's fit, and
    the true deviance scores their supports.

    The parameters and the other attributes are those of :class:`GCSRegression`.
    """


@documented(outcome=SURVIVAL_DOC)
class GCSSurvival(CoxModel, GCS):
    """Generalized Correlation Shifting for survival times, by Cox's model.

    {outcome}

    The paths are those of least squares on the problem as linearised at the lower set's fit, and
    the true deviance scores their supports.

    The parameters and the other attributes are those of :class:`GCSRegression`.
    """

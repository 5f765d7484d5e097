"""Selection by semi-standard partial covariance."""

from dataclasses import dataclass, replace
from typing import ClassVar, cast

import numpy as np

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
from corrsel._input.parameters import check_option
from corrsel._model.noise import NoiseModel
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._propose.pilot import Pilot
from corrsel._propose.plan import Plan
from corrsel._propose.precision import METHODS, precision_diagonal
from corrsel._report.result import Selection
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, ColumnValues


@dataclass(frozen=True, kw_only=True)
class _WeightedPlan(Plan):
    diagonal: Array


@dataclass(eq=False, repr=False, kw_only=True)
class SPAC(PathSelector):
    precision: str | ColumnValues = "auto"

    _method: ClassVar[str] = "SPAC"

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if isinstance(self.precision, str) or self.precision is None:
            check_option("precision", self.precision, METHODS)

    def _decomposes_in_full(self) -> bool:
        is_estimated = isinstance(self.precision, str) and self.precision != "nodewise"
        return is_estimated or super()._decomposes_in_full()

    def _diagonal(self, columns: Columns, prepared: Prepared, runtime: Runtime) -> Array:
        """It describes the columns, so no account of the noise changes it."""
        if isinstance(self.precision, str):
            return precision_diagonal(prepared.source or prepared, self.precision, runtime=runtime)
        return columns.spread("precision", self.precision, "(0, inf)")

    def _pilot(self, columns: Columns, model: NoiseModel, runtime: Runtime) -> Pilot:
        variances = 1 / self._diagonal(columns, model.given, runtime)
        return replace(super()._pilot(columns, model, runtime), variances=variances)

    def _plan(
        self, columns: Columns, prepared: Prepared, response: Response, runtime: Runtime
    ) -> Plan:
        diagonal = self._diagonal(columns, prepared, runtime)
        weights = diagonal if self.penalty == "adaptive" else np.sqrt(diagonal)
        factors = self._factors(prepared, response) * weights
        return _WeightedPlan(prepared, response, factors, diagonal=diagonal)

    def _record(self, choice: Choice, selection: Selection) -> Selection:
        plan = cast(_WeightedPlan, choice.candidates.plan)
        model = selection.noise.model
        self.precision_diagonal_ = plan.diagonal.copy()
        slopes = selection.own_slopes(model.reported)
        self.spac_ = slopes * model.given.design.deviations / np.sqrt(plan.diagonal)
        return replace(selection, evidence=selection.evidence | {"spac": self.spac_})


@documented(**PATH_DOCS)
class SPACRegression(Regressor, SPAC):
    """Selection by semi-standard partial covariance (Xue and Qu).

    Penalises each variable by how well the others predict it: its penalty factor is ``√d_j``, with
    ``d`` the diagonal of the precision matrix, or ``d_j/|b0_j|`` for the adaptive Lasso. This
    presumes that relevant variables are less predictable from the others than irrelevant ones. It
    wins where that holds, and can be worse than the plain penalty where it does not.

    Parameters
    ----------
    {penalty}
    precision : {{"auto", "ols", "nodewise", "ridge"}} or array of shape (n_features,)
        How ``d`` is estimated, or its values for standardised columns. ``"ols"`` inverts the sample
        covariance, ``"nodewise"`` fits a square-root Lasso of each column on the others, and
        ``"ridge"`` does the same by ridge regression in O(n²p). ``"auto"`` takes the first when
        n is at least 4p, the second while ``n * p²`` is at most 1e9, and the third beyond that.
    {parameters}

    Attributes
    ----------
    {attributes}
    precision_diagonal_ : ndarray of shape (n_features,)
        An estimate is at most 100 times its median. Covariates and constant columns have 1.
    spac_ : ndarray of shape (n_features,)
        The standardised coefficients over ``√d``; 0 for covariates.
    """


@documented(outcome=CLASSIFIER_DOC)
class SPACClassifier(Classifier, SPAC):
    """SPAC selection for classes, by logistic regression.

    {outcome}

    The parameters and the other attributes are those of :class:`SPACRegression`.
    """


@documented(outcome=SURVIVAL_DOC)
class SPACSurvival(CoxModel, SPAC):
    """SPAC selection for survival times, by Cox's model.

    {outcome}

    The parameters and the other attributes are those of :class:`SPACRegression`.
    """

"""Penalised regression with a chosen model."""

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
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._propose.plan import Plan
from corrsel._support.runtime import Runtime


class Penalized(PathSelector):
    def _plan(
        self, columns: Columns, prepared: Prepared, response: Response, runtime: Runtime
    ) -> Plan:
        return Plan(prepared, response, self._factors(prepared, response))


@documented(**PATH_DOCS)
class PenalizedRegression(Regressor, Penalized):
    """The Lasso, elastic net, adaptive Lasso, SCAD or MCP, with a model chosen from its path.

    The path minimises ``|y - Xb|²/(2n) + Σ P(b_j; alpha)``, as :func:`fit_path` does, after exact
    copies of a column are merged.

    Parameters
    ----------
    {penalty}
    {parameters}

    Attributes
    ----------
    {attributes}
    """


@documented(outcome=CLASSIFIER_DOC)
class PenalizedClassifier(Classifier, Penalized):
    """Penalised selection for classes, by logistic regression.

    {outcome}

    The parameters and the other attributes are those of :class:`PenalizedRegression`.
    """


@documented(outcome=SURVIVAL_DOC)
class PenalizedSurvival(CoxModel, Penalized):
    """Penalised selection for survival times, by Cox's model.

    {outcome}

    The parameters and the other attributes are those of :class:`PenalizedRegression`.
    """

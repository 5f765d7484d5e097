"""Penalised regression with a chosen model."""

from corrsel._estimators.base import documented
from corrsel._estimators.path_regression import PATH_DOCS, PathRegression
from corrsel._input.columns import Columns
from corrsel._prepare.prepared import Prepared, Response
from corrsel._propose.plan import Plan
from corrsel._support.runtime import Runtime


@documented(**PATH_DOCS)
class PenalizedRegression(PathRegression):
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

    def _plan(
        self, columns: Columns, prepared: Prepared, response: Response, runtime: Runtime
    ) -> Plan:
        return Plan(prepared, response, self._factors(prepared, response))

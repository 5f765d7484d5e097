"""Sure independence screening."""

from dataclasses import dataclass, field

import numpy as np

from corrsel._estimators.base import COVARIATES_DOC, Selector, documented
from corrsel._input.columns import Columns
from corrsel._input.parameters import check_flag, check_integer
from corrsel._model.criteria import usual_count
from corrsel._prepare.prepared import Prepared, Response
from corrsel._propose.screening import iterate, screen
from corrsel._report.result import Selection


@documented(covariates=COVARIATES_DOC)
@dataclass(eq=False, repr=False, kw_only=True)
class SureScreening(Selector):
    """Sure independence screening (Fan and Lv): keep the variables most correlated with y.

    It is meant to keep every relevant variable along with many others, ahead of a finer method.

    Parameters
    ----------
    n_features : int, optional
        How many to keep, covariates aside. By default ``n / log n``.
    iterate : bool
        Whether to alternate a SCAD fit on the kept variables with refilling by the gain in fit.
        This finds variables that matter only beside others.
    {covariates}

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The absolute correlations with y, given the covariates.
    """

    n_features: int | None = field(default=None, kw_only=False)
    iterate: bool = False

    def _check_parameters(self) -> None:
        if self.n_features is not None:
            check_integer("n_features", self.n_features, 1)
        check_flag("iterate", self.iterate)

    def _select(self, columns: Columns, prepared: Prepared, response: Response) -> Selection:
        kept = screen(prepared, response, self.n_features or usual_count(prepared.n))
        if self.iterate:
            kept = iterate(prepared, response, kept)
        self.scores_ = np.abs(response.correlations)
        return Selection(kept, None, {"score": self.scores_}, self.scores_)

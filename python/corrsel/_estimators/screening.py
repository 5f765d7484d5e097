"""Sure independence screening."""

from dataclasses import dataclass, field

import numpy as np

from corrsel._estimators.base import COMMON_DOC, Selector, documented
from corrsel._input.columns import Columns
from corrsel._input.outcomes import tell_family
from corrsel._input.parameters import check_flag, check_integer
from corrsel._model.criteria import usual_count
from corrsel._model.noise import NoiseModel
from corrsel._propose.pilot import Pilot
from corrsel._propose.screening import iterate, screen
from corrsel._report.result import Selection
from corrsel._support.types import Table


@documented(common=COMMON_DOC)
@dataclass(eq=False, repr=False, kw_only=True)
class SureScreening(Selector):
    """Sure independence screening (Fan and Lv): keep the variables most correlated with y.

    It is meant to keep every relevant variable along with many others, ahead of a finer method.
    y may be numbers, classes or survival times. The last two rank by the score test, and more than
    two classes each keep their own variables.

    Parameters
    ----------
    n_features : int, optional
        How many to keep, covariates aside. By default ``n / log n``.
    iterate : bool
        Whether to alternate a SCAD fit on the kept variables with refilling by the gain in fit.
        This finds variables that matter only beside others.
    {common}

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The absolute correlations with y, given the covariates and the noise.
    """

    n_features: int | None = field(default=None, kw_only=False)
    iterate: bool = False

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.n_features is not None:
            check_integer("n_features", self.n_features, 1)
        check_flag("iterate", self.iterate)

    def _family(self, y: Table) -> str:
        return tell_family(y)

    def _select(self, columns: Columns, model: NoiseModel) -> Selection:
        noise = Pilot(model).noise
        prepared, response = noise.prepared, noise.response
        kept = screen(prepared, response, self.n_features or usual_count(model.given.n))
        if self.iterate:
            kept = iterate(prepared, response, kept)
        self.scores_ = np.abs(response.correlations)
        return Selection(kept, noise, {"score": self.scores_}, self.scores_)

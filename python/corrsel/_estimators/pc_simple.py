"""Selection by tests of partial correlation."""

from dataclasses import dataclass, field

import numpy as np

from corrsel._estimators.base import COMMON_DOC, Selector, documented
from corrsel._input.columns import Columns
from corrsel._input.parameters import check_integer, check_number
from corrsel._model.noise import NoiseModel
from corrsel._prepare.partners import without_near_copies
from corrsel._propose.pc_simple import pc_simple
from corrsel._propose.pilot import Pilot
from corrsel._report.result import Selection


@documented(common=COMMON_DOC)
@dataclass(eq=False, repr=False, kw_only=True)
class PCSimple(Selector):
    """PC-simple (Bühlmann, Kalisch and Maathuis).

    At order 0, 1, 2, ..., drops every variable whose partial correlation with y is not significant
    given some set of that many others. The sets come from the survivors of the order before, so
    the result does not depend on the order of the columns.

    Parameters
    ----------
    significance : float in (0, 1)
        The level of each two-sided test of Fisher's z.
    max_tests : int
        The number of sets grows combinatorially. After this many tests the search stops, warns,
        and keeps the variables that are left.
    {common}

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The smallest absolute z statistic that each variable had. A dropped variable is tested no
        further.
    """

    significance: float = field(default=0.05, kw_only=False)
    max_tests: int = 10**8

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_number("significance", self.significance, "(0, 1)")
        check_integer("max_tests", self.max_tests, 1, 2**62)

    def _select(self, columns: Columns, model: NoiseModel) -> Selection:
        noise = Pilot(model).noise
        # Each of two near-copies would explain the other away.
        prepared = without_near_copies(noise.prepared, np.abs(noise.response.correlations))
        kept, self.scores_ = pc_simple(prepared, noise.response, self.significance, self.max_tests)
        return Selection(kept, noise, {"min_z": self.scores_}, self.scores_)

"""What the noise may be for class labels and survival times.

A family fixes its own scale and variance. That leaves wild rows, which are mislabelled cases or
mistaken times, and the effects of groups and of a background on the linear predictor.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from corrsel._input.outcomes import Classes, Outcome, Survival, kinds_of_row
from corrsel._model import priors
from corrsel._model.noise import NoiseModel, Options, Variance
from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._prepare.response import FamilyResponse
from corrsel._support.types import Array, Indices

# Effects of related rows with this deviation already make a row's outcome that of its relatives.
_WIDEST_RELATION = 10
_RARE = 0.05  # of the rows, as for a rare variant


@dataclass(frozen=True, eq=False)
class FamilyModel(NoiseModel):
    numbers: Array | None = None  # a y of two values, if coefficients are wanted in its units

    @cached_property
    def plain(self) -> Prepared:
        return _with_capped_weights(self.given) if self.reweighs else self.given

    @property
    def reweighs(self) -> bool:
        return self.learns and bool(np.ptp(self.given.weights[self.given.rows]))

    @property
    def reported(self) -> Outcome:
        return self.y if self.numbers is None else self.numbers

    @cached_property
    def working(self) -> FamilyResponse:
        return cast(FamilyResponse, self.plain.response(self.y) if self.reweighs else self.response)

    @cached_property
    def values(self) -> Array:
        return self.working.values

    @cached_property
    def responses(self) -> Array:
        values = self.values[:, None]
        return values - self.fixed @ (self.fixed.T @ values)

    @cached_property
    def has_shape(self) -> bool:
        return False

    @cached_property
    def overstated(self) -> Indices:
        """Columns that are constant but for so few rows that only slips could get them selected.

        Those are two rows, or as many as would be no surprise if all were of the rarer class.
        """
        given = self.given
        if not self.is_flexible:
            return np.empty(0, dtype=np.intp)
        surprise = np.log(given.n / self._cases if isinstance(self.y, Classes) else given.n)
        few = min(max(int(np.log(self.rivals) / surprise), 2), int(given.n * _RARE))
        glance = given.X[given.rows[: 4 * few + 1]]  # which shows most columns to vary
        usual = np.median(glance, axis=0)
        columns = np.flatnonzero(((glance != usual).sum(axis=0) <= few) & given.is_eligible)
        return columns[(given.X[np.ix_(given.rows, columns)] != usual[columns]).sum(axis=0) <= few]

    @cached_property
    def variances(self) -> list[Variance]:
        return [Variance()]

    def precisions(self, variance: Variance) -> Array:
        return self.plain.weights[self.plain.rows]

    @cached_property
    def groups(self) -> Indices | None:
        """Labels say too little to show a background over close rows, unless it is as sharp."""
        known = super().groups
        may_seek = known is None and self.is_flexible and not self.is_screened
        return self.kinship.relatives() if may_seek else known

    @cached_property
    def groupings(self) -> Array:
        options = super().groupings
        return options[options <= self._widest_relation]

    @cached_property
    def backgrounds(self) -> Array:
        options = super().backgrounds
        return options[:, options.sum(axis=0) <= self._widest_relation * self.given.n]

    @cached_property
    def log_row_sets(self) -> Array:
        """Most of the rarer class, or of the events, must stay."""
        most = (
            min(int(priors.WILD_SHARE * self._cases), priors.MOST_SLIPS) if self.is_flexible else 0
        )
        return priors.log_slip_sets(self.given.n, most)

    @cached_property
    def observations(self) -> float:
        """Each covariate takes one. Within matched pairs, z² would otherwise be twice too large."""
        given = self.given
        total = self.plain.weights[given.rows].sum() if self.reweighs else given.n
        return float(total * (1 - len(given.design.independent_covariates) / given.n))

    @property
    def most_columns(self) -> int:
        return min(
            super().most_columns, max(self._cases // priors.CASES_A_COLUMN, priors.MEDIAN_SIZE)
        )

    @property
    def widths(self) -> Array:
        widest = max(self._information * priors.WIDEST_EFFECT**2, 3 * priors.CLEAR_WIDTH)
        return priors.WIDTHS[widest >= priors.WIDTHS]

    @property
    def noise_width(self) -> float:
        """The logistic law has a variance of about 3."""
        return 3 * self._information

    @cached_property
    def options(self) -> Options:
        options = super().options
        related = [
            priors.log_option_priors(len(logs), priors.FAMILY_PARTS)
            for logs in options.log_priors[2:]
        ]
        return options._replace(
            log_priors=options.log_priors[:2] + related,
            multipliers=np.ones((self.given.n, 1)),  # the weights are in the design
            family=self.working.family,
            observations=self.observations,
        )

    @cached_property
    def _cases(self) -> int:
        """The number in the rarer class, or of events."""
        counts = np.bincount(kinds_of_row(self.y)[self.given.rows], minlength=2)
        return int(counts.min() if isinstance(self.y, Classes) else counts[1])

    @property
    def _information(self) -> float:
        return self.observations * self.working.curvature

    @property
    def _widest_relation(self) -> float:
        return _WIDEST_RELATION**2 * self.working.curvature


def noise_model(
    prepared: Prepared, y: Outcome, learns: bool, screened_from: int | None = None
) -> NoiseModel:
    kind = FamilyModel if isinstance(y, Classes | Survival) else NoiseModel
    return kind(prepared, y, learns, screened_from)


@once_per_design
def _with_capped_weights(prepared: Prepared) -> Prepared:
    """A row of the median weight is one observation, and no row is more.

    A label's variance follows from its chance, so a heavy weight cannot make it more precise.
    """
    weights = np.minimum(prepared.weights / np.median(prepared.weights[prepared.rows]), 1)
    return replace(prepared, weights=weights, given_factors=prepared.factors)

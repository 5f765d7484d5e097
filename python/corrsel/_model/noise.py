"""The ways in which the noise of one response may depart from the textbook's.

An entry picks one option of each of four parts; cpp/model/noise.hpp gives the covariance. Wild rows
are not a part: they are terms of the model, beside its columns.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corrsel._input.outcomes import Outcome
from corrsel._model import priors
from corrsel._model.kinship import Kinship, find_kinship
from corrsel._model.scales import Scale, list_scales
from corrsel._model.ties import is_mostly_tied, overstated_columns
from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._prepare.response import Response
from corrsel._prepare.rows import find_repeats, group_codes
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

# The variance that a group's rows share, over their own: from slight to that of technical repeats.
_GROUPINGS = np.append(0, 3.0 ** np.arange(-3, 9))
# A row's variance may follow its weight or its mean square in X, to one of these powers.
_POWERS = (1, 0.5)
# Of the variance in other directions, what y may have in those that count as lost.
_LOST = 1e-3


class Entry(NamedTuple):
    """Positions among the options. The defaults are the textbook's."""

    scale: int = 0
    variance: int = 0
    grouping: int = 0
    background: int = 0


class Variance(NamedTuple):
    """A row's variance is its mean square in X to one power, over its weight to another."""

    weight_power: float = 1
    spread_power: float = 0


class Options(NamedTuple):
    """As the core's NoiseOptions describes them."""

    responses: Array
    multipliers: Array
    groups: Indices
    groupings: Array
    directions: Array
    backgrounds: Array
    log_priors: list[Array]
    fixed: Array
    dof: int
    family: core.Family | None = None
    observations: float = 0


@dataclass(frozen=True, eq=False)
class NoiseModel:
    """Arrays over rows cover those in use. With `learns` false, each part has only option 0."""

    given: Prepared
    y: Outcome  # for every row of X
    learns: bool
    screened_from: int | None = None

    @cached_property
    def plain(self) -> Prepared:
        """With equal weights: the user's are only one account of the variances."""
        return _unweighted(self.given)

    @cached_property
    def values(self) -> Array:
        return np.asarray(self.y)[self.given.rows]

    @property
    def reported(self) -> Outcome:
        """What the coefficients describe."""
        return self.y

    @property
    def reweighs(self) -> bool:
        """Whether even the plainest entry departs from the user's weights."""
        return False

    @property
    def most_columns(self) -> int:
        return max(self.dof - 1, 1)

    @property
    def widths(self) -> Array:
        return priors.WIDTHS

    @property
    def noise_width(self) -> float:
        """That of an effect as large as the noise."""
        return self.dof

    @cached_property
    def response(self) -> Response:
        return self.given.response(self.y)

    @cached_property
    def is_fittable(self) -> bool:
        varies = bool(self.response.values.any())
        return varies and self.given.dof > 0 and self.given.eligible.size > 0

    @cached_property
    def is_flexible(self) -> bool:
        return self.learns and self.is_fittable and self.given.dof > 2

    @cached_property
    def has_shape(self) -> bool:
        """Whether scales and wild rows make sense. They would fit a mostly tied y to its mode."""
        return self.is_flexible and not is_mostly_tied(self.values)

    @cached_property
    def overstated(self) -> Indices:
        if self.has_shape or not self.is_flexible:
            return np.empty(0, dtype=np.intp)
        return overstated_columns(self.plain, self.plain.response(self.y))

    @cached_property
    def factors(self) -> Array:
        """The penalty factors, infinite for every column that may not be selected."""
        factors = np.where(self.plain.is_eligible, self.given.factors, np.inf)
        factors[self.overstated] = np.inf
        return factors

    @cached_property
    def allowed(self) -> Indices:
        """The columns that may be selected."""
        return np.flatnonzero(np.isfinite(self.factors) & self.is_fittable)

    @property
    def kinship(self) -> Kinship:
        return find_kinship(self.plain)

    @cached_property
    def scales(self) -> list[Scale]:
        return list_scales(self.values) if self.has_shape else [Scale()]

    @cached_property
    def variances(self) -> list[Variance]:
        if not self.is_flexible:
            return [Variance()]
        weighted = self.plain is not self.given
        # Squares that differ this little could not raise the log evidence by 1.
        spread = np.log(self._spreads).var() * self.given.n > 4
        options = [Variance(power) for power in ((*_POWERS, 0) if weighted else (1,))]
        weights = (1, 0) if weighted else (1,)
        return options + [Variance(a, b) for a in weights for b in _POWERS if spread]

    @cached_property
    def groups(self) -> Indices | None:
        """The user's, or else rows that are equal in X and differ in y."""
        if not self.is_flexible:
            return None
        if self.given.groups is not None:
            return group_codes(self.given)
        return None if (self.shares < 1).any() else find_repeats(self.given)

    @cached_property
    def groupings(self) -> Array:
        useful = self.groups is not None and 0 < self.groups.max() < self.given.n - 1
        return _GROUPINGS if useful else _GROUPINGS[:1]

    @cached_property
    def backgrounds(self) -> Array:
        """Columns that were screened on y resemble y, and say nothing of how rows are related."""
        if not self.is_flexible or self.is_screened:
            return np.zeros((0, 1))
        return self.kinship.backgrounds()

    @cached_property
    def shares(self) -> Array:
        """How much of an observation each row is: less than 1 where the rows were resampled."""
        repeats = find_repeats(self.given) if self.has_shape else None
        if repeats is not None:
            firsts = np.unique(repeats, return_index=True)[1]
            if (self.values[firsts][repeats] == self.values).all():
                return 1 / np.bincount(repeats)[repeats]
        return np.ones(self.given.n)

    @cached_property
    def fixed(self) -> Array:
        """A basis of the directions that are not observations.

        Beside the intercept and the covariates, they are those in which neither X nor y varies, as
        where covariates were regressed out beforehand.
        """
        known = self.plain.fixed_basis
        if not self.has_shape:
            return known
        null, y = self.kinship.null_directions(), self.plain.response(self.y).values
        extra = null.shape[1] - known.shape[1]
        # In an X of very low rank, y lies in the span because it is fitted well.
        if extra <= self._repeated or self.plain.dof - extra < max(self.plain.dof / 8, 3):
            return known
        is_lost = np.sum((y @ null) ** 2) / extra < _LOST * (y @ y) / self.plain.dof
        return null if is_lost else known

    @property
    def is_projected(self) -> bool:
        return self.fixed.shape[1] > self.plain.fixed_basis.shape[1]

    @property
    def dof(self) -> int:
        lost = 0 if self.is_projected else self._repeated
        return max(self.given.n - self.fixed.shape[1] - lost, 1)

    @property
    def rivals(self) -> int:
        """The number of columns that a selected one was the best of."""
        return (self.is_screened and self.screened_from) or len(self.given.eligible)

    @property
    def is_screened(self) -> bool:
        return (self.screened_from or 0) > self.given.X.shape[1]

    def precisions(self, variance: Variance) -> Array:
        """With a geometric mean of 1 over the observations."""
        logs = variance.weight_power * np.log(self.given.weights[self.given.rows])
        if variance.spread_power:
            logs -= variance.spread_power * np.log(self._spreads)
        return np.exp(logs - logs @ self.shares / self.shares.sum()) * self.shares

    @cached_property
    def slopes(self) -> Array:
        """One row a scale."""
        return np.array([scale.slopes(self.values) for scale in self.scales])

    @cached_property
    def units(self) -> Array:
        """The geometric mean of each scale's slope. Times this, it needs no Jacobian."""
        return np.exp(np.log(self.slopes) @ self.shares / self.shares.sum())

    @cached_property
    def log_row_sets(self) -> Array:
        most = min(int(priors.WILD_SHARE * self.dof), priors.MOST_WILD_ROWS)
        return priors.log_row_sets(self.given.n, most if self.has_shape else 0)

    @cached_property
    def responses(self) -> Array:
        """One column a scale, with the fixed terms removed, on the rows of `plain`."""
        responses = np.array([scale.forward(self.values) for scale in self.scales]).T * self.units
        if self.given.fit_intercept:
            responses -= responses[0]  # exact under a huge offset, which a projection is not
        return (responses - self.fixed @ (self.fixed.T @ responses)) / np.sqrt(self.given.n)

    @cached_property
    def options(self) -> Options:
        n, parts = self.given.n, (self.scales, self.variances, self.groupings, self.backgrounds.T)
        return Options(
            self.responses,
            np.sqrt(np.column_stack([self.precisions(each) for each in self.variances])),
            np.arange(n) if self.groups is None else self.groups,
            self.groupings,
            self.kinship.directions if self.backgrounds.size else np.empty((n, 0)),
            self.backgrounds,
            [priors.log_option_priors(len(options)) for options in parts],
            self.fixed,
            self.dof,
        )

    @cached_property
    def evidence(self) -> core.Noise:
        return core.Noise(self.plain.design, *self.options, core.EXACT_FIT)

    @cached_property
    def _spreads(self) -> Array:
        return np.maximum(self.kinship.diagonal, 1e-3)  # a row at the mean is not exact

    @property
    def _repeated(self) -> int:
        return self.given.n - round(self.shares.sum())


def _unweighted(prepared: Prepared) -> Prepared:
    return _with_equal_weights(prepared) if np.ptp(prepared.weights[prepared.rows]) else prepared


@once_per_design
def _with_equal_weights(prepared: Prepared) -> Prepared:
    return replace(prepared, weights=np.ones(len(prepared.X)), given_factors=prepared.factors)

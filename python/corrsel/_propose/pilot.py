"""A quick search for the most probable model, which settles the noise for the methods to come."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corrsel._model import priors
from corrsel._model.adjustment import Adjustment
from corrsel._model.criteria import best_support, usual_count
from corrsel._model.noise import Entry, NoiseModel
from corrsel._model.supports import largest_size, search_prior, start_state
from corrsel._propose.solver import Regression, deep_grid
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

_MAX_ROUNDS = 3  # clean data need one, and few need more than two
# A path runs at least this far where the rows allow: a few dozen signals may only fit together.
LEAST_REACH = 50
# A family's refits each cost size² a row, and a climb can double the size of its start.
_FAMILY_REACH = 20


@dataclass(frozen=True)
class Summit:
    """A support with its noise, more probable than those near it."""

    columns: Indices
    noise: Adjustment
    log_posterior: float = 0

    @property
    def terms(self) -> Indices:
        return np.append(self.columns, self.noise.model.given.X.shape[1] + self.noise.wild)

    @property
    def state(self) -> core.State:
        return start_state(self.terms, self.noise.entry)


@dataclass(frozen=True)
class Pilot:
    """Its starts come from paths with this penalty, weighted as SPAC's if given `variances`."""

    model: NoiseModel
    penalty: str = "lasso"
    variances: Array | None = None

    @cached_property
    def prior(self) -> core.Prior:
        return search_prior(self.model, self.variances)

    @cached_property
    def summits(self) -> list[Summit]:
        """The best first. Each round climbs from a path's support under the best noise so far."""
        empty = Summit(self.model.allowed[:0], Adjustment(self.model))
        if not self.model.allowed.size:
            return [empty]
        noise, summits = empty.noise, [self.climb(empty)]
        for _ in range(_MAX_ROUNDS):
            summits.append(self.climb(self.path_start(noise)))
            summits.sort(key=lambda summit: -summit.log_posterior)
            best = summits[0].noise
            if best.entry == noise.entry and np.array_equal(best.wild, noise.wild):
                return [replace(summits[0], noise=noise), *summits[1:]]  # it has its data made
            noise = best
        return summits

    @property
    def noise(self) -> Adjustment:
        return self.summits[0].noise if self.model.is_flexible else Adjustment(self.model)

    def path_start(self, noise: Adjustment) -> Summit:
        """BIC's support, which errs on the large side, as a climb sheds columns with ease."""
        prepared = noise.prepared
        costs = prepared.design.norms / (1 if self.variances is None else np.sqrt(self.variances))
        is_quadratic = isinstance(noise.response.target, np.ndarray)
        reach = max(usual_count(prepared.n), LEAST_REACH) if is_quadratic else _FAMILY_REACH
        grid = deep_grid(prepared, min(reach, max(prepared.dof // 2, 0), largest_size(self.model)))
        factors = np.where(prepared.is_eligible & np.isfinite(self.model.factors), costs, np.inf)
        path = Regression.of(prepared, noise.response).refitted(self.penalty, factors, grid)
        return Summit(best_support(path, noise.response), noise)

    def climb(self, start: Summit, grow: bool = True) -> Summit:
        """Unless it may `grow`, the summit has only columns of the start."""
        if self.variances is not None:  # whose prior is tabulated only so far
            start = replace(start, columns=start.columns[: priors.MOST_COLUMNS])
        state, log_posterior = self.model.evidence.climb(self.prior, start.state, grow)
        terms, p = state.terms, self.model.given.X.shape[1]
        noise = Adjustment(self.model, Entry(*state.entry), terms[terms >= p] - p)
        return Summit(terms[terms < p], noise, log_posterior)

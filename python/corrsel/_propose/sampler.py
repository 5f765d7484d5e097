"""Runs the core's sampler of the spike-and-slab posterior."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning

from corrsel._model import priors
from corrsel._model.adjustment import Adjustment
from corrsel._model.families import FamilyModel
from corrsel._model.linear_fit import background_slopes
from corrsel._model.noise import Entry, NoiseModel
from corrsel._model.supports import sampler_prior
from corrsel._prepare.columns import scaled_columns
from corrsel._propose import starts
from corrsel._propose.pilot import Summit
from corrsel._propose.precision import rough_variances
from corrsel._propose.view import View
from corrsel._support.native import core
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices

# Chains disagree when a probability has a larger standard error than this.
DISAGREEMENT = 0.15
_MIN_ROUNDS = 4
_PILOT_RUNS = 2
_EXAMPLES = 6


@dataclass(frozen=True)
class Posterior:
    """A column stands for its copies. Slopes are average effects, in the units of X and y."""

    model: NoiseModel
    probabilities: Array  # by column of X
    standard_errors: Array
    wild_probabilities: Array  # by row in use
    # One row a draw, with an entry for each member.
    means: csr_array  # the slopes' posterior means, given the draw's model
    slopes: csr_array
    sigmas: Array
    gains: Array  # a background smooths this times its response, less the members
    entries: Indices
    profiles: Indices
    sweeps: int  # of each chain

    @classmethod
    def empty(cls, model: NoiseModel) -> "Posterior":
        p, first = model.given.X.shape[1], np.zeros(1, dtype=np.intp)
        nothing = csr_array((1, p))
        by_term = np.zeros(p), np.zeros(p), np.zeros(model.given.n)
        sigmas = np.array([np.linalg.norm(model.response.values)])
        return cls(
            model, *by_term, nothing, nothing, sigmas, np.ones(1), np.array([Entry()]), first, 0
        )

    @cached_property
    def noise(self) -> Adjustment:
        """Each part as most draws have it: the textbook's, or else the commonest of the others."""
        counts = [np.bincount(options) for options in self.entries.T]
        modes = [0 if 2 * c[0] >= c.sum() else 1 + int(c[1:].argmax()) for c in counts]
        return Adjustment(self.model, Entry(*modes), np.flatnonzero(self.wild_probabilities > 0.5))

    def mean_slopes(self) -> tuple[Array, Array]:
        """Those of the members, and those of the background, each averaged over the draws."""
        model, noise, count = self.model, self.noise, len(self.entries)
        slopes, options = self.means.sum(axis=0) / count, self.entries[:, -1]
        if not options.any():
            return slopes, np.zeros(len(slopes))
        shares = np.eye(model.backgrounds.shape[1])[options] / count
        used, rows = np.unique(self.means.indices), model.given.rows
        fitted = model.given.X[np.ix_(rows, used)] @ (self.means[:, used].T @ shares)
        residuals = -fitted
        for option in np.unique(options).tolist():
            residuals[:, option] += self.gains @ shares[:, option] * noise.smoothed(option)
        return slopes, background_slopes(noise, residuals - residuals[noise.is_tame].mean(axis=0))

    def predictor_variance(self) -> float:
        """The doubt about a row's linear predictor, on average, under a family."""
        model, draws = cast(FamilyModel, self.model), self.slopes[:: 1 + len(self.entries) // 200]
        used, design = np.unique(draws.indices), model.plain.design
        fitted = draws[:, used] @ scaled_columns(design, used).T
        # Doubt about the size of the whole predictor moves no row across even odds.
        mean = fitted.mean(axis=0)
        across = fitted.var(axis=0).sum() - (fitted @ mean).var() / (mean @ mean or 1)
        new_group = model.groupings[self.entries[:, -2]].mean() / (model.working.curvature or 1)
        return float(across + new_group)

    def examples(self, count: int) -> list[Summit]:
        """Models from across the run."""
        supports = np.split(self.slopes.indices, self.slopes.indptr[1:-1])
        noise, step = self.noise, max(len(supports) // count, 1)
        return [Summit(support.astype(np.intp), noise) for support in supports[::step]]


def sample(model: NoiseModel, tol: float, max_sweeps: int | None, runtime: Runtime) -> Posterior:
    columns = model.allowed
    if not columns.size:
        return Posterior.empty(model)
    leads = first = starts.find_leads(model)
    if len(columns) > starts.MOST_COLUMNS:
        # Short runs show which columns matter, given the others.
        columns = starts.pool(model, leads)
        for _ in range(_PILOT_RUNS):
            pilot = _run_chains(model, columns, leads, np.zeros(_MIN_ROUNDS), runtime)
            found = pilot.examples(_EXAMPLES)
            columns = starts.pool(model, replace(first, starts=first.starts + found))
            leads = replace(first, starts=first.starts + found[-1:])
    posterior = _run_chains(
        model, columns, leads, _tolerances(model, len(columns), tol, max_sweeps), runtime
    )
    _warn_if_unreliable(posterior, tol)
    return posterior


def _run_chains(
    model: NoiseModel, columns: Indices, leads: starts.Leads, tolerances: Array, runtime: Runtime
) -> Posterior:
    suspects = starts.suspect_rows(model, leads.starts)
    view = View.of(model, columns, suspects, leads.starts[0].noise.entry)
    # Labels and times could not overrule SPAC's presumption where it rests on a few columns.
    is_family = isinstance(model, FamilyModel)
    variances = np.ones(model.given.X.shape[1]) if is_family else rough_variances(model.plain)
    with runtime.progress("Chains", core.CHAINS * (1 + len(tolerances))) as progress:
        samples = core.sample_posterior(
            view.noise(),
            sampler_prior(model, variances, view.columns),
            view.suspects,
            [view.state(start) for start in leads.starts],
            [view.state(Summit(pair, Adjustment(model))) for pair in leads.pairs],
            tolerances,
            int(runtime.rng().integers(2**63)),
            runtime.threads,
            progress,
        )
    return _read(model, view, samples)


def _read(model: NoiseModel, view: View, samples: core.Samples) -> Posterior:
    p, seen = model.given.X.shape[1], len(view.columns)
    probabilities, errors, wild = np.zeros(p), np.zeros(p), np.zeros(model.given.n)
    probabilities[view.columns] = samples.probabilities[:seen]
    errors[view.columns] = samples.standard_errors[:seen]
    wild[view.rows] = samples.probabilities[seen:][: len(view.rows)]
    terms, entries = samples.terms, samples.entries.reshape(-1, len(Entry()))
    entries += Entry(variance=view.variance or 0)
    owners, is_column = np.repeat(np.arange(len(entries)), np.diff(samples.starts)), terms < seen
    wild_rows = view.rows[terms[~is_column] - seen]
    gains = _scale_slopes(model, entries[:, 0], owners[~is_column], wild_rows)
    owners, members, design = owners[is_column], view.columns[terms[is_column]], model.plain.design
    units = gains[owners] / (design.norms * design.scales)[members]
    means, slopes = (
        csr_array((values[is_column] * units, (owners, members)), shape=(len(entries), p))
        for values in (samples.means, samples.coefficients)
    )
    sigmas = samples.sigmas * gains * np.sqrt(model.given.n)
    draws = means, slopes, sigmas, samples.response_gains, entries, samples.profiles
    sweeps = samples.rounds * core.SWEEPS_PER_ROUND
    posterior = Posterior(model, probabilities, errors, wild, *draws, sweeps)
    if isinstance(model, FamilyModel) and model.numbers is not None:
        return _in_units_of(model.numbers, posterior, samples.curvatures * model.working.curvature)
    return posterior


def _in_units_of(y: Array, posterior: Posterior, curvatures: Array) -> Posterior:
    """Each draw's log odds, times the factor by which they best fit a y of two values.

    Among related rows that would be confounded, and the likelihood's curvature stands for it.
    """
    plain, used = posterior.model.plain, np.unique(posterior.means.indices)
    fitted = posterior.means[:, used] @ scaled_columns(plain.design, used).T
    step, squares = np.ptp(y[plain.rows]), (fitted**2).sum(axis=1)
    is_plain = (squares > 0) & ~posterior.entries.any(axis=1)
    gains = np.divide(fitted @ plain.response(y).values, squares, step * curvatures, where=is_plain)
    means, slopes = (
        csr_array(each * gains[:, None]) for each in (posterior.means, posterior.slopes)
    )
    sigmas = step * np.sqrt(curvatures)
    return replace(
        posterior, means=means, slopes=slopes, sigmas=sigmas, gains=posterior.gains * gains
    )


def _scale_slopes(model: NoiseModel, scales: Indices, owners: Indices, wild: Indices) -> Array:
    """For each draw, the change in y for a unit of its response, averaged over its tame rows."""
    slopes = model.slopes / model.units[:, None]
    totals = slopes.sum(axis=1)[scales] - np.bincount(
        owners, slopes[scales[owners], wild], len(scales)
    )
    return totals / (model.given.n - np.bincount(owners, minlength=len(scales)))


def _tolerances(model: NoiseModel, p: int, tol: float, max_sweeps: int | None) -> Array:
    """The standard error at which each round may be the last."""
    if max_sweeps is None:
        # Hard posteriors need 20 rounds to mix, and narrow data can afford more. Only chains that
        # are close to disagreeing go on after that.
        rounds = max(round(70_000 / (p + 1500)), 20)
        if isinstance(model, FamilyModel):  # whose steps cost by the row, whatever p is
            rounds = rounds // 2
        tolerances = np.repeat([tol, max(tol, 0.1)], [rounds - 1, 3 * rounds])
    else:
        tolerances = np.full(-(-max_sweeps // core.SWEEPS_PER_ROUND), float(tol))
    tolerances[: _MIN_ROUNDS - 1] = -1
    return tolerances


def _warn_if_unreliable(posterior: Posterior, tol: float) -> None:
    if (error := posterior.standard_errors.max()) > max(DISAGREEMENT, tol):
        warnings.warn(
            f"The chains disagree after {posterior.sweeps} sweeps: an inclusion probability has a "
            f"standard error of {error:.2f}. Several distant models fit the data, and their "
            "weights are unsettled. See standard_errors_, and raise max_sweeps.",
            ConvergenceWarning,
            stacklevel=2,
        )
    if np.diff(posterior.slopes.indptr).max() >= priors.MOST_COLUMNS:
        warnings.warn(
            f"The model reached its limit of {priors.MOST_COLUMNS} variables, so some may be "
            "missing. PenalizedRegression suits models of that size.",
            ConvergenceWarning,
            stacklevel=2,
        )

"""Runs the core's sampler on a prepared problem."""

import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning

from corrsel._prepare.prepared import Prepared, Response
from corrsel._propose import priors
from corrsel._propose import starts as search
from corrsel._propose.solver import Regression
from corrsel._support.native import core
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices

# Chains disagree when a probability has a larger standard error than this.
DISAGREEMENT = 0.15
_MIN_ROUNDS = 4
_PILOT_RUNS = 2
_EXAMPLES = 12


@dataclass(frozen=True)
class Posterior:
    """Arrays have one entry for each column of X."""

    probabilities: Array
    standard_errors: Array
    coef: Array  # on the prepared scale
    supports: csr_array  # one row a sample, with a 1 for each member
    emphases: Array  # the probabilities of what priors.SHARES lists
    sweeps: int  # of each chain

    @classmethod
    def empty(cls, p: int) -> "Posterior":
        zeros = np.zeros((3, p))
        return cls(zeros[0], zeros[1], zeros[2], csr_array((1, p)), np.array(priors.SHARES), 0)

    @classmethod
    def of(cls, result: core.Posterior, p: int, columns: Indices, units: Array) -> "Posterior":
        """From the core's sums over `columns`, whose coefficients are in the given units."""
        tally, supports = result.tally, result.tally.supports
        count = len(supports)
        probabilities, errors, coef = np.zeros((3, p))
        probabilities[columns] = np.minimum(tally.probabilities / count, 1)
        errors[columns] = result.standard_errors
        coef[columns] = tally.coefficients / count * units
        members = columns[[j for support in supports for j in support]]
        offsets = np.cumsum([0, *map(len, supports)])
        matrix = csr_array((np.ones(len(members)), members, offsets), shape=(count, p))
        sweeps = result.rounds * core.SWEEPS_PER_ROUND
        return cls(probabilities, errors, coef, matrix, tally.emphases / count, sweeps)

    def examples(self, count: int) -> list[Indices]:
        """Supports from across the run."""
        supports = np.split(self.supports.indices, self.supports.indptr[1:-1])
        return supports[:: max(len(supports) // count, 1)]


def sample(
    prepared: Prepared, response: Response, tol: float, max_sweeps: int | None, runtime: Runtime
) -> Posterior:
    if prepared.dof < 1 or len(prepared.eligible) == 0 or not response.values.any():
        return Posterior.empty(prepared.X.shape[1])
    regression = Regression.of(prepared, response)
    run = partial(_run_chains, prepared, response, regression, runtime)
    starts, columns = search.penalised_starts(prepared, regression), prepared.eligible
    if len(columns) > search.MOST_COLUMNS:
        # Short runs show which columns matter, given the others.
        columns = search.pool(prepared, response, starts)
        found: list[Indices] = []
        for _ in range(_PILOT_RUNS):
            found = run(columns, starts + found[-1:], np.zeros(_MIN_ROUNDS)).examples(_EXAMPLES)
            columns = search.pool(prepared, response, starts + found)
        starts += found[-1:]
    posterior = run(columns, starts, _tolerances(len(columns), tol, max_sweeps))
    _warn_if_unreliable(posterior, tol)
    return posterior


def _run_chains(
    prepared: Prepared,
    response: Response,
    regression: Regression,
    runtime: Runtime,
    columns: Indices,
    starts: list[Indices],
    tolerances: Array,
) -> Posterior:
    columns, signs = search.arrange(prepared, response, columns)
    X = regression.design.columns(columns)
    X *= signs
    design = core.Design(X, core.Recipe(np.arange(len(X)), np.ones(len(X)), False, False))
    plan = (
        priors.priors(prepared, columns),
        [np.flatnonzero(np.isin(columns, start)).tolist() for start in starts],
        tolerances,
        int(runtime.rng().integers(2**63)),
    )
    tasks = len(starts) * len(priors.POWERS) + core.CHAINS * len(tolerances)
    with runtime.progress("Chains", tasks) as progress:
        result = core.sample_posterior(
            design, regression.y, prepared.dof, *plan, runtime.threads, progress
        )
    units = signs * np.linalg.norm(response.values) / prepared.design.norms[columns]
    return Posterior.of(result, prepared.X.shape[1], columns, units)


def _tolerances(p: int, tol: float, max_sweeps: int | None) -> Array:
    """The standard error at which each round may be the last."""
    if max_sweeps is None:
        # Hard posteriors need 20 rounds to mix, and narrow data can afford more. Only chains that
        # are close to disagreeing go on after that.
        rounds = max(round(120_000 / (p + 1500)), 20)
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
    if np.diff(posterior.supports.indptr).max() >= priors.LARGEST_SIZE:
        warnings.warn(
            f"The model reached its limit of {priors.LARGEST_SIZE} variables, so some may be "
            "missing. PenalizedRegression suits models of that size.",
            ConvergenceWarning,
            stacklevel=2,
        )

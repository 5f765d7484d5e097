"""Runs the core's sampler on a prepared problem."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning

from corrsel._methods.precision import ridge_variances
from corrsel._methods.spectrum import decompose
from corrsel._native import core
from corrsel._prepare import Prepared, Response
from corrsel._runtime import Runtime
from corrsel._solver import Regression, deep_grid
from corrsel._spike_slab import priors
from corrsel._tuning.criteria import information
from corrsel._types import Array, Indices

# Chains disagree when a probability has a larger standard error than this.
DISAGREEMENT = 0.15
_MIN_ROUNDS = 4
_LARGEST_START = 100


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


def sample(
    prepared: Prepared, response: Response, tol: float, max_sweeps: int | None, runtime: Runtime
) -> Posterior:
    p = prepared.X.shape[1]
    if prepared.dof < 1 or len(prepared.candidates) == 0 or not response.values.any():
        return Posterior.empty(p)
    order, signs = arrange(prepared, response)
    columns = prepared.candidates[order]
    regression = Regression.of(prepared, response)
    positions = np.zeros(p, dtype=np.intp)
    positions[columns] = np.arange(len(columns))
    starts = [positions[start].tolist() for start in _starts(prepared, regression)]
    tolerances = _tolerances(len(columns), tol, max_sweeps)

    problem = regression.design, regression.y, prepared.dof, columns, signs
    plan = priors.priors(prepared, order), starts, tolerances, int(runtime.rng().integers(2**63))
    tasks = len(starts) * len(priors.POWERS) + core.CHAINS * len(tolerances)
    with runtime.progress("Chains", tasks) as progress:
        result = core.sample_posterior(*problem, *plan, runtime.threads, progress)

    tally, supports = result.tally, result.tally.supports
    count, units = len(supports), np.linalg.norm(response.values) / prepared.design.norms[columns]
    probabilities, errors, coef = np.zeros((3, p))
    probabilities[columns] = np.minimum(tally.probabilities / count, 1)
    errors[columns] = result.standard_errors
    coef[columns] = tally.coefficients / count * signs * units
    members = columns[[j for support in supports for j in support]]
    offsets = np.cumsum([0, *map(len, supports)])
    matrix = csr_array((np.ones(len(members)), members, offsets), shape=(count, p))
    sweeps = result.rounds * core.SWEEPS_PER_ROUND
    posterior = Posterior(probabilities, errors, coef, matrix, tally.emphases / count, sweeps)
    _warn_if_unreliable(posterior, tol)
    return posterior


def arrange(prepared: Prepared, response: Response) -> tuple[Indices, Array]:
    """An order and signs for the candidates that do not change when columns are moved or negated.

    The most correlated with y leads, and the signs align its clear correlates with it. The rest
    follow X's first principal component: a chance correlation with the leader would leak y.
    """
    correlations = response.correlations[prepared.candidates]
    order = np.argsort(-np.abs(correlations).round(12), kind="stable")
    columns = prepared.candidates[order]
    leader = prepared.design.columns(columns[:1])[:, 0] * np.copysign(1, correlations[order[0]])
    with_leader = Response(leader, leader, 0, prepared.design).correlations[columns]
    loadings = decompose(prepared).rotated[0, columns]
    fallback = loadings * np.copysign(1, loadings[0] * with_leader[0])
    is_clear = np.abs(with_leader) >= min(3 / np.sqrt(prepared.dof), 0.9)
    return order, np.copysign(1, np.where(is_clear, with_leader, fallback))


def _starts(prepared: Prepared, regression: Regression) -> list[Indices]:
    """The Lasso, MCP and SPAC supports under a lenient EBIC, as chains shed columns with ease."""
    p, total = len(prepared.candidates), float(regression.y @ regression.y)
    plain = np.where(prepared.is_candidate, prepared.design.norms, np.inf)
    spac = plain.copy()
    spac[prepared.candidates] *= plain[prepared.candidates] / np.sqrt(ridge_variances(prepared))
    lasso, mcp = core.Penalty.elastic_net(1, 0), core.Penalty.mcp(3)
    bound = min(priors.max_size(prepared), prepared.dof // 3 + 1, _LARGEST_START)
    starts = []
    for penalty, factors in (lasso, plain), (mcp, plain), (lasso, spac):
        path = regression.solve(penalty, factors, deep_grid(prepared, bound))
        path = regression.score(path, refit=True)
        scores = information(path.rss, np.diff(path.starts), total, prepared.n, p, gamma=0.5)
        best = scores.argmin()
        starts.append(path.indices[path.starts[best] : path.starts[best + 1]])
    return starts


def _tolerances(p: int, tol: float, max_sweeps: int | None) -> Array:
    """The standard error at which each round may be the last."""
    if max_sweeps is None:
        # About the same work at any p, and more only for chains that are close to disagreeing.
        rounds = max(round(120_000 / (p + 1500)), _MIN_ROUNDS)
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

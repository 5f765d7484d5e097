"""The posterior under a family, by Laplace's approximation to every model in turn.

As in `enumeration`, the options and constants are corrsel's and the algebra is not.
"""

from itertools import combinations, product

import numpy as np
from scipy.linalg import null_space, sqrtm
from scipy.special import expit, logsumexp

from corrsel._input.data import read_data
from corrsel._input.outcomes import read_outcome
from corrsel._model import priors
from corrsel._model.families import noise_model
from corrsel._prepare.prepared import prepare
from helpers.enumeration import Enumeration, _log_widths


def likelihood(y, predictor):
    """Minus the log likelihood, with its gradient and Hessian. Times must not be tied."""
    if isinstance(y, np.ndarray):
        chances = expit(predictor)
        loss = np.logaddexp(0, predictor).sum() - y @ predictor
        return loss, chances - y, np.diag(chances * (1 - chances))
    time, event = y["time"].to_numpy(), y["event"].to_numpy()
    risks = (time >= time[event, None]) * np.exp(predictor)
    shares = risks / risks.sum(axis=1, keepdims=True)
    loss = np.log(risks.sum(axis=1)).sum() - predictor[event].sum()
    return loss, shares.sum(axis=0) - event, np.diag(shares.sum(axis=0)) - shares.T @ shares


def mode(y, columns, penalty):
    """The least penalised loss, its Hessian, and the linear predictor."""
    coef = np.zeros(columns.shape[1])
    for _ in range(100):
        loss, gradient, curvature = likelihood(y, columns @ coef)
        hessian = columns.T @ curvature @ columns + penalty
        step = np.linalg.solve(hessian, columns.T @ gradient + penalty @ coef)
        if np.abs(step).max() < 1e-6:
            break
        coef -= step / max(np.abs(columns @ step).max() / 3, 1)
    return loss + coef @ penalty @ coef / 2, hessian, columns @ coef


class LaplaceEnumeration(Enumeration):
    shares, powers = priors.FAMILY_PARTS, (0, 0, 0)

    def __init__(self, X, y, groups=None, noise="auto", rows=0):
        data, family = read_data(X, None, groups), "binomial" if y.ndim == 1 else "cox"
        outcome, (n, p) = read_outcome(family, y, X, data), X.shape
        self.y, self.model = y, noise_model(prepare(data), outcome, noise == "auto")
        self.X = (X - X.mean(axis=0)) / X.std(axis=0) / np.sqrt(n)
        self.unit = y.var() if y.ndim == 1 else y["event"].mean()
        supports = [s for k in range(p + 1) for s in combinations(range(p), k)]
        log_supports = dict(zip(supports, self._log_supports(supports), strict=True))
        wild = [w for k in range(rows + 1) for w in combinations(range(p, p + n), k)]
        sets = list(product(supports, wild))
        self.whitenings = list(self._whitenings(None, groups))
        joint = [
            [
                log_prior
                + log_supports[s]
                - len(w) * np.log(n)
                + self.log_evidence(s + w, covariance)
                for s, w in sets
            ]
            for _, log_prior, covariance in self.whitenings
        ]
        self.joint = np.exp(joint - logsumexp(joint))[..., None]
        states = [np.isin(np.arange(p + n), s + w) for s, w in sets]
        self.probabilities = self.joint.sum(axis=(0, 2)) @ np.array(states)

    def log_evidence(self, members, covariance):
        (n, p), model, y = self.X.shape, self.model, self.y
        basis, ones = null_space(np.ones((1, n))), np.ones((n, 1))
        precision = basis @ np.linalg.solve(basis.T @ covariance @ basis, basis.T)
        terms, k = np.hstack([self.X, np.eye(n)])[:, list(members)], len(members)
        # The related rows' effects smooth a multiple of the empty model's response, less the terms.
        root = sqrtm(covariance - (1 - 1e-12) * np.eye(n)).real
        empty = mode(y, np.hstack([root, ones]), np.diag([*np.full(n, self.unit), 1e-8]))[2]
        residual = empty - likelihood(y, empty)[1] / self.unit
        effects = (basis @ basis.T - precision) @ np.column_stack([-terms, residual])
        spread = basis.T @ (covariance - np.eye(n)) @ basis
        penalty = np.eye(k + 2) / 1e8
        penalty[:-1, :-1] += (
            self.unit * effects.T @ basis @ np.linalg.pinv(spread, 1e-9) @ basis.T @ effects
        )
        columns = np.hstack([np.column_stack([terms, 0 * residual]) + effects, ones])
        picks = np.array(list(product(range(len(model.widths)), repeat=k)), dtype=int)
        logs = []
        for widths in model.widths[picks]:
            slab = self.unit * np.einsum("ij,ij->j", terms, precision @ terms) / widths
            loss, hessian, predictor = mode(y, columns, penalty + np.diag([*slab, 0, 0]))
            profiled = (
                hessian[:k, :k] - np.outer(hessian[:k, -1], hessian[:k, -1]) / hessian[-1, -1]
            )
            share = likelihood(y, predictor)[2].trace() / n / self.unit if y.ndim == 1 else 1
            volumes = np.linalg.slogdet(profiled)[1] - np.log(slab).sum()
            volumes += np.linalg.slogdet(np.eye(n) + share * (covariance - np.eye(n)))[1]
            logs.append(-loss - (volumes + np.log(np.linalg.solve(covariance, ones).sum())) / 2)
        kinds = np.array(members) < p
        log_priors = (
            _log_widths(picks[:, k], model.widths, model.noise_width) for k in (kinds, ~kinds)
        )
        return logsumexp(logs + sum(log_priors))

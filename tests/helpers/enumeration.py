"""The spike-and-slab posterior, by summing over every support, width, profile and noise.

It takes the options of the noise and the prior's constants from corrsel, and none of its algebra:
each likelihood comes from y's whole covariance matrix.
"""

from itertools import combinations, product
from math import comb

import numpy as np
from scipy.linalg import null_space, sqrtm
from scipy.special import logsumexp

from corrsel._input.data import read_data
from corrsel._model import priors
from corrsel._model.noise import NoiseModel
from corrsel._prepare.prepared import prepare
from corrsel._support.native import core


class Enumeration:
    """`states` has a row of booleans for each set of columns and wild rows, in that order."""

    shares, powers = 1, priors.POWERS

    def __init__(self, X, y, weights=None, groups=None, covariates=None, noise="auto", rows=0):
        prepared = prepare(read_data(X, weights, groups), covariates)
        self.model = NoiseModel(prepared, y, noise == "auto")
        n, fixed = len(y), np.column_stack([np.ones(len(y)), X[:, covariates or []]])
        X = np.delete(X, covariates or [], axis=1)
        X = X - fixed @ np.linalg.lstsq(fixed, X, rcond=None)[0]
        self.X, self.terms = X / np.linalg.norm(X, axis=0), np.hstack([X, np.eye(n)])
        # Only these directions are observed: where X and y both stay clear of others, it is fewer.
        span = np.column_stack([X, y - fixed @ np.linalg.lstsq(fixed, y, rcond=None)[0]])
        self.observed = null_space((null_space(span.T, 1e-9) if X.shape[1] >= n else fixed).T)
        p = X.shape[1]
        supports = [
            s for k in range(min(p, priors.MOST_COLUMNS) + 1) for s in combinations(range(p), k)
        ]
        wild = [w for k in range(rows + 1) for w in combinations(range(p, p + n), k)]
        self.sets = [list(s + w) for s, w in product(supports, wild)]
        self.states = np.array([np.isin(np.arange(p + n), each) for each in self.sets])
        log_supports = dict(zip(supports, self._log_supports(supports), strict=True))
        logs = np.array(
            [log_supports[s] + _log_rows(len(w), n) for s, w in product(supports, wild)]
        )
        self.whitenings = list(self._whitenings(weights, groups))
        results = [self._evidence(*each[1:]) for each in self.whitenings]
        joint = np.array([result[0] for result in results]) + logs[:, None]
        self.joint = np.exp(joint - logsumexp(joint))  # by whitening, state and scale
        self.weights = self.joint.sum(axis=(0, 2))
        self.probabilities = self.weights @ self.states
        self.coef = np.einsum("ws,wsj->j", self.joint[..., 0], [result[1] for result in results])[
            :p
        ]

    def _whitenings(self, weights, groups):
        """Each entry less its scale, its log prior, and the covariance of the noise."""
        model, n = self.model, len(self.X)
        spreads, same = (
            (self.X**2).sum(axis=1),
            np.equal.outer(*[np.arange(n) if groups is None else groups] * 2),
        )
        directions = np.linalg.svd(self.X)[0]
        parts = model.variances, model.groupings, model.backgrounds.T
        for entry in product(*(range(len(part)) for part in parts)):
            variance, grouping, background = (part[i] for part, i in zip(parts, entry, strict=True))
            own = (
                spreads**variance.spread_power
                / (1 if weights is None else weights) ** variance.weight_power
            )
            root = np.sqrt(own)[:, None] * sqrtm(np.eye(n) + grouping * same).real
            leading = directions[:, : len(background)]
            covariance = root @ (np.eye(n) + leading * background @ leading.T) @ root.T
            yield (
                entry,
                sum(
                    _log_option(i, len(part), self.shares)
                    for part, i in zip(parts, entry, strict=True)
                ),
                covariance,
            )

    def _evidence(self, log_prior, covariance):
        """By state and scale; and by state, the coefficients' mean on y's own scale."""
        model, basis, p = self.model, self.observed, self.X.shape[1]
        dof, y = basis.shape[1], model.y
        covariance, terms = basis.T @ covariance @ basis, basis.T @ self.terms
        responses = basis.T @ np.column_stack([scale.forward(y) for scale in model.scales])
        step = 1e-7 * y.std()
        slopes = [(s.forward(y + step) - s.forward(y - step)) / (2 * step) for s in model.scales]
        constants = dof * np.log(slopes).mean(axis=1) + log_prior
        constants += [_log_option(i, len(slopes)) for i in range(len(slopes))]
        precisions = np.einsum("ij,ij->j", terms, np.linalg.solve(covariance, terms))
        logs, means = [], np.zeros((len(self.sets), len(precisions)))
        for mean, members in zip(means, self.sets, strict=True):
            picks = np.array(
                list(product(range(len(priors.WIDTHS)), repeat=len(members))), dtype=int
            )
            variances = priors.WIDTHS[picks] / precisions[members]
            whole = covariance + (terms[:, members] * variances[:, None]) @ terms[:, members].T
            solved = np.linalg.solve(whole, responses[None])
            each = -np.linalg.slogdet(whole)[1][:, None] / 2 - dof / 2 * np.log(
                (solved * responses).sum(axis=1)
            )
            is_column = np.array(members) < p
            each += sum(
                _log_widths(picks[:, kind], priors.WIDTHS, dof) for kind in (is_column, ~is_column)
            )[:, None]
            logs.append(np.logaddexp.reduce(each))
            mean[members] = np.exp(each[:, 0] - logs[-1][0]) @ (
                variances * (solved[..., 0] @ terms[:, members])
            )
        return np.array(logs) + constants, means

    def _log_supports(self, supports):
        correlations, p = self.X.T @ self.X, self.X.shape[1]
        eigenvalues = np.linalg.eigvalsh(correlations)
        ridge = np.median(eigenvalues[eigenvalues > 1e-9]) / 10
        variances = 1 / np.diag(np.linalg.inv(correlations + ridge * np.eye(p))) - ridge
        sizes, total = np.array([len(s) for s in supports]), 0
        for power, share in zip(self.powers, priors.POWER_SHARES, strict=True):
            profile = np.maximum((variances / variances.max()) ** power, priors.LOWEST_WEIGHT)
            products = np.array([profile[list(s)].prod() for s in supports])
            total += share * products / np.bincount(sizes, products)[sizes]

        def determinants(ridge):
            matrix = (correlations + ridge * np.eye(p)) / (1 + ridge)
            return np.array([np.linalg.det(matrix[np.ix_(s, s)]) for s in supports])

        usual = np.bincount(sizes, determinants(0)) / np.bincount(sizes)
        usual = np.append(1, np.maximum(usual[1:] / usual[:-1], priors.LEAST_USUAL_PIVOT).cumprod())
        dilution = np.sqrt(determinants(core.DILUTION_RIDGE) / usual[sizes])
        return np.log(
            total * dilution / (sizes + priors.MEDIAN_SIZE) / (sizes + priors.MEDIAN_SIZE + 1)
        )


def _log_option(option, count, shares=1):
    plain = priors.PLAIN_SHARE**shares
    return np.log((1 - plain) / (count - 1) if option else plain)


def _log_rows(count, n):
    plain = priors.PLAIN_SHARE
    return np.log((1 - plain) / (count * (count + 1) * comb(n, count)) if count else plain)


def _log_widths(picks, widths, noise_width):
    """For each row of widths, of one kind of term."""
    count = len(widths)
    given_shared = (1 - priors.OWN_WIDTH) * np.eye(count) + priors.OWN_WIDTH / count
    return np.log(
        given_shared[picks].prod(axis=1) @ np.exp(priors.log_shared_widths(widths, noise_width))
    )

"""The spike-and-slab posterior by summing over every support, sign, slab and emphasis."""

from itertools import product

import numpy as np
from scipy.special import logsumexp

from corrsel._propose import priors


def exact_posterior(X, y):
    """Return the supports as rows of booleans, their probabilities and the posterior mean."""
    X, y = X - X.mean(axis=0), y - y.mean()
    norms = np.linalg.norm(X, axis=0)
    X = X / norms
    p = X.shape[1]
    supports = np.array(list(product([False, True], repeat=p)))
    alignment = _alignment(X, y)
    logs, means = np.zeros(len(supports)), np.zeros(supports.shape)
    for i, support in enumerate(supports):
        logs[i], means[i, support] = _evidence(X[:, support], y, alignment[support])
    logs += np.log(_support_prior(X, supports))
    weights = np.exp(logs - logsumexp(logs))
    return supports, weights, weights @ means / norms


def _alignment(X, y):
    leader = np.abs(y @ X).argmax()
    with_leader, loadings = X[:, leader] @ X, np.linalg.svd(X)[2][0]
    is_clear = np.abs(with_leader) * np.sqrt(len(y) - 1) >= 3
    return np.sign(np.where(is_clear, with_leader, loadings * loadings[leader]))


def _evidence(X, y, alignment):
    """y is N(0, σ²(I + XCX')), where C is the coefficients' covariance."""
    k, dof = X.shape[1], len(y) - 1
    every_sign = np.array(list(product([1.0, -1.0], repeat=k)))
    none, free, aligned = priors.SIGN_SHARES.values()
    shapes = np.array(
        [np.eye(k)]
        + [
            priors.SPREAD**2 * np.eye(k) + (1 - priors.SPREAD**2) * np.outer(signs, signs)
            for signs in [*every_sign, alignment]
        ]
    )
    shares = [none, *[free / 2**k] * 2**k, aligned]
    strengths, log_priors = priors.strength_grid(dof)
    covariances = strengths[:, None, None, None] * shapes
    growth = np.eye(k) + covariances @ (X.T @ X)
    means = np.linalg.solve(growth, covariances @ (y @ X)[:, None])[..., 0]
    logs = -np.linalg.slogdet(growth)[1] / 2 - dof / 2 * np.log(y @ y - means @ (y @ X))
    logs += log_priors[:, None] + np.log(shares)
    total = logsumexp(logs)
    return total, np.einsum("gs,gsk->k", np.exp(logs - total), means)


def _support_prior(X, supports):
    p, sizes = X.shape[1], supports.sum(axis=1)

    def given_size(weights, allowed=True):
        products = np.where(supports, weights, 1).prod(axis=1) * allowed
        return products / np.maximum(np.bincount(sizes, products), 1e-300)[sizes]

    variances = _ridge_variances(X)
    profiles = [(variances / variances.max()) ** power for power in priors.POWERS]
    parts = [given_size(np.maximum(profile, priors.LOWEST_WEIGHT)) for profile in profiles]
    parts.append(np.mean([given_size(_around(X, j), supports[:, j]) for j in range(p)], axis=0))
    return np.exp(priors.log_size_prior(p, len(X) - 1))[sizes] * (priors.SHARES @ np.array(parts))


def _ridge_variances(X):
    ridge = np.median(np.linalg.eigvalsh(X.T @ X)) / 10
    return 1 / np.diag(np.linalg.inv(X.T @ X + ridge * np.eye(X.shape[1]))) - ridge


def _around(X, anchor):
    closeness = np.abs(X[:, anchor] @ X)
    closeness[anchor] = 0
    is_neighbour = closeness >= 2 / 3 * closeness.max()
    strangers = max(X.shape[1] - 1 - is_neighbour.sum(), 1)
    return np.where(is_neighbour, 1, min(is_neighbour.sum() / (9 * strangers), 1))

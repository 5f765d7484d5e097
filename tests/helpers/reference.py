"""Slow and obviously right versions of what the package computes."""

import itertools

import numpy as np
from scipy.special import comb
from scipy.stats import norm


def standardize(X):
    X = X - X.mean(axis=0)
    return X / X.std(axis=0)


def projector(matrix):
    return matrix @ np.linalg.pinv(matrix, rcond=1e-10)


def left_vectors(matrix):
    left, values, _ = np.linalg.svd(matrix, full_matrices=False)
    return left[:, values > 1e-9 * values.max(initial=0)]


def least_squares_rss(X, y, columns):
    design = np.column_stack([np.ones(len(y)), X[:, columns]])
    return ((y - projector(design) @ y) ** 2).sum()


def ebic(rss, k, n, p, gamma):
    return n * np.log(rss / n) + k * np.log(n) + 2 * gamma * np.log(comb(p, min(k, p // 2)))


def greedy_search(X, lower, upper, threshold, objective="max", span_check="mean", removable=None):
    """Algorithm 1 of the GCS paper, with every projector of its Definition 2 built in full."""
    X = standardize(X)
    U, upper_vectors = left_vectors(X), left_vectors(X[:, upper])
    lower_projector = projector(X[:, lower])
    outside = np.delete(X, lower, axis=1)
    residual = U.T @ (outside - lower_projector @ outside)
    gram = residual @ residual.T

    def value(kept):
        if objective == "max":
            difference = U[:, kept] @ U[:, kept].T - lower_projector
            return ((difference @ outside) ** 2).sum(axis=0).max()
        eigenvalues = np.linalg.eigvalsh(gram[np.ix_(kept, kept)])
        ridge = 1e-6 * np.diag(gram).mean()
        values = {"A": eigenvalues.sum(), "D": np.log(eigenvalues + ridge).sum()}
        return values.get(objective, eigenvalues[-1])

    kept = list(range(U.shape[1]))
    while len(kept) > 1:
        options = [[j for j in kept if j != k] for k in kept if k < (removable or np.inf)]
        if not options:
            break
        values = np.array([value(option) for option in options])
        best = options[np.argmax(values <= values.min() + 1e-11 * abs(values.min()))]
        r2 = ((U[:, best].T @ upper_vectors) ** 2).sum(axis=0)
        rises = objective == "max" and value(best) > value(kept)
        if rises or getattr(r2, span_check)() <= threshold:
            break
        kept = best
    return kept


def pc_simple(X, y, significance):
    n, critical = len(y), norm.ppf(1 - significance / 2)

    def significant(j, given):
        precision = np.linalg.inv(np.corrcoef(np.column_stack([y, X[:, [j, *given]]]).T))
        partial = precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
        return np.sqrt(n - len(given) - 3) * abs(np.arctanh(partial)) > critical

    survivors, order = list(range(X.shape[1])), 0
    while len(survivors) > order:
        survivors = [
            j
            for j in survivors
            if all(
                significant(j, given)
                for given in itertools.combinations(set(survivors) - {j}, order)
            )
        ]
        order += 1
    return survivors


def coordinate_descent(X, y, levels, start=None, tolerance=1e-13):
    """Minimises |y - Xb|²/(2n) + Σ levels_j |b_j|."""
    coef = np.zeros(X.shape[1]) if start is None else start.copy()
    curvatures = (X**2).mean(axis=0)
    while True:
        before = coef.copy()
        for j in range(len(coef)):
            pull = X[:, j] @ (y - X @ coef) / len(y) + curvatures[j] * coef[j]
            coef[j] = np.sign(pull) * max(abs(pull) - levels[j], 0) / curvatures[j]
        if np.abs(coef - before).max() < tolerance:
            return coef


def square_root_lasso_variance(X, j, level):
    others, target = np.delete(X, j, axis=1), X[:, j]
    sigma, previous, coef = 1, 0, None
    while abs(sigma - previous) > 1e-10:
        coef = coordinate_descent(others, target, np.full(others.shape[1], level * sigma), coef)
        sigma, previous = np.sqrt(np.mean((target - others @ coef) ** 2)), sigma
    return sigma**2


def ridge_by_leave_one_out(X, y, penalties):
    def fit(X, y, penalty):
        centred = X - X.mean(axis=0)
        coef = np.linalg.solve(centred.T @ centred + penalty * np.eye(X.shape[1]), centred.T @ y)
        return coef, y.mean() - X.mean(axis=0) @ coef

    def error(penalty):
        fits = [fit(np.delete(X, i, 0), np.delete(y, i), penalty) for i in range(len(y))]
        return sum(
            (y[i] - X[i] @ coef - intercept) ** 2 for i, (coef, intercept) in enumerate(fits)
        )

    return fit(X, y, min(penalties, key=error))[0]

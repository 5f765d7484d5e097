"""The Python calls that are timed.

Each imports its own package, as corrsel and the peers are in different environments. A path call
returns a function that gives its dense features x alphas coefficients, so that the conversion is
not timed. The data are standardised already: peers skip that step and any intercept but
the logistic one, and corrsel runs with its defaults. Every peer keeps its default tolerance, and
works from the Gram matrix when n > p if it can.
"""

from collections.abc import Callable

import numpy as np

from bench.speed.optimality import CONCAVITY, Array

Coefficients = Callable[[], Array]


def corrsel_path(X: Array, y: Array, alphas: Array, penalty: str) -> Coefficients:
    from corrsel import fit_path

    return fit_path(X, y, penalty=penalty, alphas=alphas).coef.toarray


def corrsel_binomial(X: Array, y: Array, alphas: Array, penalty: str) -> Coefficients:
    from corrsel import fit_path

    return fit_path(X, y, penalty, family="binomial", alphas=alphas).coef.toarray


def corrsel_cox(X: Array, y: Array, alphas: Array, penalty: str) -> Coefficients:
    from corrsel import fit_path

    outcome = np.rec.fromarrays([y > 0, np.abs(y)], names="event,time")
    return fit_path(X, outcome, penalty, family="cox", alphas=alphas).coef.toarray


def corrsel_stability(X: Array, y: Array, *_: object) -> None:
    from corrsel import StabilitySelection

    StabilitySelection(q=10).fit(X, y)


def corrsel_gcs(X: Array, y: Array, *_: object) -> None:
    from corrsel import GCSRegression

    GCSRegression().fit(X, y)


def corrsel_spike_slab(X: Array, y: Array, *_: object) -> None:
    from corrsel import SpikeSlabRegression

    SpikeSlabRegression().fit(X, y)


def adelie_path(X: Array, y: Array, alphas: Array, _: str) -> Coefficients:
    import adelie

    options = _adelie_options(alphas)
    if _is_tall(X):
        gram = (X.T @ X / len(y)).T  # symmetric, so this is Fortran order without a copy
        state = adelie.gaussian_cov(gram, y @ X / len(y), **options)
    else:
        state = adelie.grpnet(X, adelie.glm.gaussian(y), intercept=False, **options)
    return lambda: state.betas.toarray().T


def adelie_binomial(X: Array, y: Array, alphas: Array, _: str) -> Coefficients:
    import adelie

    state = adelie.grpnet(X, adelie.glm.binomial(y), **_adelie_options(alphas))
    return lambda: state.betas.toarray().T


def adelie_cox(X: Array, y: Array, alphas: Array, _: str) -> Coefficients:
    import adelie

    likelihood = adelie.glm.cox(np.zeros_like(y), np.abs(y), (y > 0).astype(np.float64))
    state = adelie.grpnet(X, likelihood, intercept=False, **_adelie_options(alphas))
    return lambda: state.betas.toarray().T


def _adelie_options(alphas: Array) -> dict[str, object]:
    return {"lmda_path": alphas, "early_exit": False, "progress_bar": False}


def pycasso_path(X: Array, y: Array, alphas: Array, penalty: str) -> Coefficients:
    import pycasso

    shape = {"penalty": penalty, "gamma": CONCAVITY[penalty]} if penalty in CONCAVITY else {}
    updates = "covariance" if _is_tall(X) else "naive"
    solver = pycasso.Solver(
        X, y, alphas, useintercept=False, standardize=False, type_gaussian=updates, **shape
    )
    solver.train()
    return lambda: solver.coef()["beta"].T


def skglm_path(X: Array, y: Array, alphas: Array, penalty: str) -> Coefficients:
    from skglm import datafits, penalties, solvers

    term = {
        "lasso": penalties.L1(alphas[0]),
        "scad": penalties.SCAD(alphas[0], CONCAVITY["scad"]),
        "mcp": penalties.MCPenalty(alphas[0], CONCAVITY["mcp"]),
    }[penalty]
    solver = solvers.AndersonCD(fit_intercept=False)
    result = solver.path(X, y, datafits.Quadratic(), term, alphas)
    return lambda: result[1]


def celer_path(X: Array, y: Array, alphas: Array, _: str) -> Coefficients:
    import celer

    # The defaults of celer.Lasso, which are looser and faster than those of celer_path.
    result = celer.celer_path(X, y, "lasso", alphas=alphas, tol=1e-4, prune=True, max_iter=100)
    return lambda: result[1]


def sklearn_descent_path(X: Array, y: Array, alphas: Array, _: str) -> Coefficients:
    from sklearn.linear_model import lasso_path

    result = lasso_path(X, y, alphas=alphas, copy_X=False)
    return lambda: result[1]


def sklearn_lars_path(X: Array, y: Array, alphas: Array, _: str) -> Coefficients:
    from sklearn.linear_model import lars_path

    gram = "auto" if _is_tall(X) else None
    knots, _active, coef = lars_path(
        X, y, Gram=gram, method="lasso", alpha_min=alphas[-1], max_iter=10 * min(X.shape)
    )

    def on_the_grid() -> Array:
        # A column that leaves keeps a rounding error, whose sign would count as a violation.
        coef[np.abs(coef) < 1e-12 * np.abs(coef).max()] = 0
        reached = alphas[alphas >= knots[-1] * (1 - 1e-4)]
        return np.array([np.interp(-reached, -knots, row) for row in coef])  # linear between knots

    return on_the_grid


def _is_tall(X: Array) -> bool:
    return X.shape[0] > X.shape[1]

"""Every kind of estimator, for the tests that hold for all of them."""

import numpy as np
import pytest
from sklearn.base import clone

import corrsel
from corrsel.datasets import make_independent

PATH_BASED = {
    "lasso": corrsel.PenalizedRegression(),
    "enet": corrsel.PenalizedRegression("enet"),
    "adaptive": corrsel.PenalizedRegression("adaptive"),
    "scad": corrsel.PenalizedRegression("scad"),
    "mcp": corrsel.PenalizedRegression("mcp"),
    "mcp-cv": corrsel.PenalizedRegression("mcp", criterion="cv", cv=3, one_standard_error=True),
    "gcs": corrsel.GCSRegression(),
    "gcs-large": corrsel.GCSRegression(objective="D", n_components=5, screen=40),
    "spac": corrsel.SPACRegression(),
    "spac-ridge": corrsel.SPACRegression("adaptive", precision="ridge"),
    "ocs": corrsel.PreconditionedRegression(),
    "puffer": corrsel.PreconditionedRegression(preconditioner="generalized_puffer"),
}
REGRESSORS = PATH_BASED | {"spike-slab": corrsel.SpikeSlabRegression()}
# These aim at the relevant variables and no others.
SELECTIVE = REGRESSORS | {"stability": corrsel.StabilitySelection(q=4, cutoff=0.8)}
ALL = SELECTIVE | {
    "sis": corrsel.SureScreening(),
    "isis": corrsel.SureScreening(iterate=True),
    "pc-simple": corrsel.PCSimple(),
}


def each(estimators):
    """Run a test once for each estimator. Tests fit clones, through `fit`."""
    return pytest.mark.parametrize("estimator", estimators.values(), ids=estimators)


def fit(estimator, X, y, sample_weight=None, **parameters):
    return clone(estimator).set_params(**parameters).fit(X, y, sample_weight=sample_weight)


def selected(estimator, X, y, sample_weight=None, **parameters):
    return fit(estimator, X, y, sample_weight, **parameters).get_support(indices=True).tolist()


def easy_problem(n=80, p=120, seed=0):
    """Columns 0, 1 and 2 drive y, so clearly that every method finds them."""
    X, y, _ = make_independent(n, p, 3, signal=[2, -1.8, 1.6], noise=0.5, random_state=seed)
    return X, y


def shuffled(count, seed=0):
    return np.random.default_rng(seed).permutation(count)

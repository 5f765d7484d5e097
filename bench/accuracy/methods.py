"""corrsel's selectors, as they are compared."""

import warnings
from functools import partial
from typing import Any

from sklearn.base import clone

import corrsel
from bench.accuracy.designs import Array
from bench.accuracy.external import EXTERNAL, Method, Outcome, one_by_one


def _ours(estimator: Any) -> Method:
    def select(X: Array, y: Array) -> Outcome:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model = clone(estimator).fit(X, y)
        probabilities = getattr(model, "inclusion_probabilities_", None)
        return Outcome([model.get_support()], probabilities, bool(caught))

    return one_by_one(select)


_PATHS = {
    "Lasso": corrsel.PenalizedRegression,
    "MCP": partial(corrsel.PenalizedRegression, "mcp"),
    "GCS": corrsel.GCSRegression,
}
_CRITERIA: dict[str, dict[str, Any]] = {
    "EBIC, 1": {"ebic_gamma": 1, "noise": "gaussian"},
    "Gaussian noise": {"noise": "gaussian"},
    "BIC": {"criterion": "bic"},
    "CV": {"criterion": "cv"},
}

SLAB = "Spike and slab"
OURS = {
    SLAB: corrsel.SpikeSlabRegression(),
    **{name: make() for name, make in _PATHS.items()},
    "SPAC": corrsel.SPACRegression(),
    "SCAD": corrsel.PenalizedRegression("scad"),
    "Adaptive": corrsel.PenalizedRegression("adaptive"),
    "Elastic net": corrsel.PenalizedRegression("enet"),
    "SPAC-MCP": corrsel.SPACRegression("mcp"),
    "OCS": corrsel.PreconditionedRegression(),
    "Gen. Puffer": corrsel.PreconditionedRegression(preconditioner="generalized_puffer"),
    "Stability": corrsel.StabilitySelection(),
    "PC-simple": corrsel.PCSimple(),
    "Iterated SIS": corrsel.SureScreening(iterate=True),
}
# The evidence for the defaults: the criterion, the noise, and SPAC's estimate of the precision.
VARIANTS = {
    **{
        f"{name}, {criterion}": make(**options)
        for name, make in _PATHS.items()
        for criterion, options in _CRITERIA.items()
    },
    f"{SLAB}, Gaussian noise": corrsel.SpikeSlabRegression(noise="gaussian"),
    "SPAC, ridge": corrsel.SPACRegression(precision="ridge"),
}
PEERS = [*EXTERNAL, "MCP, EBIC, 1"]
METHODS = {name: _ours(estimator) for name, estimator in (OURS | VARIANTS).items()}

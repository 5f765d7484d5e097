"""The selectors that are compared. Each runs on a batch of problems, so that R starts once."""

import os
import subprocess
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from scipy.stats import zscore
from sklearn.base import clone
from sklearn.linear_model import Lasso, LassoCV

import corrsel
from bench import peers
from bench.accuracy.designs import Array, Problem
from corrsel._propose import priors
from corrsel._support.native import core

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Outcome:
    """One selection for each of the method's settings."""

    selections: list[Mask]
    probabilities: Array | None = None
    warned: bool = False


Method = Callable[[list[Problem]], list[Outcome]]


def _one_by_one(select: Callable[[Array, Array], Outcome]) -> Method:
    return lambda problems: [select(X, y) for X, y, _ in problems]


def _ours(estimator: Any) -> Method:
    def select(X: Array, y: Array) -> Outcome:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model = clone(estimator).fit(X, y)
        probabilities = getattr(model, "inclusion_probabilities_", None)
        return Outcome([model.get_support()], probabilities, bool(caught))

    return _one_by_one(select)


def _without_a_shared_magnitude(problems: list[Problem]) -> list[Outcome]:
    """Shows how much of spike and slab's lead comes from signals that are all the same size."""
    with patch.object(priors, "SIGN_SHARES", {core.Signs.NONE: 1}):
        return _ours(corrsel.SpikeSlabRegression())(problems)


def lasso_cv() -> LassoCV:
    """Down to 0.01 of the first alpha, as glmnet goes on wide data."""
    return LassoCV(eps=0.01, cv=5, precompute=False)


def _lasso_cv(X: Array, y: Array) -> Outcome:
    """At the least error, and by the one-standard-error rule."""
    X = np.asfortranarray(zscore(X))
    model = lasso_cv().fit(X, y)
    means = model.mse_path_.mean(axis=1)
    limit = means.min() + model.mse_path_[means.argmin()].std(ddof=1) / np.sqrt(5)
    sparser = Lasso(model.alphas_[means <= limit].max()).fit(X, y)
    return Outcome([np.abs(fit.coef_) > 1e-12 for fit in (model, sparser)])


def _abess(X: Array, y: Array) -> Outcome:
    """Under each of two criteria, with sizes up to n/log n."""
    from abess import LinearRegression

    sizes = range(int(len(y) / np.log(len(y))) + 1)
    models = (LinearRegression(support_size=sizes, ic_type=name) for name in ("ebic", "gic"))
    return Outcome([model.fit(X, y).coef_ != 0 for model in models])


def _susie(problems: list[Problem]) -> list[Outcome]:
    """Probabilities of 0.5 or more, the lead of each credible set, and the lead of each effect.

    It is allowed 10 effects, or the true number if that is more.
    """
    n, effects = len(problems[0][1]), max(10, np.count_nonzero(problems[0][2]))
    with TemporaryDirectory() as folder:
        files = [Path(folder, str(i)) for i in range(len(problems))]
        for file, (X, y, _) in zip(files, problems, strict=True):
            np.vstack([y, X.T]).tofile(file)
        command = [peers.rscript(), "--vanilla", Path(__file__).with_name("susie.R"), n, effects]
        environment = os.environ | peers.ONE_THREAD
        subprocess.run([str(part) for part in command + files], env=environment, check=True)
        results = [np.fromfile(file).reshape(3, -1) for file in files]
    return [Outcome([pip >= 0.5, sets > 0, leads > 0], pip) for pip, sets, leads in results]


_PATHS = {
    "Lasso": corrsel.PenalizedRegression,
    "MCP": partial(corrsel.PenalizedRegression, "mcp"),
    "GCS": corrsel.GCSRegression,
}
_CRITERIA: dict[str, dict[str, Any]] = {
    "EBIC, 1": {"ebic_gamma": 1},
    "EBIC, 0.5": {"ebic_gamma": 0.5},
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
# The evidence for the defaults: the criterion, and SPAC's estimate of the precision.
VARIANTS = {
    **{
        f"{name}, {criterion}": make(**options)
        for name, make in _PATHS.items()
        for criterion, options in _CRITERIA.items()
    },
    "SPAC, ridge": corrsel.SPACRegression(precision="ridge"),
}
# Their results do not depend on corrsel's code.
EXTERNAL: dict[str, Method] = {
    "LassoCV": _one_by_one(_lasso_cv),
    "abess": _one_by_one(_abess),
    "susieR": _susie,
}
PEERS = [*EXTERNAL, "MCP, EBIC, 1"]
PLAIN_SLAB = "No shared magnitude"
METHODS = {
    **{name: _ours(estimator) for name, estimator in (OURS | VARIANTS).items()},
    PLAIN_SLAB: _without_a_shared_magnitude,
    **EXTERNAL,
}

"""SLOPE and OSCAR from sortedl1, with the model chosen by corrsel's own criterion."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.stats import zscore
from sklearn.base import BaseEstimator
from sortedl1 import Slope

from bench.papers.simulation import Array, Mask
from corrsel._choose.evidence import disagreement, most_probable, path_reach
from corrsel._input.data import read_data
from corrsel._model.criteria import first_minimum, information
from corrsel._model.noise import NoiseModel
from corrsel._prepare.prepared import prepare
from corrsel._propose.pilot import Pilot


@dataclass
class SortedL1(BaseEstimator):
    """Takes the estimators' `criterion` and `max_features`. Only `refit=True` is offered."""

    weights: str  # "bh" for SLOPE, or "oscar"
    criterion: str = "evidence"
    max_features: int | None = None
    refit: bool = True

    def fit(self, X: Array, y: Array) -> Self:
        if not self.refit:
            raise NotImplementedError("Supports are scored by least squares only.")
        n, p = X.shape
        # OSCAR's weights fall linearly from 2 to 1. SLOPE's, at q = 0.1, span about as much.
        solver = Slope(lambda_type=self.weights, theta2=1 / (p - 1), fit_intercept=False)

        def supports(bound: int) -> Mask:
            # corrsel's spacing of alphas. Only clusters can be bounded, so sizes may overshoot.
            options = {"path_length": 150, "alpha_min_ratio": 1e-3, "max_clusters": min(bound, n)}
            path = solver.path(np.asfortranarray(zscore(X)), y - y.mean(), **options)
            return path.coefs[:, 0].T != 0

        self.support_ = choose(X, y, supports, self.criterion, self.max_features)
        return self

    def get_support(self) -> Mask:
        return self.support_


def choose(
    X: Array, y: Array, path: Callable[[int], Mask], criterion: str, max_features: int | None
) -> Mask:
    """Return the support that an estimator would take. `path(k)` has a row for each step."""
    pilot = Pilot(NoiseModel(prepare(read_data(X)), y, learns=False))
    prepared, values = pilot.model.given, pilot.model.response.values
    bound = path_reach(pilot) if max_features is None else min(max_features, prepared.dof - 1)
    distinct = {row.tobytes(): row for row in path(bound) if row.sum() <= bound}
    supports = np.array([np.zeros(X.shape[1], dtype=bool), *distinct.values()])
    mse, sizes = (
        np.array([_mse(prepared.dense[:, row], values) for row in supports]),
        supports.sum(axis=1),
    )
    best = supports[
        first_minimum(information(pilot.model.response.misfits(mse, len(y)), sizes, len(y)), sizes)
    ]
    if criterion == "bic":
        return best
    probable = most_probable(pilot, np.flatnonzero(supports.any(axis=0)), [np.flatnonzero(best)])
    return supports[disagreement(supports[:, probable].sum(axis=1), sizes, len(probable)).argmin()]


def _mse(columns: Array, y: Array) -> float:
    return float(np.linalg.qr(np.column_stack([columns, y]), mode="r")[-1, -1] ** 2)

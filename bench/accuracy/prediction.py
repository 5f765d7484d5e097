"""Held-out prediction of the real responses."""

import warnings
from itertools import product

import numpy as np
from joblib import Parallel, delayed
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import corrsel
from bench import peers
from bench.accuracy.designs import Array
from bench.accuracy.external import lasso_cv
from bench.accuracy.methods import OURS, SLAB

RESPONSES = ("riboflavin", "eye", "gasoline", "hapmap", "wheat")
PEER = "LassoCV"
PREDICTORS = {
    **{name: OURS[name] for name in (SLAB, "GCS", "Lasso", "SPAC")},
    "Lasso, CV, no refit": corrsel.PenalizedRegression(criterion="cv", refit=False),
    PEER: make_pipeline(StandardScaler(), lasso_cv()),
}


def held_out_r2(response: str, predictor: str, seeds: range) -> Array:
    """For each seed, that of all the predictions of one five-fold split."""
    X, y = (table.to_numpy() for table in corrsel.datasets.load(response))
    splits = [KFold(5, shuffle=True, random_state=seed) for seed in seeds]
    with warnings.catch_warnings(action="ignore"):
        predictions = [cross_val_predict(PREDICTORS[predictor], X, y, cv=cv) for cv in splits]
    return np.array([r2_score(y, each) for each in predictions])


def predict_all(seeds: range, jobs: int) -> dict[tuple[str, str], Array]:
    cells = list(product(RESPONSES, PREDICTORS))
    tasks = (
        delayed(peers.remembered(held_out_r2) if name == PEER else held_out_r2)(data, name, seeds)
        for data, name in cells
    )
    return dict(zip(cells, Parallel(jobs, verbose=2)(tasks), strict=True))

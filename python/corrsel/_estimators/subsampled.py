"""Runs any selector on the half-samples of stability selection."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from corrsel._estimators.base import Selector
from corrsel._input.columns import Columns
from corrsel._prepare.prepared import Prepared
from corrsel._support.types import Array, Indices


def select_on(
    estimator: Any, columns: Columns, half: Prepared, y: Array, q: int | None, seed: int
) -> Indices:
    """The columns that a fresh clone selects on one half; its best `q`, if that is given."""
    model = clone(estimator)
    unseeded = [
        k for k, v in model.get_params().items() if k.endswith("random_state") and v is None
    ]
    model.set_params(**dict.fromkeys(unseeded, seed))
    if isinstance(model, Selector):
        result = model._fit_prepared(columns, half, y).result_
        return result.ranked(result.selected)[:q]

    eligible = half.eligible
    if eligible.size == 0:
        return eligible
    # Standardised, with the covariates projected out. A y of classes must stay as it is.
    X = half.dense[:, eligible] * np.sqrt(half.n)
    is_adjusted = half.covariates.size or half.source is not None
    target = half.response(y).values * np.sqrt(half.n) if is_adjusted else y[half.rows]
    model.fit(X, target)
    *earlier, last = dict(model.steps).values() if isinstance(model, Pipeline) else [model]
    for step in earlier:
        if hasattr(step, "get_support"):
            eligible = eligible[_support(step, len(eligible))]
    selected = np.flatnonzero(_support(last, len(eligible)))
    if q is not None and len(selected) > q:
        selected = selected[np.argsort(-_importance(last, q)[selected], kind="stable")[:q]]
    return eligible[selected]


def _support(model: Any, n_features: int) -> Any:
    if hasattr(model, "get_support"):
        mask = model.get_support()
    else:
        mask = np.atleast_2d(getattr(model, "coef_", [])).any(axis=0)
    if len(mask) != n_features:
        raise ValueError(
            f"estimator must say which of its input's columns it selects, through get_support() or "
            f"a sparse coef_; {type(model).__name__} does not. Wrap it in SelectFromModel."
        )
    return mask


def _importance(model: Any, q: int) -> Array:
    for holder in (model, getattr(model, "estimator_", None)):
        for name in ("scores_", "coef_", "feature_importances_"):
            values = np.atleast_2d(getattr(holder, name, []))
            if values.shape[1] == model.n_features_in_:
                return np.nan_to_num(np.abs(values).max(axis=0))
    raise ValueError(
        f"{type(model).__name__} selected more than q={q} variables and does not rank them. Make "
        "it select fewer, or leave out q and pfer."
    )

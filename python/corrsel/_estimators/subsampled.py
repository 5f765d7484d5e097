"""Runs any selector on the half-samples of stability selection."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import chi2, f_classif, mutual_info_classif
from sklearn.pipeline import Pipeline
from sklearn.utils.parallel import Parallel, delayed

from corrsel._estimators.base import Selector
from corrsel._input.columns import Columns
from corrsel._input.outcomes import Outcome, Survival
from corrsel._prepare.prepared import Prepared
from corrsel._report.result import Result
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices, Table


def takes_classes(estimator: Any, y: Outcome, rows: Indices | None = None) -> bool:
    """Whether another library's estimator needs y as it is. If it does not say, y does."""
    if not isinstance(y, np.ndarray):
        return True
    parts, y = _parts(estimator), y if rows is None else y[rows]
    models = [part for part in parts if isinstance(part, BaseEstimator)]
    tests = chi2, f_classif, mutual_info_classif
    if any(map(is_classifier, models)) or any(part is test for part in parts for test in tests):
        return True
    has_classes = not (y % 1).any() and len(np.unique(y)) <= np.sqrt(len(y))
    return bool(has_classes) and not any(map(is_regressor, models))


def select_on_halves(
    estimator: Any,
    columns: Columns,
    prepared: Prepared,
    halves: list[Indices],
    y: Outcome,
    q: int | None,
    runtime: Runtime,
) -> list[Indices]:
    """The columns that a fresh clone selects on each half; its best `q`, if that is given."""
    seeds = runtime.rng().integers(2**31, size=len(halves)).tolist()

    def select(i: int) -> Indices:
        model = _seeded(estimator, seeds[i])
        noise = model._noise_model(prepared.subset(halves[i]), y)
        result = Result.gather(columns, model._select(columns, noise))
        return result.ranked(result.selected)[:q]

    if isinstance(estimator, Selector):
        return runtime.map("Half-samples", select, len(halves))

    is_adjusted = prepared.covariates.size or prepared.source is not None
    given = _as_given(y)
    keeps_y = not is_adjusted or takes_classes(estimator, y, prepared.rows)
    # A step that picks columns by name or position needs all of them, as the user has them.
    picks = any(isinstance(part, ColumnTransformer | Selector) for part in _parts(estimator))

    def tasks() -> Iterator[Any]:
        with runtime.progress("Half-samples", len(halves)) as progress:
            for rows, seed in zip(halves, seeds, strict=True):
                half = prepared.subset(rows)
                target = given[rows] if keeps_y else half.response(y).values * np.sqrt(half.n)
                X, inputs = _inputs(half, columns, picks)
                yield delayed(_select)(_seeded(estimator, seed), X, target, inputs, q)
                if progress:
                    progress(1)

    with warnings.catch_warnings():
        if picks:  # scikit-learn's tests warn of the columns that are left as zeros
            warnings.filterwarnings("ignore", module="sklearn.feature_selection._univariate")
        # Processes by default, as liblinear and libsvm share one generator between threads.
        return Parallel(runtime.threads)(tasks())


def _as_given(y: Outcome) -> Table:
    """Survival times are as scikit-survival's estimators take them."""
    if not isinstance(y, Survival):
        return y
    return np.array(list(zip(y.event, y.time, strict=True)), [("event", bool), ("time", float)])


def _parts(estimator: Any) -> list[Any]:
    return [estimator, *estimator.get_params().values()]


def _seeded(estimator: Any, seed: int) -> Any:
    model = clone(estimator)
    unseeded = [
        k for k, v in model.get_params().items() if k.endswith("random_state") and v is None
    ]
    model.set_params(**dict.fromkeys(unseeded, seed))
    return model


def _inputs(half: Prepared, columns: Columns, picks: bool) -> tuple[Table, dict[str, int]]:
    """X, standardised and with the covariates projected out, and the column of each of its names.

    The names are those that scikit-learn will use. Columns that are not eligible have -1.
    """
    import pandas as pd

    shown = np.arange(columns.given) if picks and half.eligible.size else half.eligible
    X, names = half.dense[:, shown] * np.sqrt(half.n), [f"x{i}" for i in range(len(shown))]
    if picks and columns.has_names and len(set(columns.names(shown))) == len(shown):
        names = columns.names(shown)
        X = pd.DataFrame(X, columns=names, copy=False)
    return X, dict(zip(names, np.where(half.is_eligible[shown], shown, -1).tolist(), strict=True))


def _select(model: Any, X: Table, y: Array, inputs: dict[str, int], q: int | None) -> Indices:
    if not inputs:
        return np.empty(0, dtype=np.intp)
    model.fit(X, y)
    *earlier, last = _steps(model)
    names = np.array(list(inputs), dtype=object)
    for step in earlier:
        if not hasattr(step, "get_feature_names_out"):
            raise ValueError(
                f"{type(step).__name__} has no get_feature_names_out(), so its output cannot be "
                "traced to the columns of X. For a FunctionTransformer that keeps the columns in "
                "their order, pass feature_names_out='one-to-one'."
            )
        names = step.get_feature_names_out(names)
    chosen = np.flatnonzero(_support(last, len(names)))
    sources = np.array([_source(name, inputs) for name in names[chosen]], dtype=np.intp)
    chosen, sources = chosen[sources >= 0], sources[sources >= 0]
    if q is not None and len(set(sources)) > q:
        sources = sources[np.argsort(-_importance(last, q)[chosen], kind="stable")]
    return np.array(list(dict.fromkeys(sources))[:q], dtype=np.intp)


def _steps(model: Any) -> list[Any]:
    if isinstance(model, Pipeline):
        return [inner for _, step in model.steps for inner in _steps(step)]
    return [] if model is None or model == "passthrough" else [model]


def _source(name: str, inputs: dict[str, int]) -> int:
    """The column that a feature is, under any prefixes of ColumnTransformer and FeatureUnion."""
    bare = name
    while bare not in inputs:
        _, prefixed, bare = bare.partition("__")
        if not prefixed:
            raise ValueError(
                f"estimator selected {name!r}, which is not a column of X. Stability selection "
                "counts columns, so a pipeline may scale, reorder and drop them, but not make new "
                "ones. To select among derived features, compute them first and pass them as X."
            )
    return inputs[bare]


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

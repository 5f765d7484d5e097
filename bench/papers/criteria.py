"""The ways to choose a model: three readings of the sources' BIC, and the default criterion."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator, clone

from bench.papers.simulation import Array, Mask

BIC, HALF, SHORT, DEFAULT = CRITERIA = ("BIC", "BIC, n/2", "BIC, short path", "Default")
_PATH_END = 0.05


@dataclass(frozen=True)
class PathStep:
    """One penalised solution, which answers like a fitted estimator."""

    coef: Array
    intercept: float

    def get_support(self) -> Mask:
        return self.coef != 0

    def predict(self, X: Array) -> Array:
        return X @ self.coef + self.intercept


def fit(
    method: BaseEstimator, criterion: str, X: Array, y: Array, *, refit: bool
) -> BaseEstimator | PathStep:
    """`refit` says which BIC is meant: that of least squares, or that of the penalised fit."""
    model = clone(method)
    if "noise" in model.get_params():  # as the sources presume
        model.set_params(noise="gaussian")
    if criterion == DEFAULT or not hasattr(model, "criterion"):
        return model.fit(X, y)
    bound = len(y) // 2 if criterion == HALF else len(y)
    model.set_params(criterion="bic", refit=refit, max_features=bound).fit(X, y)
    return _best_early_step(model, X, y) if criterion == SHORT else model


def _best_early_step(model: BaseEstimator, X: Array, y: Array) -> PathStep:
    """What the model would choose if its paths ended at a fraction of their first alpha."""
    table = model.tuning_table()
    thresholds = table.get("r2_threshold")
    first = (
        table.alpha.max()
        if thresholds is None
        else table.alpha.groupby(thresholds).transform("max")
    )
    best = table[table.alpha >= _PATH_END * first].sort_values(["score", "n_selected"]).iloc[0]
    if thresholds is not None and best.r2_threshold != model.r2_threshold_:
        model.set_params(r2_threshold=best.r2_threshold).fit(X, y)  # only one path is kept
    step = np.abs(model.path_.alphas - best.alpha).argmin()
    return PathStep(model.path_.coef[:, [step]].toarray()[:, 0], model.path_.intercept[step])

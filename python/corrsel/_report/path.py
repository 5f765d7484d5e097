"""The public form of a solution path."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from sklearn.exceptions import ConvergenceWarning

from corrsel._input.columns import Columns
from corrsel._input.outcomes import Outcome, Survival
from corrsel._support.types import Array, Labels


@dataclass(frozen=True, eq=False)
class Path:
    """Penalised solutions along a grid of alphas.

    Attributes
    ----------
    alphas : ndarray of shape (n_alphas,)
        In descending order.
    coef : scipy.sparse.csc_array of shape (n_features, n_alphas)
        Coefficients on the original scale of X.
    intercept : ndarray of shape (n_alphas,)
        Zero for a Cox model, which has none.
    feature_names : ndarray of shape (n_features,) or None
        The column labels, if X was a data frame.
    classes : ndarray of shape (2,) or None
        For a logistic path, the two labels. The model is for the log odds of the second.
    """

    alphas: Array
    coef: csc_array
    intercept: Array
    feature_names: Labels | None = None
    classes: NDArray[Any] | None = None

    @classmethod
    def of(
        cls, alphas: Array, coef: csc_array, intercept: Array, columns: Columns, y: Outcome
    ) -> "Path":
        intercept = np.zeros_like(intercept) if isinstance(y, Survival) else intercept
        return cls(alphas, coef, intercept, columns.labels, getattr(y, "labels", None))


def warn_unconverged(alphas: list[float], remark: str = "") -> None:
    if alphas:
        listed = ", ".join(f"{alpha:.4g}" for alpha in alphas[:10]) + ", ..." * (len(alphas) > 10)
        warnings.warn(
            f"The solver did not converge at alpha = {listed}.{remark} Columns may be nearly "
            "collinear or on very different scales: standardise them, or stop at a larger alpha.",
            ConvergenceWarning,
            stacklevel=3,
        )

"""Compare a selection with the truth.

All but `concordance` take the truth, then the estimate, each with one entry for every variable:
floating-point coefficients, where non-zero means selected, or a boolean mask. Integers are
refused, because they could as well be indices. For an estimator's selection pass
``model.get_support()``: the ``coef_`` of spike and slab is non-zero for unselected variables too.

An error that cannot be made has rate 0. So an empty selection has precision 1, an empty truth has
recall 1, and F1 is 1 when both are empty and 0 when only one is.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

from corrsel._input.frames import is_pandas
from corrsel._input.parameters import as_numbers
from corrsel._report import survival

__all__ = [
    "concordance",
    "f1",
    "false_negative_rate",
    "false_positive_rate",
    "precision",
    "recall",
    "sign_correctness",
]

_Mask = NDArray[np.bool_]


def precision(truth: ArrayLike, estimate: ArrayLike) -> float:
    """Return the share of the selected variables that are relevant.

    Parameters
    ----------
    truth, estimate : array-like of shape (n_features,)
        Floating-point coefficients or boolean masks.

    Returns
    -------
    float
        1 if nothing is selected.
    """
    relevant, selected = _supports(truth, estimate)
    return _share(relevant, among=selected, if_empty=1.0)


def recall(truth: ArrayLike, estimate: ArrayLike) -> float:
    """Return the share of the relevant variables that are selected.

    Parameters
    ----------
    truth, estimate : array-like of shape (n_features,)
        Floating-point coefficients or boolean masks.

    Returns
    -------
    float
        1 if nothing is relevant.
    """
    relevant, selected = _supports(truth, estimate)
    return _share(selected, among=relevant, if_empty=1.0)


def f1(truth: ArrayLike, estimate: ArrayLike) -> float:
    """Return the harmonic mean of precision and recall.

    Parameters
    ----------
    truth, estimate : array-like of shape (n_features,)
        Floating-point coefficients or boolean masks.

    Returns
    -------
    float
        1 if nothing is relevant and nothing is selected.
    """
    relevant, selected = _supports(truth, estimate)
    total = relevant.sum() + selected.sum()
    return float(2 * (relevant & selected).sum() / total) if total else 1.0


def false_negative_rate(truth: ArrayLike, estimate: ArrayLike) -> float:
    """Return the share of the relevant variables that are missed (FNR).

    Parameters
    ----------
    truth, estimate : array-like of shape (n_features,)
        Floating-point coefficients or boolean masks.

    Returns
    -------
    float
        0 if nothing is relevant.
    """
    relevant, selected = _supports(truth, estimate)
    return _share(~selected, among=relevant, if_empty=0.0)


def false_positive_rate(truth: ArrayLike, estimate: ArrayLike) -> float:
    """Return the share of the irrelevant variables that are selected (FPR).

    Parameters
    ----------
    truth, estimate : array-like of shape (n_features,)
        Floating-point coefficients or boolean masks.

    Returns
    -------
    float
        0 if every variable is relevant.
    """
    relevant, selected = _supports(truth, estimate)
    return _share(selected, among=~relevant, if_empty=0.0)


def sign_correctness(truth: ArrayLike, estimate: ArrayLike) -> bool:
    """Return whether every coefficient has the true sign: negative, zero or positive.

    Parameters
    ----------
    truth, estimate : array-like of shape (n_features,)
        Floating-point coefficients. A mask has no signs, and is refused.

    Returns
    -------
    bool
    """
    true, estimated = _vectors(truth, estimate)
    if true.dtype == bool or estimated.dtype == bool:
        raise TypeError("A boolean mask has no signs. Pass coefficients, such as `model.coef_`.")
    return np.array_equal(np.sign(true), np.sign(estimated))


def _share(event: _Mask, among: _Mask, if_empty: float) -> float:
    return float(event[among].mean()) if among.any() else if_empty


def _supports(truth: ArrayLike, estimate: ArrayLike) -> tuple[_Mask, _Mask]:
    true, estimated = _vectors(truth, estimate)
    return true != 0, estimated != 0


def _vectors(truth: Any, estimate: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    true, estimated = _vector(truth, "truth"), _vector(estimate, "estimate")
    if true.size != estimated.size:
        raise ValueError(
            f"truth has {true.size} entries and estimate has {estimated.size}. "
            "Each needs one for every variable, selected or not."
        )
    labels = [values.index for values in (truth, estimate) if is_pandas(values)]
    if len(labels) == 2 and not labels[0].equals(labels[1]):
        raise ValueError(
            "truth and estimate have different labels, so variables would be mismatched. "
            "Align them with `estimate.reindex(truth.index)`."
        )
    return true, estimated


def _vector(values: Any, name: str) -> NDArray[Any]:
    vector = values.toarray() if issparse(values) else np.asarray(values)
    if vector.shape[1:] == (1,):  # such as one column of a path's coefficients
        vector = vector[:, 0]
    if vector.dtype.kind not in "bf":
        raise TypeError(
            f"{name} must be floating-point coefficients or a boolean mask; got {vector.dtype}. "
            "Convert integer coefficients with `.astype(float)`, and indices or names with "
            "`numpy.isin(all_variables, chosen)`."
        )
    if vector.ndim != 1:
        raise ValueError(f"{name} must be one vector; got shape {vector.shape}.")
    if not np.isfinite(vector).all():
        raise ValueError(f"{name} has NaN or infinity, which is neither selected nor left out.")
    return vector


def concordance(y: Any, risks: ArrayLike) -> float:
    """Return Harrell's concordance of risks with survival times.

    Of the pairs in which one is known to fail first, it is the share where that one has the higher
    risk. Equal risks count as a half.

    Parameters
    ----------
    y : data frame with ``time`` and ``event``, or scikit-survival's structured array
    risks : array-like of shape (n_samples,)
    """
    return survival.concordance(y, None, as_numbers("risks", risks, "(-inf, inf)"))

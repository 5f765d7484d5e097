"""Whether the Lasso, or SPAC-Lasso, can recover a given model on a given design.

In the formulas S is the support of the model, s its signs, and C the columns' covariance.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corrsel._input.arrays import check_finite, to_floats
from corrsel._input.columns import Columns
from corrsel._input.data import read_data, read_response
from corrsel._input.frames import column_labels
from corrsel._input.parameters import check_number
from corrsel._prepare.prepared import prepare

__all__ = [
    "SignRecovery",
    "irrepresentable_value",
    "sign_recovery",
    "transformed_irrepresentable_value",
]

_Array = NDArray[np.float64]

_DEPENDENT_SUPPORT = (
    "The columns with non-zero coef are linearly dependent, so their coefficients are not "
    "identified. Leave out constant columns and copies, and use fewer columns than rows."
)
_NO_PRECISION = (
    "The covariance is not positive definite, as it never is for data with at least as many "
    "columns as rows. Pass precision_diagonal, such as a fitted SPACRegression's "
    "`precision_diagonal_`."
)


def irrepresentable_value(
    coef: ArrayLike,
    *,
    X: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
    standardize: bool = True,
) -> float:
    """Return the largest ``|C[j, S] @ inv(C[S, S]) @ s|`` over the columns j outside S.

    This is the irrepresentable condition of Zhao and Yu (2006). Below 1, the Lasso recovers the
    signs of a strong enough signal. Above 1 it fails even without noise.

    Parameters
    ----------
    coef : array-like of shape (n_features,)
        The model's coefficients. Only their signs matter.
    X : array-like of shape (n_samples, n_features), optional
        The data. No features x features matrix is built from it.
    covariance : array-like of shape (n_features, n_features), optional
        The columns' covariance, instead of X.
    standardize : bool
        Whether C is the correlation matrix, as for the estimators. If False, C is ``covariance``
        as given, or ``X.T @ X / n_samples`` with no centring.

    Returns
    -------
    float
        0 if the model has no columns, or all of them.
    """
    moments = _moments(X, covariance, standardize)
    signs = _signs(coef, moments.features)
    return _weighted_value(moments, signs, np.ones_like(signs))


def transformed_irrepresentable_value(
    coef: ArrayLike,
    *,
    X: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
    precision_diagonal: ArrayLike | None = None,
    standardize: bool = True,
) -> float:
    """Return the largest ``|C[j, S] @ inv(C[S, S]) @ (f[S] * s)| / f[j]`` over j outside S.

    Here f is the square root of the precision diagonal: SPAC's penalty factors. The value means
    for SPAC-Lasso what `irrepresentable_value` means for the Lasso.

    Parameters
    ----------
    coef, X, covariance, standardize
        As in `irrepresentable_value`.
    precision_diagonal : array-like of shape (n_features,), optional
        The diagonal of ``inv(C)``, up to a common factor. By default C is inverted. Data with at
        least as many columns as rows need an estimate, such as a fitted `SPACRegression`'s
        ``precision_diagonal_``. Infinity excludes a column outside S.

    Returns
    -------
    float
        0 if the model has no columns, or all of them.
    """
    moments = _moments(X, covariance, standardize)
    signs = _signs(coef, moments.features)
    if precision_diagonal is None:
        precision_diagonal = _precision_diagonal(moments)
    diagonal = _per_column(precision_diagonal, "precision_diagonal", moments.features)
    if not (diagonal > 0).all() or np.isinf(diagonal[signs != 0]).any():
        raise ValueError("precision_diagonal must be positive, and finite where coef is non-zero.")
    return _weighted_value(moments, signs, np.sqrt(diagonal))


@dataclass(frozen=True)
class SignRecovery:
    """The two conditions for the Lasso to find given signs. It is truthy when both hold.

    Both concern the one candidate solution with those signs: ``b = inv(C[S, S]) @ (X[:, S].T @ y
    / n - alpha * s)`` on S, and 0 elsewhere.

    Attributes
    ----------
    largest_outside_gradient : float
        The largest ``|X[:, j] @ (y - X @ b)| / (n * alpha)`` outside S. It must be below 1, or
        another column enters.
    smallest_signed_coef : float
        The smallest entry of ``s * b`` on S. It must be above 0, or a signal is lost.
    """

    largest_outside_gradient: float
    smallest_signed_coef: float

    def __bool__(self) -> bool:
        return self.largest_outside_gradient < 1 and self.smallest_signed_coef > 0


def sign_recovery(
    X: ArrayLike, y: ArrayLike, coef: ArrayLike, alpha: float, *, standardize: bool = True
) -> SignRecovery:
    """Decide, without solving it, whether the Lasso at alpha has exactly the signs of coef.

    These are the conditions of Wainwright (2009), given as Lemma 1 by Miyazaki and Fujisawa
    (2026). They are exact, except at an alpha where a column is on the point of entering.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
    y : array-like of shape (n_samples,)
    coef : array-like of shape (n_features,)
        The model's coefficients. Only their signs matter.
    alpha : float
        The penalty in ``|y - X @ b|**2 / (2 * n_samples) + alpha * sum(|b|)``.
    standardize : bool
        Whether the Lasso has an intercept and standardised columns, as in the estimators. If
        False, X and y are used as given, with no centring.

    Returns
    -------
    SignRecovery
        Truthy if the signs are recovered. Its attributes say which condition fails, and how far.
    """
    check_number("alpha", alpha, "(0, inf)")
    moments = _DataMoments(X, standardize)
    response = read_response(y, X, moments.data)
    signs = _signs(coef, moments.features)
    support = np.flatnonzero(signs)

    centered = response - response.mean() if standardize else response
    correlations = centered @ moments.X / len(centered)
    columns = moments.columns(support)
    candidate = _solve(columns[support], correlations[support] - alpha * signs[support])
    gradient = (correlations - columns @ candidate) / alpha
    return SignRecovery(
        largest_outside_gradient=float(np.abs(gradient[signs == 0]).max(initial=0)),
        smallest_signed_coef=float((signs[support] * candidate).min(initial=np.inf)),
    )


class _DataMoments:
    """C, computed from data a few columns at a time."""

    def __init__(self, X: ArrayLike, standardize: bool) -> None:
        self.data = data = read_data(X)
        check_finite("X", data.X, X)
        self.X = prepare(data).standardized() if standardize else data.X
        self.features = data.columns
        self.max_rank = len(self.X) - standardize

    def columns(self, indices: NDArray[np.intp]) -> _Array:
        return self.X.T @ self.X[:, indices] / len(self.X)


class _GivenMoments:
    """C, given in full."""

    def __init__(self, covariance: ArrayLike, standardize: bool) -> None:
        matrix = to_floats("covariance", covariance)
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(
                f"covariance must be square; got shape {matrix.shape}. Pass data as X."
            )
        check_finite("covariance", matrix, covariance)
        if (np.diag(matrix) <= 0).any():
            raise ValueError("covariance needs a positive diagonal. Leave out constant columns.")
        correlation = _correlation(matrix)
        if not np.allclose(correlation, correlation.T):
            raise ValueError("covariance must be symmetric.")
        self.matrix = correlation if standardize else matrix
        self.features = Columns(len(matrix), column_labels(covariance))
        self.max_rank = len(matrix)

    def columns(self, indices: NDArray[np.intp]) -> _Array:
        return self.matrix[:, indices]


_Moments = _DataMoments | _GivenMoments


def _moments(X: ArrayLike | None, covariance: ArrayLike | None, standardize: bool) -> _Moments:
    if X is not None and covariance is None:
        return _DataMoments(X, standardize)
    if covariance is not None and X is None:
        return _GivenMoments(covariance, standardize)
    raise ValueError("Pass exactly one of X and covariance.")


def _weighted_value(moments: _Moments, signs: _Array, factors: _Array) -> float:
    support, outside = np.flatnonzero(signs), signs == 0
    columns = moments.columns(support)
    pull = columns[outside] @ _solve(columns[support], factors[support] * signs[support])
    return float(np.abs(pull / factors[outside]).max(initial=0))


def _precision_diagonal(moments: _Moments) -> _Array:
    if moments.features.count > moments.max_rank:
        raise ValueError(_NO_PRECISION)
    covariance = moments.columns(np.arange(moments.features.count))
    if not _is_positive_definite(covariance):
        raise ValueError(_NO_PRECISION)
    return np.diag(np.linalg.inv(covariance)).astype(np.float64)


def _solve(covariance: _Array, target: _Array) -> _Array:
    if not _is_positive_definite(covariance):
        raise ValueError(_DEPENDENT_SUPPORT)
    return np.linalg.solve(covariance, target).astype(np.float64)


def _is_positive_definite(covariance: _Array) -> bool:
    # Judged on the correlations, so that the columns' units do not matter.
    return bool(
        (np.diag(covariance) > 0).all()
        and (np.linalg.eigvalsh(_correlation(covariance)) > 1e-12).all()
    )


def _correlation(covariance: _Array) -> _Array:
    scale = np.sqrt(np.diag(covariance))
    return covariance / np.outer(scale, scale)


def _signs(coef: ArrayLike, features: Columns) -> _Array:
    if np.asarray(coef).dtype == bool:
        raise TypeError("coef is a boolean mask, which has no signs. Pass coefficients.")
    return np.sign(_per_column(coef, "coef", features))


def _per_column(values: ArrayLike, name: str, features: Columns) -> _Array:
    vector = np.asarray(values, dtype=np.float64)
    if vector.shape != (features.count,):
        raise ValueError(
            f"{name} needs one number for each of the {features.count} columns; "
            f"got shape {vector.shape}."
        )
    if features.labels is not None and not features.in_order(values):
        raise ValueError(
            f"The labels of {name} are not those of the columns, in their order. Align them with "
            f"{name}[X.columns]."
        )
    if np.isnan(vector).any():
        raise ValueError(f"{name} has NaN, first at column {np.isnan(vector).argmax()}.")
    return vector

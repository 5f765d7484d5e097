"""The singular value decomposition of the prepared matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from sklearn.utils.extmath import randomized_svd

from corrsel._input.limits import check_decomposition
from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._support.types import Array

# The Gram matrix squares the spectrum. Down to this fraction of its largest eigenvalue, the
# directions that it gives are still good to eight digits.
_GRAM_RESOLUTION = 1e-8


@dataclass(frozen=True)
class Spectrum:
    """X = U D V', over the positive singular values in descending order."""

    left: Array  # U
    values: Array  # the diagonal of D
    rotated: Array  # U'X

    def rotate(self, vector: Array) -> Array:
        return vector @ self.left


@dataclass(frozen=True)
class LeadingSpectrum:
    """The leading directions, completed to a basis of the whole space by reflections."""

    reflections: tuple[Array, Array]
    values: Array
    rotated: Array  # the first len(values) rows belong to the leading directions

    def rotate(self, vector: Array) -> Array:
        return reflect(self.reflections, vector[:, None])[:, 0]


def check_decomposable(prepared: Prepared) -> None:
    check_decomposition(
        min(prepared.n, len(prepared.eligible)),
        "Narrow the columns with SureScreening, "
        "or give GCSRegression screen, or n_components with objective='max'.",
    )


@once_per_design
def decompose(prepared: Prepared) -> Spectrum:
    check_decomposable(prepared)
    rank = min(prepared.dof, len(prepared.eligible))
    X = prepared.dense
    if rank <= 0:
        return Spectrum(X[:, :0], np.empty(0), X[:0])
    left, values = _from_gram(prepared, rank) or _from_svd(X, rank)
    return Spectrum(left, values, left.T @ X)


@once_per_design
def decompose_leading(prepared: Prepared, count: int) -> LeadingSpectrum:
    left, values = leading_directions(prepared.dense, count)
    reflections = linalg.qr(left, mode="raw")[0]
    return LeadingSpectrum(reflections, values, reflect(reflections, prepared.dense))


def leading_directions(X: NDArray[np.floating[Any]], count: int) -> tuple[Array, Array]:
    """Up to `count` left singular vectors and their values, by a randomized decomposition."""
    left, values, _ = randomized_svd(X, count, n_iter=4, random_state=0)
    rank = _numerical_rank(values, len(X))
    return left[:, :rank], values[:rank]


def column_space(matrix: Array) -> Array:
    """The left singular vectors with positive singular values."""
    return _from_svd(matrix, min(matrix.shape))[0] if matrix.size else matrix[:, :0]


def _from_gram(prepared: Prepared, rank: int) -> tuple[Array, Array] | None:
    wide = prepared.n <= len(prepared.eligible)
    X = prepared.dense if wide else prepared.dense[:, prepared.eligible]
    squares, vectors = np.linalg.eigh(X @ X.T if wide else X.T @ X)
    if squares[-rank] <= _GRAM_RESOLUTION * squares[-1]:
        return None
    values, vectors = np.sqrt(squares[::-1][:rank]), vectors[:, ::-1][:, :rank]
    return (np.ascontiguousarray(vectors) if wide else X @ (vectors / values)), values


def _from_svd(X: Array, rank: int) -> tuple[Array, Array]:
    # A triangular factor has the same left singular vectors, and spares the large right ones.
    square = np.transpose(np.linalg.qr(X.T, mode="r")) if X.shape[1] > X.shape[0] else X
    left, values, _ = np.linalg.svd(square, full_matrices=False)
    rank = min(rank, _numerical_rank(values, len(X)))
    return left[:, :rank], values[:rank]


def _numerical_rank(values: Array, n: int) -> int:
    return int(np.count_nonzero(values > np.finfo(float).eps * max(n, 100) * values[0]))


def reflect(reflections: tuple[Array, Array], matrix: Array) -> Array:
    """Q'matrix. It is worked out as (matrix'Q)', which LAPACK returns in our memory order."""
    work = 64 * (matrix.shape[1] + 65)
    return linalg.lapack.dormqr("R", "N", *reflections, matrix.T, work)[0].T

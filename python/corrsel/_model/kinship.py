"""How alike the rows of X are: K = XX', over standardised columns, with a mean eigenvalue of 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.sparse.csgraph import connected_components

from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._prepare.rows import LARGEST_REPEAT
from corrsel._prepare.spectrum import leading_directions
from corrsel._support.types import Array, Indices

# A full decomposition of this side takes seconds. Beyond it only the leading directions are found.
_LARGEST_IN_FULL, _LEADING = 3000, 200
# Of the largest eigenvalue: what float32 products leave of a zero.
_RESOLUTION = 1e-6
# Directions are lost, and not merely small, if the next eigenvalue is this many times theirs.
# Values saved to three digits leave a ratio of 100,000, and a spectrum's decay has none above 100.
_GAP = 1000
# Between steps of 3 in h, the variance of any direction is within a factor of 1.7 of its best.
_STEP = 3.0
# In a looser block, a cause fits better than the block's factor by a fifth of its z², which tells
# them apart.
_TIGHT = 0.8
# A confounder whose loadings are Gaussian, with 90% of the variance on average, falls short of it.
_BLOCK_SHARE = 0.9
_PROBES = 32  # give the share of distinct columns to within a tenth
_MOST_BLOCKS = 10  # a background over more pays for each, and is no match for one cause


@dataclass(frozen=True)
class Kinship:
    directions: Array
    eigenvalues: Array  # descending
    shared: Array  # the same, but 0 for a tight block of columns
    diagonal: Array  # each row's mean square
    columns: int
    distinct: float  # their number, with close neighbours counted in part
    dof: int

    @property
    def is_whole(self) -> bool:
        return min(len(self.directions), self.columns) <= _LARGEST_IN_FULL

    def backgrounds(self) -> Array:
        """The variance that each option adds to each direction, over the rows' own. Option 0: none.

        Relatives, repeats and many tiny effects add hK. A confounder, such as ancestry or a batch,
        acts through the leading directions only, and adds hK². Neither may use more degrees of
        freedom than half the distinct columns, so that the effect of each has a z-score of about 1
        at most.
        """
        values, top = self.shared, self.shared.max()
        if top < 1e-4:
            return np.zeros((len(values), 1))
        # Exact repeats of X leave zeros, which only a very large h parts from the rest.
        lowest = max(values[self.dof - 1], 1e-4) if len(values) >= self.dof else 1e-4
        first, last = np.round(np.log([0.5 / top, 10 / lowest]) / np.log(_STEP))
        related = np.outer(values, _STEP ** np.arange(first, last + 1))
        # From a z-score of 3 in the leading direction, to a variance that dwarfs all the others.
        sizes = _STEP ** np.arange(2, np.log(10 * self.dof) / np.log(_STEP))
        options = np.column_stack([0 * values, related, np.outer((values / top) ** 2, sizes)])
        return options[:, (options / (1 + options)).sum(axis=0) <= self.distinct / 2]

    def relatives(self) -> Indices | None:
        """Numbers the rows so that close ones share a number, if that gives small sets.

        Two are close if they are half as alike as the usual row and its nearest. Chance or common
        factors then join most rows in one set, while siblings and repeats stand apart.
        """
        if len(self.directions) > _LARGEST_IN_FULL:
            return None
        points = (self.directions * np.sqrt(self.eigenvalues)).astype(np.float32)
        points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-9
        likeness = points @ points.T
        np.fill_diagonal(likeness, 0)
        is_close = likeness > np.median(likeness.max(axis=1)) / 2
        if is_close.mean() > LARGEST_REPEAT:
            return None
        codes = connected_components(is_close, directed=False)[1].astype(np.intp)
        return codes if np.bincount(codes).max() <= LARGEST_REPEAT * len(codes) else None

    def null_directions(self) -> Array:
        """Those in which wide data do not vary. They include the intercept and the covariates."""
        values = self.eigenvalues
        if len(values) < len(self.directions):
            return self.directions[:, :0]
        floored = np.maximum(
            values, _RESOLUTION * values[np.count_nonzero(values > _RESOLUTION) // 2]
        )
        gaps = np.flatnonzero(floored[:-1] > _GAP * floored[1:])
        return self.directions[:, gaps[0] + 1 if gaps.size else len(values) :]


@once_per_design
def find_kinship(prepared: Prepared) -> Kinship:
    """In float32, which halves the time: any K is a valid model, and this one is within 1e-6."""
    X, n, p = prepared.design.rough_units(), prepared.n, len(prepared.eligible)
    X = X[:, prepared.eligible] if p < X.shape[1] else X
    directions, squares = _decompose(X)
    eigenvalues = squares * prepared.dof / p
    # Independent columns have eigenvalues up to about Marchenko and Pastur's edge.
    leading = np.count_nonzero(
        eigenvalues[:_MOST_BLOCKS] > 1.2 * (1 + np.sqrt(prepared.dof / p)) ** 2
    )
    shared = eigenvalues.copy()
    shared[_tight_blocks(X, directions[:, :leading], prepared.dof)] = 0
    distinct = _count_distinct(X, directions[:, 0]) if leading else p
    diagonal = np.einsum("ij,ij->i", X, X).astype(float) * n / p
    return Kinship(
        np.asfortranarray(directions), eigenvalues, shared, diagonal, p, distinct, prepared.dof
    )


def _decompose(X: NDArray[np.float32]) -> tuple[Array, Array]:
    """The left singular vectors, all of them for wide data, and the squared singular values."""
    if min(X.shape) > _LARGEST_IN_FULL:
        directions, values = leading_directions(X, _LEADING)
        return np.linalg.qr(directions.astype(float))[0], values.astype(float) ** 2
    if len(X) <= X.shape[1]:
        squares, directions = linalg.eigh(X @ X.T, driver="evd", check_finite=False)
        return directions[:, ::-1].astype(float), np.maximum(squares[::-1], 0).astype(float)
    squares, right = np.linalg.eigh((X.T @ X).astype(float))
    kept = np.flatnonzero(squares > 100 * _RESOLUTION * squares[-1])[::-1]
    return (X @ (right[:, kept] / np.sqrt(squares[kept])).astype(X.dtype)).astype(float), squares[
        kept
    ]


def _tight_blocks(X: NDArray[np.float32], directions: Array, dof: int) -> Indices:
    """The directions that are one variable measured many times, or a mixture of a few such.

    The background must not take that variable's effect. A confounder is no such direction, as
    columns load on it with all strengths.
    """
    if not directions.size:
        return np.empty(0, dtype=np.intp)
    loadings = (directions.T.astype(X.dtype) @ X) ** 2 - 1 / dof  # beyond chance
    blocks = np.abs(X[:, loadings.argmax(axis=1)].T @ X) >= _TIGHT
    return np.flatnonzero(loadings @ blocks.any(axis=0) >= _BLOCK_SHARE * loadings.sum(axis=1))


def _count_distinct(X: NDArray[np.float32], direction: Array) -> float:
    """A column counts in full unless it has a tight neighbour, as every point of a spectrum has."""
    order = np.argsort(np.abs(direction.astype(X.dtype) @ X))  # the same for columns in any order
    probes = order[:: 1 + len(order) // _PROBES]
    squares = (X[:, probes].T @ X) ** 2
    squares[np.arange(len(probes)), probes] = 0
    return len(order) * float(np.clip((1 - squares.max(axis=1)) / (1 - _TIGHT**2), 0, 1).mean())

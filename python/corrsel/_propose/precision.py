"""Estimates of the diagonal of the precision matrix: one over each column's residual variance."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corrsel._model.kinship import find_kinship
from corrsel._prepare.partners import near_originals, without_near_copies
from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._prepare.spectrum import decompose
from corrsel._support.native import core
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices

METHODS = ("auto", "ols", "nodewise", "ridge")
# A sum of other columns has next to no residual variance. This bounds its entry, in medians.
_BOUND = 100


@once_per_design
def precision_diagonal(prepared: Prepared, method: str, *, runtime: Runtime) -> Array:
    """On the scale of correlations. Copies, even rounded, share a value; constants have 1."""
    distinct = without_near_copies(prepared)
    if distinct is not prepared:  # each would leave the other next to no residual variance
        stand_ins = near_originals(prepared)[prepared.originals]
        return _estimate(distinct, method, runtime)[stand_ins]
    return _estimate(prepared, method, runtime)[prepared.originals]


def _estimate(prepared: Prepared, method: str, runtime: Runtime) -> Array:
    columns = prepared.eligible
    diagonal = np.ones(prepared.X.shape[1])
    if len(columns) == 0:
        return diagonal
    if method == "auto":
        method = _choose(prepared)
    if method == "ols":
        variances = _ols_variances(prepared)
    elif method == "nodewise":
        # Every node reads dozens of columns, so it pays to have each in one piece.
        by_column = replace(prepared, X=np.asfortranarray(prepared.X))
        variances = _nodewise_variances(by_column, columns, runtime)
    else:
        variances = _calibrated(prepared, ridge_variances(prepared), runtime)
    totals = (prepared.design.deviations / prepared.design.scales)[columns] ** 2
    shares = variances / totals
    diagonal[columns] = 1 / np.maximum(shares, np.median(shares) / _BOUND)
    return diagonal


@once_per_design
def ridge_variances(prepared: Prepared) -> Array:
    """The minimum of each eligible column's ridge regression on the others, all in O(n²p)."""
    spectrum = decompose(prepared)
    return _ridge_minima(spectrum.rotated, spectrum.values**2)[prepared.eligible]


@once_per_design
def rough_variances(prepared: Prepared) -> Array:
    """In proportion to the share of each column that the others leave, from the kinship.

    They are all 1 where only its leading directions are known.
    """
    kinship, variances = find_kinship(prepared), np.ones(prepared.X.shape[1])
    if kinship.is_whole:
        rotated = (
            kinship.directions[:, : prepared.dof].T.astype(np.float32)
            @ prepared.design.rough_units()
        )
        squares = kinship.eigenvalues[: prepared.dof] * kinship.columns / kinship.dof
        variances[prepared.eligible] = _ridge_minima(rotated, squares)[prepared.eligible]
    return variances


def _ridge_minima(rotated: NDArray[np.floating[Any]], squares: Array) -> Array:
    """From U'X and the squared singular values."""
    ridge = np.median(squares[squares > 1e-7 * squares[0]]) / 10
    leverage = np.einsum("k,kj,kj->j", 1 / (squares + ridge), rotated, rotated)
    return ridge * leverage / np.maximum(1 - leverage, 1e-12)


def _choose(prepared: Prepared) -> str:
    p = len(prepared.eligible)
    if prepared.dof >= 4 * p and len(decompose(prepared).values) == p:
        return "ols"
    return "nodewise" if prepared.n * p * p <= 1e9 else "ridge"


def _ols_variances(prepared: Prepared) -> Array:
    p = len(prepared.eligible)
    if prepared.dof < p or len((spectrum := decompose(prepared)).values) < p:
        raise ValueError(
            f"precision='ols' inverts the sample covariance, which is singular for these {p} "
            f"columns and {prepared.n} samples. Use 'nodewise', 'ridge' or 'auto'."
        )
    weighted = spectrum.rotated[:, prepared.eligible] / spectrum.values[:, None] ** 2
    return 1 / (weighted**2).sum(axis=0)


def _nodewise_variances(prepared: Prepared, nodes: Indices, runtime: Runtime) -> Array:
    level = np.sqrt(2 * np.log(max(len(prepared.eligible), 2)) / prepared.n)
    factors = np.where(prepared.is_eligible, prepared.design.norms, np.inf)
    with runtime.progress("Nodewise fits", -(-len(nodes) // core.NODES_PER_TASK)) as progress:
        return core.nodewise_mse(prepared.design, nodes, factors, level, runtime.threads, progress)


def _calibrated(prepared: Prepared, variances: Array, runtime: Runtime) -> Array:
    """Ridge minima are right only in proportion. A few nodewise fits give them their scale."""
    ranks = np.linspace(0, len(variances) - 1, min(len(variances), 16)).round().astype(int)
    sample = np.argsort(variances, kind="stable")[ranks]
    exact = _nodewise_variances(prepared, prepared.eligible[sample], runtime.nested())
    return variances * np.median(exact / variances[sample])

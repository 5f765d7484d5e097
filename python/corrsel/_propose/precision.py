"""Estimates of the diagonal of the precision matrix: one over each column's residual variance."""

from dataclasses import replace

import numpy as np

from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._prepare.spectrum import decompose
from corrsel._support.native import core
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices

METHODS = ("auto", "ols", "nodewise", "ridge")
# A near-copy has next to no residual variance. No entry exceeds the median by more than this.
_BOUND = 100


@once_per_design
def precision_diagonal(prepared: Prepared, method: str, *, runtime: Runtime) -> Array:
    """On the scale of correlations. Copies share a value; other ineligible ones have 1."""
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
    return diagonal[prepared.originals]


@once_per_design
def ridge_variances(prepared: Prepared) -> Array:
    """The minimum of each eligible column's ridge regression on the others, all in O(n²p)."""
    spectrum = decompose(prepared)
    squares = spectrum.values**2
    ridge = np.median(squares) / 10
    leverage = np.einsum("k,kj,kj->j", 1 / (squares + ridge), spectrum.rotated, spectrum.rotated)
    leverage = leverage[prepared.eligible]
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

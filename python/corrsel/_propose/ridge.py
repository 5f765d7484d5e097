"""The adaptive Lasso's first estimate."""

import numpy as np

from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._prepare.spectrum import decompose
from corrsel._support.types import Array


def adaptive_factors(prepared: Prepared, response: Response) -> Array:
    """One over the size of each coefficient of the ridge fit with the least leave-one-out error."""
    spectrum = decompose(prepared)
    if spectrum.values.size == 0:
        return np.ones(prepared.X.shape[1])
    squares, left, y = spectrum.values**2, spectrum.left, response.values
    penalties = np.median(squares) * np.logspace(-4, 4, 49)
    shrinkage = penalties / (squares[:, None] + penalties)
    projected = spectrum.rotate(y)
    # Each part is what lies outside the span of X, plus what the penalty leaves unfitted.
    residuals = (y - left @ projected)[:, None] + left @ (shrinkage * projected[:, None])
    outside = np.maximum(1 - (prepared.fixed_basis**2).sum(axis=1) - (left**2).sum(axis=1), 0)
    freedom = outside[:, None] + left**2 @ shrinkage
    # A row that a covariate fits exactly says nothing about the penalty.
    errors = np.divide(residuals, freedom, out=np.zeros_like(freedom), where=freedom > 1e-12)
    best = penalties[(errors**2).sum(axis=0).argmin()]
    sizes = np.abs((projected / (squares + best)) @ spectrum.rotated)
    return np.divide(1, sizes, out=np.full_like(sizes, np.inf), where=sizes > 1e-200)

"""Sure independence screening (Fan and Lv 2008), plain and iterated."""

import numpy as np

from corrsel._model.criteria import best_support
from corrsel._prepare.columns import residualise
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._propose.solver import Regression, deep_grid
from corrsel._support.types import Array, Indices

_MAX_ITERATIONS = 10


def strongest(scores: Array, among: Indices, count: int) -> Indices:
    """The `count` columns with the highest scores, best first. Ties go to the lowest index."""
    # Rounding keeps ties, which are common in genotypes, from turning on the last bit.
    values = scores[among].round(12)
    if 0 < count < len(among):
        high = values >= np.partition(values, -count)[-count]
        among, values = among[high], values[high]
    return among[np.argsort(-values, kind="stable")[:count]]


def screen(prepared: Prepared, response: Response, count: int) -> Indices:
    """The columns most correlated with y, in ascending order."""
    scores = np.abs(response.correlations)
    correlated = prepared.eligible if response.values.any() else prepared.eligible[:0]
    return np.sort(strongest(scores, correlated, count))


def iterate(prepared: Prepared, response: Response, kept: Indices) -> Indices:
    """Alternate a penalised fit on the kept columns with refilling by the gain given that fit."""
    seen: set[bytes] = set()
    while kept.size and kept.tobytes() not in seen and len(seen) < _MAX_ITERATIONS:
        seen.add(kept.tobytes())
        active = _fit(prepared, response, kept)
        others = np.setdiff1d(prepared.eligible, active, assume_unique=True)
        gains = _gains(prepared, response, active)
        kept = np.union1d(active, strongest(gains, others, len(kept) - len(active)))
    return kept


def _fit(prepared: Prepared, response: Response, kept: Indices) -> Indices:
    """SCAD's support under BIC. A third of the places stay free for the refill."""
    columns = np.union1d(kept, prepared.covariates)
    narrow = prepared.narrowed(columns)
    response = narrow.response(response.raw)
    grid = deep_grid(narrow, max(min(2 * len(kept) // 3, prepared.dof // 2), 1))
    path = Regression.of(narrow, response).refitted("scad", narrow.factors, grid)
    return columns[best_support(path, response)]


def _gains(prepared: Prepared, response: Response, active: Indices) -> Array:
    """The share of y'y by which each column would lower the RSS of the active columns."""
    y = response.values / np.linalg.norm(response.values)
    products = prepared.design.multiply(np.column_stack(residualise(prepared.design, active, y)))
    squares = prepared.design.norms**2
    left = squares - (products[:, 1:] ** 2).sum(axis=1)
    return np.divide(
        products[:, 0] ** 2, left, out=np.zeros_like(left), where=left > 1e-10 * squares
    )

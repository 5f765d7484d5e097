"""PC-simple (Bühlmann, Kalisch and Maathuis 2010), in a form that ignores column order."""

import warnings

import numpy as np
from scipy.special import ndtri
from sklearn.exceptions import ConvergenceWarning

from corrsel._prepare.columns import unit_columns
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._propose.screening import strongest
from corrsel._support.native import core
from corrsel._support.types import Array, Indices


def pc_simple(
    prepared: Prepared, response: Response, significance: float, max_tests: int
) -> tuple[Indices, Array]:
    """Return the survivors, and the smallest z statistic that each column was seen to have."""
    critical = -ndtri(significance / 2)
    marginal = np.abs(response.correlations)
    scores = _z_statistics(marginal, prepared.dof - 2)
    passed = np.flatnonzero(prepared.is_eligible & (scores > critical))
    survivors = strongest(marginal, passed, len(passed))
    order = 1
    while len(survivors) > order and (freedom := prepared.dof - 2 - order) > 0:
        columns = unit_columns(prepared.design, survivors)
        y = response.values / np.linalg.norm(response.values)
        threshold = np.tanh(critical / np.sqrt(freedom))
        smallest, tests, complete = core.partial_correlations(
            columns, y, order, threshold, max_tests
        )
        scores[survivors] = np.minimum(scores[survivors], _z_statistics(smallest, freedom))
        survivors = survivors[smallest > threshold]
        if not complete:
            warnings.warn(
                f"PC-simple used up max_tests at order {order}, with {len(survivors)} variables "
                "left, some of which further tests might drop. Raise max_tests, or lower "
                "significance.",
                ConvergenceWarning,
                stacklevel=2,
            )
            break
        max_tests -= tests
        order += 1
    return np.sort(survivors), scores


def _z_statistics(correlations: Array, freedom: int) -> Array:
    return np.sqrt(max(freedom, 0)) * np.arctanh(np.minimum(correlations, 1 - 1e-15))

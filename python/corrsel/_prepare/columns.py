"""Relations among prepared columns."""

import numpy as np

from corrsel._support.native import core
from corrsel._support.types import Array, Indices


def find_originals(design: core.Design, factors: Array) -> Indices:
    """For each column, the one that stands for it and its copies."""
    originals = np.arange(len(factors))
    for members in _groups(design.copy_labels()):
        # The copy that is cheapest under the penalty; the first of those that tie.
        costs = factors[members] / design.norms[members]
        originals[members] = members[np.argmax(costs <= costs.min() * (1 + core.COPY_DISTANCE))]
    return originals


def unit_columns(design: core.Design, columns: Indices) -> Array:
    """Their products are correlations."""
    return design.columns(columns) / design.norms[columns]


def scaled_columns(design: core.Design, columns: Indices) -> Array:
    """In the units of X, so that slopes times these are fitted values in the design's terms."""
    return design.columns(columns) * design.scales[columns]


def residualise(design: core.Design, columns: Indices, y: Array) -> tuple[Array, Array]:
    """What these columns leave of y, and an orthonormal basis of their span."""
    basis = np.linalg.qr(design.columns(columns))[0]
    return y - basis @ (y @ basis), basis


def _groups(labels: Indices) -> list[Indices]:
    """The ascending members of every label that has more than one."""
    shared = np.flatnonzero(np.bincount(labels)[labels] > 1)
    shared = shared[np.argsort(labels[shared], kind="stable")]
    return np.split(shared, np.flatnonzero(np.diff(labels[shared])) + 1) if shared.size else []

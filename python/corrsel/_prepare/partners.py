"""Pairs of closely correlated columns, found without forming X'X."""

from dataclasses import replace

import numpy as np

from corrsel._prepare.columns import unit_columns
from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

# Rounding to half a standard deviation leaves this correlation, and real rounding is finer.
NEAR_COPY = 0.99


@once_per_design
def find_partners(prepared: Prepared) -> tuple[Indices, Array]:
    """For each column a close eligible one, and their correlation; or itself, and 0."""
    partners = core.likely_partners(prepared.design, prepared.is_eligible.astype(float))
    units = prepared.design.rough_units()
    correlations = np.einsum("ij,ij->j", units, units[:, partners]).astype(float).clip(-1, 1)
    return partners, np.where(partners == np.arange(len(partners)), 0, correlations)


@once_per_design
def near_originals(prepared: Prepared) -> Indices:
    """For each column, the first of those that are the same measurement but for rounding."""
    originals = np.arange(prepared.X.shape[1])
    close = np.flatnonzero(np.abs(find_partners(prepared)[1]) >= NEAR_COPY)
    if prepared.dof < 10:  # chance alone gives such correlations
        return originals
    units = unit_columns(prepared.design, close)
    while len(close):
        alike = np.abs(units[:, 0] @ units) >= NEAR_COPY
        originals[close[alike]] = close[0]
        close, units = close[~alike], units[:, ~alike]
    return originals


def without_near_copies(prepared: Prepared, scores: Array | None = None) -> Prepared:
    """Of each set of near-copies only the one with the highest score stays, or else the first."""
    originals = near_originals(prepared.source or prepared)
    order = np.lexsort(
        (np.zeros(len(originals)) if scores is None else -scores.round(12), ~prepared.is_eligible)
    )
    kept = order[np.unique(originals[order], return_index=True)[1]]
    if len(kept) == len(originals):
        return prepared
    factors = np.full(len(originals), np.inf)
    factors[kept] = prepared.factors[kept]
    return replace(prepared, given_factors=factors)

"""A y that is mostly one value, which no scale makes Gaussian."""

import numpy as np
from scipy.special import logsumexp

from corrsel._prepare.columns import unit_columns
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._support.types import Array, Indices

_TILTS = 2.0 ** np.arange(-5, 1.1, 0.25)  # of the one that would be best for a Gaussian y


def is_mostly_tied(y: Array) -> bool:
    return 2 * int(np.unique(y, return_counts=True)[1].max()) >= len(y)


def overstated_columns(prepared: Prepared, response: Response) -> Indices:
    """Those whose tie to y only a Gaussian law would find surprising.

    Two carriers who are both among a few cases have a z-score of 5, and are no rarity. Chernoff's
    bound under y's own distribution gives the true surprise. A column is overstated if z²/2 exceeds
    that by more than 1, and the surprise is within reach of chance among these columns.
    """
    scores = np.sqrt(prepared.dof) * np.where(prepared.is_eligible, response.correlations, 0)
    columns = np.flatnonzero(scores**2 > 4)
    values, counts = np.unique(
        response.values / np.linalg.norm(response.values), return_counts=True
    )
    # The cumulant function of one standardised y, tabulated. It is nearly linear far from zero.
    knots = np.sinh(np.linspace(-8, 8, 401)) / 30
    exponents = np.outer(knots, values * np.sqrt(prepared.n))
    cumulants = logsumexp(exponents, axis=1, b=counts / prepared.n)
    surprises = np.zeros(len(columns))
    for part in np.array_split(np.arange(len(columns)), 1 + len(columns) * prepared.n // 2**20):
        z = scores[columns[part]]
        tilted = unit_columns(prepared.design, columns[part]) * z
        rates = [t * z**2 - np.interp(t * tilted, knots, cumulants).sum(axis=0) for t in _TILTS]
        surprises[part] = np.max(rates, axis=0)
    is_chance = surprises < np.log(20 * len(prepared.eligible))  # Bonferroni's, at 5%
    return columns[is_chance & (scores[columns] ** 2 / 2 > surprises + 1)]

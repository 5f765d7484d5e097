"""The priors. Each is a mixture, so the data decide how far its presumption holds."""

import numpy as np

from corrsel._prepare.prepared import Prepared
from corrsel._propose.precision import ridge_variances
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

MEAN_SIZE = 10
# The empty model is this many times as probable as the geometric law would make it.
EMPTY_BONUS = 2
# A step costs O(p * size), and a sweep O(size³).
LARGEST_SIZE = 500

# SPAC's presumption: a column weighs its residual variance to one of these powers.
POWERS = (0, 4, 16)
# The probability of each power, and then that of a cluster of correlated columns.
SHARES = (0.6, 0.1, 0.15, 0.15)
LOWEST_WEIGHT = 1e-8

SIGN_SHARES = {core.Signs.NONE: 0.4, core.Signs.FREE: 0.3, core.Signs.ALIGNED: 0.3}
# The standard deviation of effects around a shared magnitude, as a fraction of their typical size.
SPREAD = 0.2


def priors(prepared: Prepared, columns: Indices) -> core.Priors:
    """For a sampler that sees these candidates, in this order."""
    unseen = np.setdiff1d(prepared.eligible, columns, assume_unique=True)
    variances = residual_variances(prepared)[np.concatenate([columns, unseen])]
    profiles = (variances / variances.max()) ** np.array(POWERS)[:, None]
    log_shares = np.log(SHARES)
    if unseen.size:
        log_shares[-1] = -np.inf  # an anchor's neighbours cannot be counted
    sizes = log_size_prior(max_size(prepared), prepared.dof)
    return core.Priors(slabs(prepared.dof), sizes, np.maximum(profiles, LOWEST_WEIGHT), log_shares)


def residual_variances(prepared: Prepared) -> Array:
    """In proportion to the share of each column that the others leave; 1 for non-candidates."""
    variances, columns = np.ones(prepared.X.shape[1]), prepared.eligible
    variances[columns] = ridge_variances(prepared) / prepared.design.norms[columns] ** 2
    return variances


def max_size(prepared: Prepared) -> int:
    return min(len(prepared.eligible), max(prepared.dof - 1, 1), LARGEST_SIZE)


def log_size_prior(largest: int, dof: int) -> Array:
    """Geometric. Its mean falls with few samples, where a large model could pass for noise."""
    mean = min(dof / 10, MEAN_SIZE)
    logs = np.log(mean / (1 + mean)) * np.arange(largest + 1)
    logs[0] += np.log(EMPTY_BONUS)
    return logs


def slabs(dof: int) -> list[core.Slab]:
    strengths, log_priors = strength_grid(dof)
    grid = []
    for signs, share in SIGN_SHARES.items():
        own = 1 if signs == core.Signs.NONE else SPREAD**2
        for strength, log_prior in zip(strengths, log_priors + np.log(share), strict=True):
            ridges = 1 / (own * strength), 1 / ((1 - SPREAD**2) * strength)
            grid.append(core.Slab(signs, *ridges, log_prior))
    return grid


def strength_grid(dof: int) -> tuple[Array, Array]:
    """Values of an effect's expected squared z-score, and their log prior up to a constant.

    The prior peaks where an effect is about as large as the noise, and has heavy tails.
    """
    strengths = np.concatenate([2 * 3.0 ** np.arange(8), 10.0 ** np.arange(4.25, 8)])
    relative = strengths / dof
    return strengths, 0.25 * np.log(relative) - 0.75 * np.log1p(relative)

"""The prior over supports, as tables for the core."""

import numpy as np

from corrsel._model import priors
from corrsel._model.noise import Entry, NoiseModel
from corrsel._support.native import core
from corrsel._support.types import Array, Indices


def largest_size(model: NoiseModel) -> int:
    return min(len(model.allowed), model.most_columns, priors.MOST_COLUMNS)


def search_prior(model: NoiseModel, variances: Array | None = None) -> core.Prior:
    """For the search for one model. Given residual `variances`, SPAC's presumption may hold."""
    sizes = np.arange(min(len(model.allowed), max(model.dof - 1, 1)) + 1)
    counts = priors.log_choose(model.rivals, sizes)
    # Among few columns the larger sets are few, and would outweigh their own subsets.
    log_sets = np.minimum.accumulate(
        priors.log_size_credit(sizes, model.dof, model.rivals) - counts
    )
    weights = np.isfinite(model.factors)[None] * 1.0
    if variances is None:
        return _tables(model, weights, log_sets[None])
    profiles = _profiles(model, variances) * weights
    return _tables(
        model, profiles, _log_sets(model, profiles, (log_sets + counts)[: priors.MOST_COLUMNS + 1])
    )


def sampler_prior(model: NoiseModel, variances: Array, columns: Indices) -> core.Prior:
    """For a sampler that sees these columns, in this order. The unseen keep their share.

    Each weighs as much as all its copies together.
    """
    profiles = _profiles(model, variances)
    profiles *= np.bincount(model.given.originals, minlength=len(variances))
    log_sizes = priors.log_size_prior(np.arange(min(largest_size(model), len(columns)) + 1))
    log_sizes -= _log_usual_dilution(model, len(log_sizes) - 1)
    return _tables(model, profiles[:, columns], _log_sets(model, profiles, log_sizes))


def _log_usual_dilution(model: NoiseModel, largest: int) -> Array:
    """That of a random set of each size, so that a common factor does not count against size.

    The mean determinant of k columns' correlations is e_k(eigenvalues)/C(p, k).
    """
    kinship, sizes = model.kinship, np.arange(largest + 1)
    if not kinship.is_whole:
        return np.zeros(len(sizes))
    values = np.append(kinship.eigenvalues * kinship.columns / kinship.dof, np.zeros(largest))
    logs = core.log_symmetric_polynomials(np.maximum(values, 1e-12), largest)
    pivots = np.diff(logs - priors.log_choose(kinship.columns, sizes))
    return np.append(0, np.maximum(pivots, np.log(priors.LEAST_USUAL_PIVOT)).cumsum()) / 2


def _profiles(model: NoiseModel, variances: Array) -> Array:
    ordered = np.sort(variances[model.given.eligible])
    relative = np.minimum(variances / ordered[-1 - int(priors.FAVOURED_SHARE * len(ordered))], 1)
    return np.maximum(relative ** np.array(priors.POWERS)[:, None], priors.LOWEST_WEIGHT)


def _log_sets(model: NoiseModel, profiles: Array, log_sizes: Array) -> Array:
    """Columns that the user screened out, or that are overstated, compete as the others do."""
    sizes, allowed = np.arange(len(log_sizes)), model.allowed
    totals = [core.log_symmetric_polynomials(each[allowed], sizes[-1]) for each in profiles]
    absent = priors.log_choose(model.rivals, sizes) - priors.log_choose(len(allowed), sizes)
    return np.log(priors.POWER_SHARES)[:, None] + log_sizes - np.array(totals) - absent


def _tables(model: NoiseModel, profiles: Array, log_sets: Array) -> core.Prior:
    shared = [priors.log_shared_widths(model.widths, model.noise_width)] * 2
    return core.Prior(
        model.widths, shared, priors.OWN_WIDTH, profiles, log_sets, model.log_row_sets
    )


def start_state(terms: Indices, entry: Entry) -> core.State:
    """Every term starts at the width of a clear effect."""
    return core.State(terms, entry, int(np.searchsorted(priors.WIDTHS, priors.CLEAR_WIDTH)))

"""The way back from the prepared scale to the units of X and y."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from corrsel._prepare.prepared import Prepared, Response
from corrsel._support.native import core
from corrsel._support.types import Array, Indices


class Models(NamedTuple):
    """Models on the prepared scale. Model i has the terms from starts[i] to starts[i + 1]."""

    starts: Indices
    indices: Indices
    values: Array

    @classmethod
    def of(cls, path: core.Path) -> "Models":
        return cls(path.starts, path.indices, path.values)


def restore(prepared: Prepared, response: Response, models: Models) -> tuple[csc_array, Array]:
    """Map models to the raw scale, one a column, and give them covariates and intercepts."""
    design, starts, indices = prepared.design, models.starts, models.indices
    values = models.values / design.scales[indices]
    coef = csc_array((values, indices, starts), shape=(prepared.X.shape[1], len(starts) - 1))
    if design.independent_covariates:
        coef = coef + _covariate_terms(prepared, response, coef)
    owners = np.repeat(np.arange(coef.shape[1]), np.diff(coef.indptr))
    offsets = np.bincount(owners, coef.data * design.means[coef.indices], coef.shape[1])
    return coef, np.subtract(response.mean, offsets)


def _covariate_terms(prepared: Prepared, response: Response, coef: csc_array) -> csc_array:
    covariates, used = np.array(prepared.design.independent_covariates), np.unique(coef.indices)
    count, models = len(covariates), coef.shape[1]
    plain = prepared.unadjusted(np.concatenate([covariates, used]))
    columns, scales = plain.design.dense(), plain.design.scales
    fitted = columns[:, count:] * scales[count:] @ coef[used]
    residuals = plain.response(response.raw).values[:, None] - fitted
    terms = np.linalg.lstsq(columns[:, :count], residuals, rcond=None)[0] / scales[:count, None]
    places = np.repeat(covariates, models), np.tile(np.arange(models), count)
    return csc_array((terms.ravel(), places), shape=coef.shape)

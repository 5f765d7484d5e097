"""The way back from the prepared scale to the units of X and y."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from corrsel._prepare.columns import scaled_columns
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._support.native import core
from corrsel._support.types import Array, Indices


class Models(NamedTuple):
    """Models on the prepared scale. Model i has the terms from starts[i] to starts[i + 1]."""

    starts: Indices
    indices: Indices
    values: Array
    intercepts: Array | None = None  # a family's on these rows, where they are known

    @classmethod
    def of(cls, path: core.Path) -> "Models":
        return cls(path.starts, path.indices, path.values, path.intercepts)


def restore(prepared: Prepared, response: Response, models: Models) -> tuple[csc_array, Array]:
    """Map models to the raw scale, one a column, and give them covariates and intercepts."""
    design, starts, indices = prepared.design, models.starts, models.indices
    values = models.values / design.scales[indices]
    coef = csc_array((values, indices, starts), shape=(prepared.X.shape[1], len(starts) - 1))
    intercepts = response.mean + (0 if models.intercepts is None else models.intercepts)
    targets = None
    is_incomplete = models.intercepts is None or design.independent_covariates
    if isinstance(response.target, core.Family) and is_incomplete:
        used = np.unique(indices)
        fitted = scaled_columns(design, used) @ coef[used]
        fits = [response.target.evaluate(each) for each in fitted.T]
        intercepts = np.array([fit.intercept for fit in fits])
        targets = np.column_stack([fit.fitted for fit in fits])
    if design.independent_covariates:
        coef = coef + _covariate_terms(prepared, response, targets, coef)
    owners = np.repeat(np.arange(coef.shape[1]), np.diff(coef.indptr))
    offsets = np.bincount(owners, coef.data * design.means[coef.indices], coef.shape[1])
    return coef, np.subtract(intercepts, offsets)


def _covariate_terms(
    prepared: Prepared, response: Response, targets: Array | None, coef: csc_array
) -> csc_array:
    """Least squares on what the models leave of y, or of a family's whole linear predictors."""
    covariates, used = np.array(prepared.design.independent_covariates), np.unique(coef.indices)
    count, models = len(covariates), coef.shape[1]
    plain = prepared.unadjusted(np.concatenate([covariates, used]))
    columns, scales = plain.design.dense(), plain.design.scales
    if targets is None:
        targets = plain.response(response.raw).values[:, None]
    residuals = targets - columns[:, count:] * scales[count:] @ coef[used]
    terms = np.linalg.lstsq(columns[:, :count], residuals, rcond=None)[0] / scales[:count, None]
    places = np.repeat(covariates, models), np.tile(np.arange(models), count)
    return csc_array((terms.ravel(), places), shape=coef.shape)

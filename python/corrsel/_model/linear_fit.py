"""Coefficients in the units of X and y, under an account of the noise."""

from dataclasses import dataclass

import numpy as np

from corrsel._model.adjustment import Adjustment
from corrsel._model.priors import log_option_priors
from corrsel._prepare.restore import Models, restore
from corrsel._support.native import core
from corrsel._support.types import Array, Indices


@dataclass(frozen=True)
class LinearFit:
    coef: Array
    intercept: float

    def __add__(self, other: "LinearFit") -> "LinearFit":
        return LinearFit(self.coef + other.coef, self.intercept + other.intercept)

    def predict(self, X: Array) -> Array:
        used = np.flatnonzero(self.coef)
        if len(used) > len(self.coef) / 20:  # gathering so many columns costs more than it saves
            return X @ self.coef + self.intercept
        return X[:, used] @ self.coef[used] + self.intercept


def least_squares(noise: Adjustment, selected: Indices, y: Array) -> Array:
    """The slopes without the wild rows, generalised where rows are related. NaN unless unique."""
    prepared = noise.prepared if noise.mixes_rows else noise.tame
    slopes = np.zeros(prepared.X.shape[1])
    if len(selected) > max(prepared.dof, 0):
        slopes[selected] = np.nan
        return slopes
    response = noise.adjust(y) if noise.mixes_rows else prepared.response(y)
    fit = core.refit(prepared.design, response.values, selected)
    slopes[fit.indices] = fit.values / prepared.design.scales[fit.indices]
    return slopes


def complete(noise: Adjustment, slopes: Array, y: Array) -> LinearFit:
    """Adds the covariates and the intercept that fit best what these slopes leave of y."""
    tame, used = noise.tame, np.flatnonzero(slopes)
    if np.isnan(slopes).any():
        coef = slopes.copy()
        coef[tame.covariates] = np.nan
        return LinearFit(coef, np.nan)
    model = Models(np.array([0, len(used)]), used, slopes[used] * tame.design.scales[used])
    coef, intercept = restore(tame, tame.response(y), model)
    return LinearFit(coef.toarray()[:, 0], float(intercept[0]))


def background_slopes(noise: Adjustment, residuals: Array) -> Array:
    """The many tiny effects' posterior means, as in a best linear unbiased prediction.

    `residuals` has one column for each option of the background, times its probability.
    """
    model, design = noise.model, noise.model.plain.design
    kinship, variances = model.kinship, model.backgrounds
    residuals = np.where(noise.is_tame[:, None], residuals, 0)
    residuals -= model.fixed @ (model.fixed.T @ residuals)
    shrunk = (kinship.directions.T @ residuals * variances / (1 + variances)).sum(axis=1)
    loadings = shrunk / np.maximum(kinship.eigenvalues, 1e-6) * kinship.dof / kinship.columns
    products = design.multiply((kinship.directions @ loadings)[:, None] / np.sqrt(model.given.n))[
        :, 0
    ]
    sizes = design.norms**2 * design.scales
    return np.divide(products, sizes, out=np.zeros_like(products), where=model.plain.is_eligible)


def background_fit(noise: Adjustment, fit: LinearFit, y: Array) -> LinearFit:
    """What a background adds to a fit of y. It is centred, so the fit also stands alone.

    It is that of the noise, or else the most probable for what the fit leaves, which may be far
    more than the most probable model left.
    """
    model, nothing = noise.model, LinearFit(np.zeros(len(fit.coef)), 0.0)
    if model.backgrounds.shape[1] == 1 or np.isnan(fit.intercept):
        return nothing
    left = (y - fit.predict(model.given.X))[model.given.rows]
    option = noise.entry.background or _likeliest_background(noise, left * noise.is_tame)
    if not option:
        return nothing
    residuals = np.outer(left, np.arange(model.backgrounds.shape[1]) == option)
    return complete(noise, background_slopes(noise, residuals), np.zeros(len(y)))


def _likeliest_background(noise: Adjustment, residuals: Array) -> int:
    model, total = noise.model, residuals @ residuals
    if not total > core.EXACT_FIT * model.given.n * (model.response.values @ model.response.values):
        return 0
    variances, squares = model.backgrounds, (residuals @ model.kinship.directions) ** 2 / total
    left = np.maximum(1 - squares @ (variances / (1 + variances)), 1e-6)
    logs = -(np.log1p(variances).sum(axis=0) + model.dof * np.log(left)) / 2
    return int(np.argmax(logs + log_option_priors(len(logs))))

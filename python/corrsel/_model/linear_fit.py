"""Coefficients in the units of X and y, under an account of the noise."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corrsel._input.outcomes import Outcome
from corrsel._model.adjustment import Adjustment
from corrsel._model.priors import log_option_priors
from corrsel._model.supports import search_prior
from corrsel._prepare.columns import scaled_columns
from corrsel._prepare.restore import Models, restore
from corrsel._support.native import core
from corrsel._support.types import Array, Indices


@dataclass(frozen=True)
class LinearFit:
    coef: Array
    intercept: float

    def __add__(self, other: "LinearFit") -> "LinearFit":
        return LinearFit(self.coef + other.coef, self.intercept + other.intercept)

    def __sub__(self, other: "LinearFit") -> "LinearFit":
        return LinearFit(self.coef - other.coef, self.intercept - other.intercept)

    def predict(self, X: Array) -> Array:
        used = np.flatnonzero(self.coef)
        if len(used) > len(self.coef) / 20:  # gathering so many columns costs more than it saves
            return X @ self.coef + self.intercept
        return X[:, used] @ self.coef[used] + self.intercept


def refit(noise: Adjustment, selected: Indices, y: Outcome) -> Array:
    """The slopes without the wild rows, allowing for related ones. NaN unless unique."""
    prepared = noise.prepared if noise.mixes_rows else noise.tame
    slopes = np.zeros(prepared.X.shape[1])
    if len(selected) > max(prepared.dof, 0):
        slopes[selected] = np.nan
        return slopes
    if noise.mixes_rows and not isinstance(y, np.ndarray):
        return _mode(noise, selected).slopes
    response = noise.adjust(y) if noise.mixes_rows else prepared.response(y)
    fit = core.refit(prepared.design, response.target, selected, response.ridge)
    slopes[fit.indices] = fit.values / prepared.design.scales[fit.indices]
    return slopes


def complete(noise: Adjustment, slopes: Array, y: Outcome) -> LinearFit:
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
    residuals = residuals * (noise.is_tame * model.plain.multipliers(model.plain.rows))[:, None]
    residuals -= model.fixed @ (model.fixed.T @ residuals)
    shrunk = (kinship.directions.T @ residuals * variances / (1 + variances)).sum(axis=1)
    loadings = shrunk / np.maximum(kinship.eigenvalues, 1e-6) * kinship.dof / kinship.columns
    products = design.multiply((kinship.directions @ loadings)[:, None])[:, 0]
    sizes = design.norms**2 * design.scales
    return np.divide(products, sizes, out=np.zeros_like(products), where=model.plain.is_eligible)


def background_fit(noise: Adjustment, fit: LinearFit, y: Outcome) -> LinearFit:
    """What a background adds to a fit of y. It is centred, so the fit also stands alone.

    It is that of the noise, or else the most probable for what the fit leaves, which may be far
    more than the most probable model left.
    """
    model, nothing = noise.model, LinearFit(np.zeros(len(fit.coef)), 0.0)
    if model.backgrounds.shape[1] == 1 or np.isnan(fit.intercept):
        return nothing
    if not isinstance(y, np.ndarray):
        return _family_background(noise, fit) or nothing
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


def in_units_of(y: Array, noise: Adjustment, slopes: Array) -> Array:
    """Slopes of the log odds, times the factor by which they best fit a y of two values."""
    tame, used = noise.tame, np.flatnonzero(slopes)
    fitted = scaled_columns(tame.design, used) @ slopes[used]
    return slopes * (fitted @ tame.response(y).values) / (fitted @ fitted or 1)


class _Mode(NamedTuple):
    slopes: Array
    gain: float  # of the working response, in what the background smooths
    log_joint: float


def _mode(noise: Adjustment, selected: Indices) -> _Mode:
    """A family's, among related rows, under the slab of a refit."""
    model, design = noise.model, noise.model.plain.design
    terms = np.append(selected, len(design.scales) + noise.wild)
    state = core.State(terms, noise.entry, max(len(model.widths) - 2, 0))
    values, gain, log_joint = model.evidence.mode(search_prior(model), state)
    slopes = np.zeros(len(design.scales))
    slopes[selected] = values[: len(selected)] / design.scales[selected]
    return _Mode(slopes, gain, log_joint)


def _family_background(noise: Adjustment, fit: LinearFit) -> LinearFit | None:
    """Slopes change beside a background, as odds do not add. The change counts as its part."""
    model, count = noise.model, noise.model.backgrounds.shape[1]
    selected = np.intersect1d(np.flatnonzero(fit.coef), model.allowed)
    if len(selected) >= model.dof:
        return None
    options = [noise.entry.background] if noise.entry.background else range(count)
    modes = {
        option: _mode(replace(noise, entry=noise.entry._replace(background=option)), selected)
        for option in options
    }
    option = max(modes, key=lambda each: modes[each].log_joint)
    if not option:
        return None
    slopes, gain, _ = modes[option]
    left = (
        gain * noise.smoothed(option)
        - LinearFit(slopes, 0).predict(model.given.X)[model.given.rows]
    )
    background = background_slopes(noise, np.outer(left, np.arange(count) == option))
    return complete(noise, slopes + background, model.y) - fit

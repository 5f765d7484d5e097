"""Prediction intervals, made on the scale where the noise adds to the fit."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from corrsel._model.linear_fit import LinearFit
from corrsel._model.scales import Scale
from corrsel._propose.sampler import Posterior
from corrsel._report.result import Result
from corrsel._support.types import Array, Table

_DRAWS = 200  # give a variance to within a tenth


@dataclass(frozen=True)
class Intervals:
    fit: LinearFit
    scale: Scale
    slope: float  # of the fit, for a unit on the scale
    means: Array  # of the columns
    draws: csr_array
    errors: Array  # that each row would have had as a new one

    @classmethod
    def gather(cls, posterior: Posterior, result: Result) -> "Intervals":
        noise, model = posterior.noise, posterior.model
        leverages = (model.plain.fixed_basis**2).sum(axis=1)
        if model.backgrounds.size:
            variances, options = model.backgrounds, posterior.entries[:, -1]
            shares = np.bincount(options, minlength=variances.shape[1]) / len(options)
            leverages += model.kinship.directions**2 @ (variances / (1 + variances) @ shares)
        kept = max(1 - posterior.probabilities.sum() / model.dof, 1 / model.dof)
        # A row that a covariate fits exactly says nothing of the errors.
        errors = (result.noise.residuals / np.maximum(1 - leverages, 1e-6))[leverages < 1 - 1e-6]
        draws = posterior.slopes[:: 1 + posterior.slopes.shape[0] // _DRAWS]
        means = model.plain.design.means.copy()
        return cls(
            result.scaled_fit, noise.scale, noise.slope, means, draws, errors / np.sqrt(kept)
        )

    def predict(self, X: Table, coverage: float) -> Array:
        """The errors' own quantiles, which allow for heavy tails, widened by the slopes' doubt."""
        if not self.errors.size:
            return np.tile([-np.inf, np.inf], (X.shape[0], 1))
        used = np.unique(self.draws.indices)
        slopes = self.draws[:, used].toarray().T
        doubts = (X[:, used] @ slopes - self.means[used] @ slopes).var(axis=1)  # X may be sparse
        # Weibull's positions are those at which a new value falls below with the stated chance.
        ends = np.quantile(self.errors, [(1 - coverage) / 2, (1 + coverage) / 2], method="weibull")
        normal = ndtri((1 + coverage) / 2)
        if len(self.errors) + 1 < 2 / (1 - coverage):  # too few rows to show such a quantile
            ends = np.array([-1, 1]) * np.maximum(
                np.abs(ends), stdtrit(len(self.errors), (1 + coverage) / 2) * self.errors.std()
            )
        middle = ends.mean()
        halves = np.sqrt((ends[1] - middle) ** 2 + normal**2 * doubts)
        bounds = (self.fit.predict(X) + middle)[:, None] + np.outer(halves, [-1, 1])
        with np.errstate(over="ignore"):
            return self.scale.inverse(bounds / self.slope)

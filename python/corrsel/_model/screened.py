"""Signs that the columns were filtered on y before the fit."""

import warnings

import numpy as np

from corrsel._model.noise import NoiseModel


class ScreenedColumnsWarning(UserWarning):
    pass


def warn_if_screened(model: NoiseModel) -> None:
    """A filter leaves no column near zero, and heaps them up against its threshold.

    Above a threshold z-scores are about exponential, which puts their median 0.3 of the way from
    the least to the ninth decile. A common factor can also lift them all, but leaves it at 0.6.
    """
    scores = np.sqrt(model.given.dof) * np.abs(model.response.correlations[model.given.eligible])
    if len(scores) < 10 or scores.min() < 1.5:
        return
    median, decile = np.quantile(scores, [0.5, 0.9]) - scores.min()
    if median < min(decile / 2, 1):
        warnings.warn(
            f"All {len(scores)} columns are correlated with y, the least at z = "
            f"{scores.min():.1f}, as if they had been filtered on y. Chance correlations would "
            "then pass for effects. Fit all the columns, or set screened_from to their number "
            "before the filter (or to their number now, if there was none).",
            ScreenedColumnsWarning,
            stacklevel=4,
        )

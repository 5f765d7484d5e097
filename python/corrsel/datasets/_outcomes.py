"""Binary and survival outcomes for any design and coefficients."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.utils import check_array

from corrsel._input.parameters import as_numbers, check_number
from corrsel.datasets._response import Array, Seed


def draw_labels(
    X: ArrayLike, coef: ArrayLike, *, prevalence: float = 0.5, random_state: Seed = 0
) -> NDArray[np.int64]:
    """Simulate two classes from a logistic model.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
    coef : array-like of shape (n_features,)
        Log odds ratios. Every ``make_...`` function and `plant_signals` give an X and a coef.
    prevalence : float in (0, 1)
        The expected share of cases, which sets the intercept.
    random_state : int, numpy.random.Generator or None

    Returns
    -------
    y : ndarray of shape (n_samples,)
        1 for a case and 0 for a control.
    """
    check_number("prevalence", prevalence, "(0, 1)")
    predictor = _linear_predictor(X, coef)
    probabilities = expit(predictor + _intercept_for(prevalence, predictor))
    return np.random.default_rng(random_state).binomial(1, probabilities)


def draw_survival(
    X: ArrayLike, coef: ArrayLike, *, censoring: float = 0.3, random_state: Seed = 0
) -> pd.DataFrame:
    """Simulate survival times with proportional hazards and independent censoring.

    Both times are exponential, and the baseline hazard is 1. Round them up to get ties.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
    coef : array-like of shape (n_features,)
        Log hazard ratios.
    censoring : float in [0, 1)
        The expected share of rows that are censored.
    random_state : int, numpy.random.Generator or None

    Returns
    -------
    y : pandas.DataFrame
        ``time``, and a boolean ``event`` that is false where the time is censored.
    """
    check_number("censoring", censoring, "[0, 1)")
    predictor = _linear_predictor(X, coef)
    event_time, end = np.random.default_rng(random_state).exponential(size=(2, len(predictor)))
    event_time *= np.exp(-predictor)
    # At a rate of exp(c), censoring comes first with probability expit(c - predictor).
    end *= np.exp(-_intercept_for(censoring, -predictor)) if censoring else np.inf
    return pd.DataFrame({"time": np.minimum(event_time, end), "event": event_time <= end})


def _linear_predictor(X: ArrayLike, coef: ArrayLike) -> Array:
    design = check_array(X, dtype=np.float64, input_name="X")
    values = as_numbers("coef", coef, "(-inf, inf)")
    if len(values) != design.shape[1]:
        raise ValueError(f"coef has {len(values)} values, but X has {design.shape[1]} columns.")
    return design @ values


def _intercept_for(share: float, predictor: Array) -> float:
    """The shift of the log odds that makes the mean probability equal `share`."""
    # The 1 keeps the bracket open when the predictor is constant.
    low, high = logit(share) - predictor.max() - 1, logit(share) - predictor.min() + 1
    return brentq(lambda shift: expit(predictor + shift).mean() - share, low, high)

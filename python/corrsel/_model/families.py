"""Gives class labels and survival times their likelihoods in the core."""

import numpy as np

from corrsel._input.outcomes import Classes, Survival
from corrsel._prepare.prepared import Prepared
from corrsel._support.native import core


def family_on(recipe: core.Recipe, outcome: Classes | Survival) -> core.Family:
    """The outcome on a recipe's rows and weights, such as those of a fold or a half-sample.

    The core takes it wherever it takes a prepared response. Covariates must then be columns with a
    penalty factor of 0: projecting them out is right only for least squares.
    """
    if isinstance(outcome, Classes):
        return core.Family.binomial(recipe, (outcome.codes == 1).astype(np.float64))
    return core.Family.cox(recipe, outcome.time, outcome.event.astype(np.float64), outcome.strata)


def family_of(prepared: Prepared, outcome: Classes | Survival) -> core.Family:
    """The outcome on the rows of the prepared design."""
    return family_on(prepared.recipe(prepared.rows), outcome)

"""The choice by BIC, or by EBIC with a given weight."""

import numpy as np

from corrsel._choose.choice import Choice
from corrsel._model.adjustment import Adjustment
from corrsel._model.criteria import first_minimum, information
from corrsel._propose.candidates import Candidates


def choose_by_information(
    candidates: Candidates, noise: Adjustment, gamma: float, bound: int
) -> Choice:
    """The error falls to zero as a model saturates, so both need a bound on size."""
    sizes, n = candidates.sizes, noise.prepared.n - noise.prepared.lost
    misfits = noise.response.misfits(candidates.deviances, n)
    scores = information(misfits, sizes, n, noise.model.rivals, gamma)
    index = first_minimum(np.where(sizes > bound, np.inf, scores), sizes)
    scores[(sizes > bound) & (scores <= scores[index])] = np.inf
    return Choice(candidates, scores, index, "ebic" if gamma else "bic", gamma=float(gamma))

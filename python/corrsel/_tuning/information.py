"""The choice by an information criterion."""

from collections.abc import Callable

import numpy as np

from corrsel._prepare import Prepared, Response
from corrsel._tuning.candidates import Candidates
from corrsel._tuning.choice import Choice
from corrsel._tuning.criteria import first_minimum, information


def choose_by_information(
    propose: Callable[[int], Candidates],
    prepared: Prepared,
    response: Response,
    gamma: float | None,
    max_features: int | None,
) -> Choice:
    """`propose` gives the candidates within a bound on size."""
    n, p, total = prepared.n, len(prepared.candidates), float(response.values @ response.values)
    bound = int(n / np.log(n)) if max_features is None else max_features
    candidates = propose(min(bound, max(prepared.dof - 1, 0)))
    scores = information(
        candidates.rss, candidates.sizes, total, n, p, 1 if gamma is None else gamma
    )
    return Choice(candidates, scores, first_minimum(scores, candidates.sizes))

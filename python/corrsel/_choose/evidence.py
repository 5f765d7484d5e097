"""The default criterion: the step of a path that agrees best with the most probable model.

A path admits false variables before its last true one, so its steps cannot be judged by their own
evidence: that charges each passenger as if it were claimed to be a cause, and stops too early.
"""

from collections.abc import Sequence

import numpy as np

from corrsel._choose.choice import Choice
from corrsel._model.criteria import best_support, usual_count
from corrsel._prepare.prepared import Prepared
from corrsel._propose.candidates import Candidates
from corrsel._propose.pilot import LEAST_REACH, Pilot, Summit
from corrsel._support.types import Array, Indices


def choose_by_evidence(candidates: Candidates, pilot: Pilot) -> Choice:
    """Of equal scores the first wins, which is on the least preconditioned path."""
    plan, models = candidates.plan, list(dict.fromkeys(candidates.models))
    seen = plan.in_user_columns(np.unique(np.concatenate([model.indices for model in models])))
    starts = [plan.in_user_columns(best_support(model, plan.response)) for model in models]
    probable = most_probable(pilot, seen, starts)
    counts = {
        model: np.append(0, np.isin(plan.in_user_columns(model.indices), probable).cumsum())
        for model in models
    }
    shared = candidates.flatten(
        [np.diff(counts[model][model.starts]) for model in candidates.models]
    )
    scores = disagreement(shared, candidates.sizes, len(probable))
    return Choice(
        candidates, scores, int(scores.argmin()), "evidence", gamma=1.0, probable=probable
    )


def most_probable(pilot: Pilot, seen: Indices, starts: Sequence[Indices]) -> Indices:
    """The best model of the columns that the paths have seen: a stand-in serves for any other."""
    if not pilot.model.allowed.size:
        return seen[:0]
    best = pilot.summits[0]
    distinct = {each.tobytes(): each for each in [np.intersect1d(best.columns, seen), *starts]}
    summits = (pilot.climb(Summit(each, best.noise), grow=False) for each in distinct.values())
    return max(summits, key=lambda summit: summit.log_posterior).columns


def disagreement(shared: Indices, sizes: Indices, size: int) -> Array:
    """1 - F1 between sets of these sizes and one of `size`, with which they share so many."""
    return np.divide(sizes + size - 2 * shared, np.maximum(sizes + size, 1))


def path_reach(pilot: Pilot) -> int:
    """The size that paths run to. They may need three passengers for each variable that counts."""
    prepared = pilot.noise.prepared
    # A concave penalty's path can pass through large models on the way to a small one.
    least = LEAST_REACH if pilot.penalty != "lasso" else 0
    wanted = max(usual_count(prepared.n), least, 4 * len(pilot.summits[0].columns))
    return min(wanted, size_limit(prepared))


def size_limit(prepared: Prepared) -> int:
    """Every column, if that leaves a tenth of the degrees of freedom; else half of the latter."""
    p = len(prepared.eligible)
    return p if p <= 0.9 * prepared.dof else max(prepared.dof // 2, 0)

"""The choice by an information criterion, and the defaults for its weight and its size bound.

RSS falls to zero as a model saturates, so BIC and even EBIC need a bound on size. And EBIC's full
weight, which keeps noise out, selects too few of many weak signals. Both defaults come from data.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrsel._choose.choice import Choice
from corrsel._model.criteria import MSE_FLOOR, first_minimum, information, log_chance, usual_count
from corrsel._prepare.prepared import Prepared, Response
from corrsel._propose.candidates import Candidates
from corrsel._propose.solver import Regression, deep_grid, make_penalty
from corrsel._support.types import Array, Indices

# Levels of evidence, as n log(ratio of errors). The first two are named as on BIC's usual scale
# (Kass and Raftery 1995). On pure noise the Lasso rarely beats the empty model by the third.
_POSITIVE = 2
_STRONG = 6
_OVERWHELMING = 30
_WEIGHTS = np.arange(10, -1, -1) / 10


def choose_by_information(
    propose: Callable[[int], Candidates],
    prepared: Prepared,
    response: Response,
    gamma: float | None,
    max_features: int | None,
    concave: bool,
) -> Choice:
    """`propose` gives the candidates up to a size. `gamma` is EBIC's weight, and 0 for BIC."""
    if max_features is not None:
        max_features = min(max_features, max(prepared.dof - 1, 0))
    if max_features is not None and gamma is not None:
        return _Judge(propose(max_features), prepared, response).choose(gamma, max_features)
    lasso_error, reach = _lasso_yardstick(prepared, response, concave)
    judge = _Judge(propose(reach if max_features is None else max_features), prepared, response)
    candidates = judge.candidates
    sizes, variances = candidates.sizes, _variances(candidates.mse, candidates.sizes, prepared)
    supported = _most_significant_size(candidates.mse, sizes, judge.total, prepared)
    bound = max(usual_count(prepared.n), supported) if max_features is None else max_features
    if gamma is not None:
        return judge.choose(gamma, bound)

    # It takes strong evidence to leave the first path, which is the least preconditioned. The
    # others can rest on random half-samples, and a near-tie would let the seed decide.
    charges = np.where(candidates.path_numbers > 0, _STRONG, 0.0)
    choice = judge.choose(1, supported, charges)
    needed = _POSITIVE if sizes[choice.index] else _OVERWHELMING
    if variances[choice.index] <= lasso_error * np.exp(needed / prepared.n):
        return choice
    # Signal is left. Relax until the model's error on these data is down to the Lasso's on new.
    bound = max(bound, sizes[variances <= lasso_error].min(initial=sizes.max()))
    for weight in _WEIGHTS:
        choice = judge.choose(weight, bound, charges)
        if variances[choice.index] <= lasso_error:
            break
    return choice


def choose_at_alpha(
    candidates: Candidates, prepared: Prepared, response: Response, gamma: float | None
) -> Choice:
    """With alpha given there is one candidate for each path, and its size is the user's choice."""
    judge = _Judge(candidates, prepared, response)
    return judge.choose(1 if gamma is None else gamma, candidates.sizes.max())


def supported_size(prepared: Prepared, response: Response, bound: int) -> int:
    """The size of the Lasso's model that is least likely to be noise."""
    regression = Regression.of(prepared, response)
    grid = deep_grid(prepared, min(bound, _largest_size(prepared)))
    path = regression.refitted("lasso", prepared.factors, grid)
    return _most_significant_size(path.mse, np.diff(path.starts), path.mse[0], prepared)


@dataclass(frozen=True)
class _Judge:
    candidates: Candidates
    prepared: Prepared  # with all the columns, whatever a method screened out
    response: Response

    @cached_property
    def total(self) -> float:
        return float(self.response.values @ self.response.values)

    def choose(self, gamma: float, bound: int, charges: Array | float = 0) -> Choice:
        prepared, mse, sizes = self.prepared, self.candidates.mse, self.candidates.sizes
        scores = information(mse, sizes, self.total, prepared.n, len(prepared.eligible), gamma)
        scores += charges
        index = first_minimum(np.where(sizes > bound, np.inf, scores), sizes)
        scores[(sizes > bound) & (scores <= scores[index])] = np.inf
        at_limit = self.candidates.cut_off and sizes[index] > 0.9 * _largest_size(prepared) > 5
        return Choice(self.candidates, scores, index, gamma=float(gamma), constrained=at_limit)


def _largest_size(prepared: Prepared) -> int:
    """Every column, if that leaves some degrees of freedom; else half of the latter."""
    p = len(prepared.eligible)
    return p if p <= 0.9 * prepared.dof else max(prepared.dof // 2, 0)


def _most_significant_size(mse: Array, sizes: Indices, total: float, prepared: Prepared) -> int:
    """Of the model least likely to be noise. Unlike EBIC, this holds up as k nears n."""
    least = np.full(sizes.max() + 1, total or 1.0)
    np.minimum.at(least, sizes, mse)
    shares = np.maximum(least / (total or 1), MSE_FLOOR)
    chances = log_chance(shares, np.arange(len(least)), prepared.dof, len(prepared.eligible))
    chances[0] = -2  # the empty model stands unless some chance is below about one in seven
    return int(chances.argmin())


def _variances(mse: Array, sizes: Indices, prepared: Prepared) -> Array:
    return mse / np.maximum(prepared.dof - sizes, 1)


def _lasso_yardstick(prepared: Prepared, response: Response, concave: bool) -> tuple[float, int]:
    """The Lasso's least error on new data, and the size that paths should run to.

    The error is that of generalised cross-validation, which needs no folds and so no seed.
    """
    regression, largest = Regression.of(prepared, response), _largest_size(prepared)
    bound = min(max(usual_count(prepared.n), 50), largest)
    while True:
        path = regression.solve(make_penalty("lasso"), prepared.factors, deep_grid(prepared, bound))
        sizes = np.diff(path.starts)
        errors = _variances(_variances(path.mse, sizes, prepared), sizes, prepared) * prepared.dof
        if not path.cut_off or bound == largest or sizes[errors.argmin()] < 2 / 3 * bound:
            break
        bound = min(2 * bound, largest)
    error = float(max(errors.min(), MSE_FLOOR * errors[0]))
    mse = regression.score(path, refit=True).mse
    needed = max(
        _most_significant_size(mse, sizes, mse[0], prepared),
        sizes[_variances(mse, sizes, prepared) <= error].min(initial=sizes.max()),
    )
    # Twice what the Lasso needs leaves room for a method that takes another route. A concave
    # penalty may need more, as its path can pass through large models on the way to a small one.
    least = bound if concave else usual_count(prepared.n)
    return error, min(max(least, 2 * int(needed)), largest)

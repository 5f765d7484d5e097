"""The choice by an information criterion, and the defaults for its weight and its size bound.

RSS falls to zero as a model saturates, so BIC and even EBIC need a bound on size. And EBIC's full
weight, which keeps noise out, selects too few of many weak signals. Both defaults come from data.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corrsel._prepare import Prepared, Response
from corrsel._solver import Regression, deep_grid, make_penalty
from corrsel._tuning.candidates import Candidates
from corrsel._tuning.choice import Choice
from corrsel._tuning.criteria import RSS_FLOOR, first_minimum, information, log_chance, usual_count
from corrsel._types import Array

# Two levels of evidence, as n log(ratio of errors). The first is strong on BIC's usual scale
# (Kass and Raftery 1995). On pure noise the Lasso rarely beats the empty model by the second.
_STRONG = 6
_OVERWHELMING = 30
_WEIGHTS = np.arange(10, -1, -1) / 10


def choose_by_information(
    propose: Callable[[int], Candidates],
    prepared: Prepared,
    response: Response,
    gamma: float | None,
    max_features: int | None,
) -> Choice:
    """`propose` gives the candidates up to a size. `gamma` is EBIC's weight, and 0 for BIC."""
    if max_features is not None:
        max_features = min(max_features, max(prepared.dof - 1, 0))
    if max_features is not None and gamma is not None:
        return _Judge(propose(max_features), prepared, response).choose(gamma, max_features)
    lasso_error, reach = _lasso_yardstick(prepared, response)
    judge = _Judge(propose(reach if max_features is None else max_features), prepared, response)
    supported = judge.most_significant_size()
    bound = max(usual_count(prepared.n), supported) if max_features is None else max_features
    if gamma is not None:
        return judge.choose(gamma, bound)

    # It takes strong evidence to leave the first path, which is the least preconditioned. The
    # others can rest on random half-samples, and a near-tie would let the seed decide.
    candidates = judge.candidates
    charges = np.where(candidates.path_numbers > 0, _STRONG, 0.0)
    choice = judge.choose(1, supported, charges)
    variances, sizes = judge.variances, candidates.sizes
    needed = _STRONG if sizes[choice.index] else _OVERWHELMING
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


@dataclass(frozen=True)
class _Judge:
    candidates: Candidates
    prepared: Prepared  # with all the columns, whatever a method screened out
    response: Response

    @cached_property
    def total(self) -> float:
        return float(self.response.values @ self.response.values)

    @cached_property
    def variances(self) -> Array:
        return self.candidates.rss / np.maximum(self.prepared.dof - self.candidates.sizes, 1)

    def choose(self, gamma: float, bound: int, charges: Array | float = 0) -> Choice:
        prepared, rss, sizes = self.prepared, self.candidates.rss, self.candidates.sizes
        scores = information(rss, sizes, self.total, prepared.n, len(prepared.candidates), gamma)
        scores = np.where(sizes > bound, np.inf, scores + charges)
        index = first_minimum(scores, sizes)
        at_limit = self.candidates.cut_off and sizes[index] > 0.9 * _largest_size(prepared) > 5
        return Choice(self.candidates, scores, index, gamma=float(gamma), constrained=at_limit)

    def most_significant_size(self) -> int:
        """Of the model least likely to be noise. Unlike EBIC, this holds up as k nears n."""
        sizes, p = self.candidates.sizes, len(self.prepared.candidates)
        shares = np.maximum(self.candidates.rss / (self.total or 1), RSS_FLOOR)
        chances = log_chance(shares, sizes, self.prepared.dof, p)
        # The empty model stands unless some chance is below about one in seven.
        return int(sizes[first_minimum(np.where(sizes > 0, chances, -2), sizes)])


def _largest_size(prepared: Prepared) -> int:
    """Every column, if that leaves some degrees of freedom; else half of the latter."""
    p = len(prepared.candidates)
    return p if p <= 0.9 * prepared.dof else max(prepared.dof // 2, 0)


def _lasso_yardstick(prepared: Prepared, response: Response) -> tuple[float, int]:
    """The Lasso's least error on new data, and how far paths must run to take in that model.

    The error is that of generalised cross-validation, which needs no folds and so no seed, on the
    scale of RSS/(dof - k).
    """
    regression, largest = Regression.of(prepared, response), _largest_size(prepared)
    reach = min(max(usual_count(prepared.n), 50), largest)
    while True:
        path = regression.solve(make_penalty("lasso"), prepared.factors, deep_grid(prepared, reach))
        sizes = np.diff(path.starts)
        errors = path.rss * max(prepared.dof, 1) / np.maximum(prepared.dof - sizes, 1) ** 2
        if not path.cut_off or reach == largest or sizes[errors.argmin()] < 2 / 3 * reach:
            return float(max(errors.min(), RSS_FLOOR * errors[0])), reach
        reach = min(2 * reach, largest)

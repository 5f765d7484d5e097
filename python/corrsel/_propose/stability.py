"""Stability selection on complementary pairs of half-samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.special import ndtri

from corrsel._prepare.columns import unit_columns
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response, family_on, varies
from corrsel._prepare.rows import half_samples
from corrsel._propose.error_bounds import ErrorBound, votes_needed
from corrsel._propose.solver import TOLERANCE, deep_grid, make_penalty
from corrsel._support.native import core
from corrsel._support.runtime import Progress, Runtime
from corrsel._support.types import Array, Indices

CUTOFF = 0.6
N_PAIRS = 50
# At a bound of 1, Gaussian noise gives a false name in about one fit of four. This halves that.
DEFAULT_PFER = 2 / 3
_SHARED_VARIANCE = 0.5  # of columns that stand in for each other
_MOST_LEADERS = 200  # no one reads further down a table


@dataclass(frozen=True)
class Votes:
    """The columns that each half-sample selected."""

    supports: list[Indices]
    n_features: int

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(np.concatenate(self.supports), minlength=self.n_features)

    @property
    def n_halves(self) -> int:
        return len(self.supports)

    @property
    def frequencies(self) -> Array:
        return self.counts / self.n_halves

    def stable(self, cutoff: float) -> Indices:
        return np.flatnonzero(self.counts >= votes_needed(cutoff, self.n_halves))

    def with_stand_ins(self, prepared: Prepared) -> tuple[Array, dict[int, Indices]]:
        """How often each column or a close one was selected, and those, the most selected first."""
        voted = np.argsort(-self.counts, kind="stable")[: np.count_nonzero(self.counts)]
        units, present = (
            unit_columns(prepared.design, voted),
            np.array([np.isin(voted, each) for each in self.supports]),
        )
        frequencies, stand_ins = self.frequencies, {}
        for i, row in enumerate(units[:, :_MOST_LEADERS].T @ units):
            close = row**2 >= _SHARED_VARIANCE
            frequencies[voted[i]] = present[:, close].any(axis=1).mean()
            stand_ins[int(voted[i])] = voted[close & (voted != voted[i])]
        return frequencies, stand_ins


def usual_q(n: int, bound: ErrorBound) -> int:
    """The q of one expected false selection, raised to 10 and capped by what a half can fit."""
    return max(1, min(max(bound.largest_q(CUTOFF, 1), 10), n // 4, bound.p // 2))


def default_setting(n: int, bound: ErrorBound) -> tuple[int, float]:
    """The usual q, or as near as can be, with the lowest cutoff that keeps the default bound."""
    q = usual_q(n, bound)
    for fewer in range(q, 0, -1):
        if cutoff := bound.smallest_cutoff(fewer, DEFAULT_PFER):
            return fewer, max(cutoff, CUTOFF)
    return 1, 1.0


def lasso_votes(
    prepared: Prepared, response: Response, q: int, n_pairs: int, rivals: int, runtime: Runtime
) -> Votes:
    """If there were more `rivals` than columns, a path also ends where q of those would enter."""
    level = -ndtri(q / rivals / 2) if rivals > prepared.X.shape[1] else 0
    with runtime.progress("Half-samples", 2 * n_pairs) as progress:
        return _lasso_poll(prepared, response, q, n_pairs, runtime, progress, level)(2 * n_pairs)


def stable_set(prepared: Prepared, response: Response, runtime: Runtime) -> Indices:
    """The selection at the usual cutoff. Voting ends once the other halves could not change it."""
    bound = ErrorBound(max(len(prepared.eligible), 1), N_PAIRS, "unimodal")
    q, left = usual_q(prepared.n, bound), 2 * N_PAIRS
    lacking = np.full(prepared.X.shape[1], votes_needed(CUTOFF, left))
    with runtime.progress("Half-samples", left) as progress:
        poll = _lasso_poll(prepared, response, q, N_PAIRS, runtime, progress)
        # A column is decided by as many votes as it lacks, or by enough halves that withhold them.
        while (fewest := int(np.minimum(lacking, left - lacking + 1).max())) > 0:
            votes = poll(max(fewest, 2 * runtime.threads))
            lacking -= votes.counts
            left -= votes.n_halves
        if progress:
            progress(left)
    return np.flatnonzero(lacking <= 0)


def _lasso_poll(
    prepared: Prepared,
    response: Response,
    q: int,
    n_pairs: int,
    runtime: Runtime,
    progress: Progress,
    level: float = 0,
) -> Callable[[int], Votes]:
    """A function that takes the votes of so many more halves.

    Each votes for its Lasso's support just before that would exceed q variables, or before
    a column with a z-score of `level` could enter.
    """
    X = np.ascontiguousarray(prepared.X)  # every half reads it row by row
    problem = make_penalty("lasso"), prepared.factors, deep_grid(prepared, q), TOLERANCE
    y = response.raw
    halves = half_samples(prepared, y, n_pairs, runtime)
    at_once = runtime.threads * (1 + 2**18 // prepared.n)  # all the halves would outweigh a tall X

    def poll(count: int) -> Votes:
        wanted, supports = islice(halves, count), []
        while batch := list(islice(wanted, at_once)):
            supports += [rows[:0] for rows in batch if not varies(y, rows)]
            batch = [rows for rows in batch if varies(y, rows)]
            recipes = [prepared.recipe(rows) for rows in batch]
            targets = y if isinstance(y, np.ndarray) else [family_on(each, y) for each in recipes]
            paths = core.solve_paths(X, targets, recipes, *problem, runtime.threads, progress)
            for rows, path in zip(batch, paths, strict=True):
                errors = np.sqrt(response.score_variances(path.deviances) / len(rows))
                end = max(int(np.sum(path.alphas >= level * errors)), 1)
                supports.append(path.indices[path.starts[end - 1] : path.starts[end]])
        return Votes(supports, X.shape[1])

    return poll

"""Stability selection on complementary pairs of half-samples."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from corrsel._prepare.prepared import Prepared, Response
from corrsel._prepare.rows import half_samples, halves_per_batch
from corrsel._propose.error_bounds import ErrorBound, votes_needed
from corrsel._propose.solver import TOLERANCE, deep_grid, make_penalty
from corrsel._support.native import core
from corrsel._support.runtime import Progress, Runtime
from corrsel._support.types import Array, Indices

CUTOFF = 0.6
N_PAIRS = 50


@dataclass(frozen=True)
class Votes:
    """How many of the half-samples selected each column."""

    counts: Indices
    n_halves: int

    @classmethod
    def count(cls, supports: list[Indices], n_features: int) -> "Votes":
        return cls(np.bincount(np.concatenate(supports), minlength=n_features), len(supports))

    @property
    def frequencies(self) -> Array:
        return self.counts / self.n_halves

    def stable(self, cutoff: float) -> Indices:
        return np.flatnonzero(self.counts >= votes_needed(cutoff, self.n_halves))


def default_q(prepared: Prepared, bound: ErrorBound, cutoff: float) -> int:
    """The q of one expected false selection, raised to 10 and capped by what a half can fit."""
    cap = min(prepared.n // 4, bound.p // 2)
    return max(1, min(max(bound.largest_q(cutoff, 1), 10), cap))


def lasso_votes(
    prepared: Prepared, response: Response, q: int, n_pairs: int, runtime: Runtime
) -> Votes:
    with runtime.progress("Half-samples", 2 * n_pairs) as progress:
        return _lasso_poll(prepared, response, q, n_pairs, runtime, progress)(2 * n_pairs)


def stable_set(prepared: Prepared, response: Response, runtime: Runtime) -> Indices:
    """The selection under every default. Voting ends once the other halves could not change it."""
    bound = ErrorBound(max(len(prepared.eligible), 1), N_PAIRS, "unimodal")
    q, left = default_q(prepared, bound, CUTOFF), 2 * N_PAIRS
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
) -> Callable[[int], Votes]:
    """A function that takes the votes of so many more halves.

    Each votes for its Lasso's support just before that would exceed q variables.
    """
    X = np.ascontiguousarray(prepared.X)  # every half reads it row by row
    problem = make_penalty("lasso"), prepared.factors, deep_grid(prepared, q), TOLERANCE
    halves = half_samples(prepared, n_pairs, runtime)
    at_once = runtime.threads * halves_per_batch(prepared)

    def poll(count: int) -> Votes:
        wanted, supports = islice(halves, count), []
        while batch := list(islice(wanted, at_once)):
            recipes = prepared.recipes(np.array(batch))
            paths = core.solve_paths(X, response.raw, recipes, *problem, runtime.threads, progress)
            supports += [path.indices[path.starts[-2] :] for path in paths]
        return Votes.count(supports, X.shape[1])

    return poll

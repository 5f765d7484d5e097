"""Stability selection on complementary pairs of half-samples."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from corrsel._methods.error_bounds import ErrorBound, votes_needed
from corrsel._native import core
from corrsel._prepare import Prepared, Response
from corrsel._runtime import Progress, Runtime
from corrsel._solver import TOLERANCE, deep_grid, make_penalty
from corrsel._types import Array, Indices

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


def half_samples(prepared: Prepared, n_pairs: int, runtime: Runtime) -> Indices:
    """One row of ascending indices for each half. Rows 2i and 2i + 1 have none in common."""
    half = prepared.n // 2
    orders = runtime.rng().permuted(np.tile(prepared.rows, (n_pairs, 1)), axis=1)
    return np.sort(orders[:, : 2 * half].reshape(2 * n_pairs, half), axis=1)


def lasso_votes(
    prepared: Prepared, response: Response, q: int, n_pairs: int, runtime: Runtime
) -> Votes:
    halves = half_samples(prepared, n_pairs, runtime)
    with runtime.progress("Half-samples", len(halves)) as progress:
        return _lasso_poll(prepared, response, q, runtime, progress)(halves)


def stable_set(prepared: Prepared, response: Response, runtime: Runtime) -> Indices:
    """The selection under every default. Voting ends once the other halves could not change it."""
    bound = ErrorBound(max(len(prepared.candidates), 1), N_PAIRS, "unimodal")
    q = default_q(prepared, bound, CUTOFF)
    halves = half_samples(prepared, N_PAIRS, runtime)
    lacking = np.full(prepared.X.shape[1], votes_needed(CUTOFF, len(halves)))
    with runtime.progress("Half-samples", len(halves)) as progress:
        poll = _lasso_poll(prepared, response, q, runtime, progress)
        # A column is decided by as many votes as it lacks, or by enough halves that withhold them.
        while (fewest := np.minimum(lacking, len(halves) - lacking + 1).max()) > 0:
            batch, halves = np.split(halves, [max(fewest, 4 * runtime.threads)])
            lacking -= poll(batch).counts
        if progress:
            progress(len(halves))
    return np.flatnonzero(lacking <= 0)


def _lasso_poll(
    prepared: Prepared, response: Response, q: int, runtime: Runtime, progress: Progress
) -> Callable[[Indices], Votes]:
    """Each half votes for its Lasso's support just before that would exceed q variables."""
    X = np.ascontiguousarray(prepared.X)  # every half reads it row by row
    problem = make_penalty("lasso"), prepared.factors, deep_grid(prepared, q), TOLERANCE

    def poll(halves: Indices) -> Votes:
        recipes = prepared.recipes(halves)
        paths = core.solve_paths(X, response.raw, recipes, *problem, runtime.threads, progress)
        return Votes.count([path.indices[path.starts[-2] :] for path in paths], X.shape[1])

    return poll

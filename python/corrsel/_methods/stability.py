"""Stability selection on complementary pairs of half-samples."""

from dataclasses import dataclass

import numpy as np

from corrsel._methods.error_bounds import ErrorBound, votes_needed
from corrsel._native import core
from corrsel._prepare import Prepared, Response
from corrsel._runtime import Runtime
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
    """Each half votes for its Lasso's support just before that would exceed q variables."""
    recipes = prepared.recipes(half_samples(prepared, n_pairs, runtime))
    X = np.ascontiguousarray(prepared.X)  # every half reads it row by row
    problem = make_penalty("lasso"), prepared.factors, deep_grid(prepared, q), TOLERANCE
    with runtime.progress("Half-samples", len(recipes)) as progress:
        paths = core.solve_paths(X, response.raw, recipes, *problem, runtime.threads, progress)
    return Votes.count([path.indices[path.starts[-2] :] for path in paths], X.shape[1])


def stable_set(prepared: Prepared, response: Response, runtime: Runtime) -> Indices:
    """The selection under every default."""
    bound = ErrorBound(max(len(prepared.candidates), 1), N_PAIRS, "unimodal")
    q = default_q(prepared, bound, CUTOFF)
    return lasso_votes(prepared, response, q, N_PAIRS, runtime).stable(CUTOFF)

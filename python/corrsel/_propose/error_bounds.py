"""Bounds on the expected number of false selections in stability selection.

Meinshausen and Bühlmann (2010) with no assumption; Shah and Samworth (2013) for the other two.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from corrsel._support.types import Array

ASSUMPTIONS = ("none", "unimodal", "r-concave")


def votes_needed(cutoff: float, n_halves: int) -> int:
    """The fewest half-samples that reach the cutoff. The slack absorbs 0.55 * 100 > 55."""
    return math.ceil(cutoff * n_halves - 1e-9)


@dataclass(frozen=True)
class ErrorBound:
    p: int
    n_pairs: int
    assumption: str

    def assumption_at(self, q: int, cutoff: float) -> str:
        """The assumption that can be used: the unimodal bound holds only above some cutoff."""
        share = (q / self.p) ** 2
        half_step = 1 / (2 * self.n_pairs)
        holds = cutoff >= 0.5 + min(share, half_step + 0.75 * share) and 2 * cutoff - 1 > half_step
        return "none" if self.assumption == "unimodal" and not holds else self.assumption

    def pfer(self, q: int, cutoff: float) -> float:
        p, pairs, half_step = self.p, self.n_pairs, 1 / (2 * self.n_pairs)
        assumption = self.assumption_at(q, cutoff)
        if assumption == "none":
            return q**2 / (p * (2 * cutoff - 1))
        if assumption == "unimodal":
            if cutoff <= 0.75:
                return q**2 / (2 * p * (2 * cutoff - 1 - half_step))
            return 4 * q**2 * (1 - cutoff + half_step) / (p * (1 + 1 / pairs))
        votes, share = votes_needed(cutoff, 2 * pairs), q / p
        both_halves = _r_concave_tail(share**2, votes - pairs, pairs, -1 / 2)
        return p * min(both_halves, _r_concave_tail(share, votes, 2 * pairs, -1 / 4))

    def largest_q(self, cutoff: float, pfer: float) -> int:
        """The largest q within the bound; 0 if there is none."""
        counts = range(1, self.p + 1)
        return bisect_left(counts, True, key=lambda q: self.pfer(q, cutoff) > pfer * (1 + 1e-12))

    def smallest_cutoff(self, q: int, pfer: float) -> float | None:
        """The smallest attainable frequency within the bound."""
        cutoffs = np.arange(self.n_pairs + 1, 2 * self.n_pairs + 1) / (2 * self.n_pairs)
        first = bisect_left(cutoffs, True, key=lambda c: self.pfer(q, c) <= pfer * (1 + 1e-12))
        return float(cutoffs[first]) if first < len(cutoffs) else None


def _r_concave_tail(share: float, threshold: int, top: int, r: float) -> float:
    """The largest P(X >= threshold) of an r-concave law on 0..top with mean share * top.

    The extreme law has weights (a + i)^(1/r) on 0..k, and what is left of the mass on k + 1.
    """
    mean = share * top
    first = math.ceil(2 * mean) + 1
    if threshold < first or first >= top:
        return 1.0
    values = np.arange(top + 1)
    # Beyond 200 support sizes the tail varies smoothly enough to take them at intervals.
    ends = np.unique(np.linspace(first, top - 1, 200).round())[:, None]

    def weights(log_a: Array) -> Array:
        return np.power(1 + values * np.exp(-log_a), 1 / r)

    def log_a_with_mean(last: Array) -> Array:
        low, high = np.full(last.shape, -40.0), np.full(last.shape, 40.0)
        for _ in range(45):
            middle = (low + high) / 2
            excess = (weights(middle) * (values - mean) * (values <= last)).sum(1, keepdims=True)
            low, high = np.where(excess < 0, middle, low), np.where(excess < 0, high, middle)
        return low

    low, high = log_a_with_mean(ends + 1), log_a_with_mean(ends)
    tail = 0.0
    for fraction in np.linspace(0, 1, 17):
        w = weights(low + fraction * (high - low))
        total = (w * np.maximum(ends + 1 - values, 0)).sum(axis=1)
        below = w[:, :threshold].sum(axis=1)
        tail = max(tail, (1 - (ends[:, 0] + 1 - mean) * below / total).max())
    return float(tail)

"""Selections of single variables from the posterior."""

import numpy as np

from corrsel._propose.sampler import Posterior
from corrsel._support.types import Array, Indices, Mask

# A column that is less probable than this is never worth selecting.
_NEGLIGIBLE = 0.01


def by_expected_f1(posterior: Posterior) -> Indices:
    """The top-ranked set with the highest expected F1. Empty if that is more likely than not.

    F1 is no guide to whether anything is there, as it rates a miss as badly as a false name.
    """
    ranked, present = _contenders(posterior)
    sizes = np.diff(posterior.slopes.indptr)
    scores = 2 * present.cumsum(axis=1) / (sizes[:, None] + np.arange(1, len(ranked) + 1))
    # Labels and times say too little to rule effects out, so there the empty set competes by F1.
    bar = (
        0.5
        if isinstance(posterior.model.y, np.ndarray)
        else min(scores.mean(axis=0).max(initial=0), 0.5)
    )
    is_empty = np.mean(sizes == 0) >= bar or not ranked.size
    return np.sort(ranked[: 0 if is_empty else 1 + scores.mean(axis=0).argmax()])


def by_fdr(probabilities: Array, fdr: float) -> Indices:
    """The largest top-ranked set whose expected share of false members is within `fdr`."""
    ranked = _ranked(probabilities)
    rates = np.cumsum(1 - probabilities[ranked]) / np.arange(1, len(ranked) + 1)
    return np.sort(ranked[rates <= fdr])


def _ranked(probabilities: Array) -> Indices:
    probable = np.flatnonzero(probabilities >= _NEGLIGIBLE)
    return probable[np.argsort(-probabilities[probable], kind="stable")]


def _contenders(posterior: Posterior) -> tuple[Indices, Mask]:
    """The columns that are not negligible, in rank order, and their presence in each sample."""
    ranked = _ranked(posterior.probabilities)
    return ranked, posterior.slopes[:, ranked].astype(bool).toarray(order="F")

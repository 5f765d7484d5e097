"""Stability selection."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from corrsel._choose.information import supported_size
from corrsel._estimators.base import (
    COVARIATES_DOC,
    RUNTIME_DOC,
    Selector,
    ThreadedSelector,
    documented,
)
from corrsel._estimators.subsampled import select_on
from corrsel._input.columns import Columns
from corrsel._input.data import Data
from corrsel._input.limits import MAX_PAIRS
from corrsel._input.parameters import check_integer, check_number, check_option, refuse
from corrsel._prepare.prepared import Prepared, Response
from corrsel._prepare.rows import half_samples
from corrsel._propose.error_bounds import ASSUMPTIONS, ErrorBound
from corrsel._propose.stability import (
    CUTOFF,
    N_PAIRS,
    Votes,
    default_q,
    lasso_votes,
)
from corrsel._report.result import Selection
from corrsel._support.types import Indices


@documented(covariates=COVARIATES_DOC, runtime=RUNTIME_DOC)
@dataclass(eq=False, repr=False, kw_only=True)
class StabilitySelection(ThreadedSelector):
    """Stability selection (Meinshausen and Bühlmann; Shah and Samworth).

    Selects the variables that are chosen on most half-samples, and bounds the expected number of
    false ones. Any two of ``q``, ``cutoff`` and ``pfer`` give the third. The bound presumes that
    irrelevant variables are all equally likely to be chosen, so it does not cover close
    correlates of a relevant one.

    Parameters
    ----------
    estimator : corrsel or scikit-learn selector, optional
        What selects on each half. By default the Lasso path, up to ``q`` variables. Another
        library's estimator needs ``get_support`` or a sparse ``coef_``, and receives standardised
        columns with the covariates projected out.
    cutoff : float in (0.5, 1], optional
        The frequency from which a variable is selected; 0.6 unless ``q`` and ``pfer`` set it.
    q : int, optional
        The most variables that one half may select. The default for the Lasso is the q of
        ``pfer=1``, raised to 10 and capped at n/4 and p/2. An ``estimator`` has no limit unless
        ``q`` or ``pfer`` is given.
    pfer : float, optional
        The wanted bound on the expected number of false selections.
    assumption : {{"unimodal", "r-concave", "none"}}
        What the bound assumes of the distribution of frequencies.
    n_pairs : int
        The number of complementary pairs of half-samples.
    {covariates}
    {runtime}

    Attributes
    ----------
    frequencies_ : ndarray of shape (n_features,)
        The share of halves that selected each variable; 1 for covariates.
    cutoff_ : float
    q_ : int or None
    pfer_ : float or None
        The bound at ``q_`` and ``cutoff_``. Without a limit on each half there is none.
    assumption_ : str or None
        The one that the bound uses: ``"none"`` where the cutoff is too low for ``"unimodal"``.
    """

    estimator: Any = field(default=None, kw_only=False)
    cutoff: float | None = None
    q: int | None = None
    pfer: float | None = None
    assumption: str = "unimodal"
    n_pairs: int = N_PAIRS

    def _check_parameters(self) -> None:
        check_option("assumption", self.assumption, ASSUMPTIONS)
        check_integer("n_pairs", self.n_pairs, 1, MAX_PAIRS)
        if self.cutoff is not None:
            check_number("cutoff", self.cutoff, "(0.5, 1]")
        if self.q is not None:
            check_integer("q", self.q, 1)
        if self.pfer is not None:
            check_number("pfer", self.pfer, "(0, inf)")
        if None not in (self.cutoff, self.q, self.pfer):
            raise ValueError("Give at most two of q, cutoff and pfer: they determine the third.")
        if isinstance(self.estimator, Selector):
            self.estimator._check_parameters()
        elif self.estimator is not None and not hasattr(self.estimator, "fit"):
            refuse("estimator", self.estimator, "None or an estimator")

    def _prepare(self, data: Data) -> Prepared:
        if not isinstance(self.estimator, Selector):
            if self.estimator is not None and np.ptp(data.weights[data.weights > 0]) > 0:
                raise ValueError("sample_weight needs the default estimator or one of corrsel's.")
            return super()._prepare(data)
        keys = self.covariates, self.estimator.covariates
        covariates = np.concatenate([data.columns.find("covariates", each) for each in keys])
        return replace(self.estimator, covariates=covariates)._prepare(data)

    def _select(self, columns: Columns, prepared: Prepared, response: Response) -> Selection:
        if prepared.n < 4:
            raise ValueError(
                f"Stability selection needs at least 4 samples, 2 in each half; got {prepared.n}."
            )
        bound = ErrorBound(max(len(prepared.eligible), 1), self.n_pairs, self.assumption)
        self.q_, self.cutoff_ = self._settle(prepared, bound)
        self.pfer_ = self.assumption_ = None
        if self.q_ is not None:
            self.pfer_ = bound.pfer(self.q_, self.cutoff_)
            self.assumption_ = bound.assumption_at(self.q_, self.cutoff_)
        freedom = prepared.dof - (prepared.n + 1) // 2
        if prepared.covariates.size and freedom < (self.q_ or 1):
            warnings.warn(
                f"The covariates leave a half only {max(freedom, 0)} degrees of freedom, so "
                "relevant variables may be missing. Use fewer, or a method that fits all the rows.",
                stacklevel=2,
            )
        if self.estimator is None and self.q is None and self.pfer is None:
            _warn_if_q_is_too_small(prepared, response, self.q_ or 1)
        votes = self._vote(columns, prepared, response)
        self.frequencies_ = frequencies = votes.frequencies
        frequencies[prepared.covariates] = 1
        return Selection(votes.stable(self.cutoff_), None, {"frequency": frequencies}, frequencies)

    def _settle(self, prepared: Prepared, bound: ErrorBound) -> tuple[int | None, float]:
        """Work out q and the cutoff from what was given."""
        q, cutoff = self.q, self.cutoff or CUTOFF
        if q is not None:
            check_integer("q", q, 1, bound.p)
        if self.pfer is None:
            automatic = q is None and self.estimator is None
            return default_q(prepared, bound, cutoff) if automatic else q, cutoff
        if q is not None:
            if found := bound.smallest_cutoff(q, self.pfer):
                return q, found
            least, setting = bound.pfer(q, 1), f"q={q}"
        else:
            if q := bound.largest_q(cutoff, self.pfer):
                return q, cutoff
            least, setting = bound.pfer(1, cutoff), f"cutoff={cutoff}"
        refuse("pfer", self.pfer, f"at least {least:.3g} with {setting} and {bound.p} variables")

    def _vote(self, columns: Columns, prepared: Prepared, response: Response) -> Votes:
        runtime = self._runtime()
        if self.estimator is None:
            return lasso_votes(prepared, response, self.q_ or 1, self.n_pairs, runtime)
        # Copies are merged once, on all the rows, so that every half votes for the same one.
        merged = replace(prepared, given_factors=prepared.factors)
        halves = list(half_samples(prepared, self.n_pairs, runtime))
        seeds = runtime.rng().integers(2**31, size=len(halves)).tolist()

        def select(i: int) -> Indices:
            half = merged.subset(halves[i])
            return select_on(self.estimator, columns, half, response.raw, self.q_, seeds[i])

        return Votes.count(runtime.map("Half-samples", select, len(halves)), columns.count)


def _warn_if_q_is_too_small(prepared: Prepared, response: Response, q: int) -> None:
    """q must not depend on y, or the bound would fail, so it can only be reported."""
    if supported_size(prepared, response, 3 * q) > q:
        warnings.warn(
            f"The data support a model of more than q={q} variables, the most that a half may "
            "select, so relevant ones may be missing. Give a larger q.",
            stacklevel=2,
        )

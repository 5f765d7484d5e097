"""Stability selection."""

import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from corrsel._estimators.base import (
    COMMON_DOC,
    RUNTIME_DOC,
    SCREENED_DOC,
    Selector,
    WeighingSelector,
    documented,
)
from corrsel._estimators.subsampled import select_on_halves, takes_classes
from corrsel._input.columns import Columns
from corrsel._input.data import Data
from corrsel._input.limits import MAX_PAIRS
from corrsel._input.outcomes import Classes, Outcome, tell_family
from corrsel._input.parameters import check_integer, check_number, check_option, refuse
from corrsel._model.adjustment import Adjustment
from corrsel._model.noise import NoiseModel
from corrsel._model.screened import ScreenedColumnsWarning
from corrsel._prepare.partners import without_near_copies
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.rows import count_units, half_samples, split_units
from corrsel._propose.error_bounds import ASSUMPTIONS, ErrorBound
from corrsel._propose.pilot import Pilot
from corrsel._propose.stability import (
    CUTOFF,
    N_PAIRS,
    Votes,
    default_setting,
    lasso_votes,
)
from corrsel._report.result import N_STAND_INS, Selection
from corrsel._support.types import ColumnKeys, Table


@documented(common=COMMON_DOC, screened=SCREENED_DOC, runtime=RUNTIME_DOC)
@dataclass(eq=False, repr=False, kw_only=True)
class StabilitySelection(WeighingSelector):
    """Stability selection (Meinshausen and Bühlmann; Shah and Samworth).

    Selects the variables that are chosen on most half-samples, and bounds the expected number of
    false ones. Any two of ``q``, ``cutoff`` and ``pfer`` give the third. The bound presumes that
    irrelevant variables are all equally likely to be chosen, so it does not cover close
    correlates of a relevant one.

    y may be numbers, classes or survival times, and halves keep cases or events in proportion. More
    than two classes are each fitted against the rest, in ``estimators_``, each with its own bound.

    Of columns that differ only by rounding, one takes part. Looser stand-ins can split the vote:
    the summary's ``with_stand_ins`` is the frequency of a variable or any that shares half its
    variance, and ``split_with`` names those where that reaches the cutoff and its own does not.

    Parameters
    ----------
    estimator : corrsel or scikit-learn selector, optional
        What selects on each half. By default the Lasso path, up to ``q`` variables. Another
        library's estimator needs ``get_support`` or a sparse ``coef_``, and receives standardised
        columns with the covariates projected out. Class labels stay classes, with text as 0, 1, ...
        in sorted order. A pipeline may scale, reorder and drop columns, but not make new ones. Such
        estimators run on ``n_jobs`` joblib workers.
    cutoff : float in (0.5, 1], optional
        The frequency from which a variable is selected; by default the lowest from 0.6 that keeps
        the bound within 2/3. With ``q``, ``pfer`` or an ``estimator`` alone it is 0.6.
    q : int, optional
        The most variables that one half may select. The default for the Lasso is the q of
        ``pfer=1``, raised to 10 unless ``cutoff`` is given, and capped at n/4 and p/2. An
        ``estimator`` has no limit unless ``q`` or ``pfer`` is given.
    pfer : float, optional
        The wanted bound on the expected number of false selections.
    assumption : {{"unimodal", "r-concave", "none"}}
        What the bound assumes of the distribution of frequencies.
    n_pairs : int
        The number of complementary pairs of half-samples.
    {common}
    {screened}
    {runtime}

    Attributes
    ----------
    noise_ : Noise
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
        super()._check_parameters()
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
        if self.screened_from is not None and self.estimator is not None:
            raise ValueError(
                "screened_from needs the default estimator. Around another, give it all the "
                "columns and put the filter in a pipeline with it, so each half filters afresh."
            )
        if isinstance(self.estimator, Selector):
            self.estimator._check_parameters()
        elif self.estimator is not None and not hasattr(self.estimator, "fit"):
            refuse("estimator", self.estimator, "None or an estimator")

    @property
    def _is_foreign(self) -> bool:
        return self.estimator is not None and not isinstance(self.estimator, Selector)

    def _covariate_keys(self) -> list[ColumnKeys]:
        inner = self.estimator._covariate_keys() if isinstance(self.estimator, Selector) else []
        return [self.covariates, *inner]

    def _family(self, y: Table) -> str:
        if isinstance(self.estimator, Selector):
            return self.estimator._family(y)
        return tell_family(y)

    def _read_y(self, y: Table, X: Table, data: Data, strata: Table = None) -> Outcome:
        if isinstance(self.estimator, Selector):
            return self.estimator._read_y(y, X, data)
        outcome = super()._read_y(y, X, data)
        if not (self._is_foreign and isinstance(outcome, Classes)):
            return outcome
        is_numeric = outcome.labels.dtype.kind in "biuf"
        values = (outcome.labels[outcome.codes] if is_numeric else outcome.codes).astype(float)
        if not (is_numeric or takes_classes(self.estimator, values)):
            raise ValueError("y holds text or categories, so estimator must take classes.")
        return values

    def _as_classes(self, prepared: Prepared, y: Outcome) -> Classes | None:
        is_ours = isinstance(self.estimator, Selector) and self.noise == "auto"
        return self.estimator._as_classes(prepared, y) if is_ours else None

    def _prepare(self, data: Data) -> Prepared:
        if not isinstance(self.estimator, Selector):
            if self._is_foreign and np.ptp(data.weights[data.weights > 0]) > 0:
                raise ValueError("sample_weight needs the default estimator or one of corrsel's.")
            return super()._prepare(data)
        found = [data.columns.find("covariates", keys) for keys in self._covariate_keys()]
        covariates = data.columns.among_given(np.unique(np.concatenate(found)))
        return replace(self.estimator, covariates=covariates)._prepare(data)

    def _learns_noise(self, y: Outcome) -> bool:
        has_classes = self._is_foreign and takes_classes(self.estimator, y)
        return super()._learns_noise(y) and not has_classes

    def _select(self, columns: Columns, model: NoiseModel) -> Selection:
        if (count := count_units(model.given)) < 4:
            unit = "samples" if count == model.given.n else "groups"
            raise ValueError(
                f"Stability selection needs at least 4 {unit}, 2 in each half; got {count}."
            )
        pilot = Pilot(model)
        noise = pilot.noise
        prepared = without_near_copies(noise.prepared, np.abs(noise.response.correlations))
        rivals = model.rivals if model.is_screened else len(prepared.eligible)
        bound = ErrorBound(max(rivals, 1), self.n_pairs, self.assumption)
        self.q_, self.cutoff_ = self._settle(model.given.n, bound)
        self.pfer_ = self.assumption_ = None
        if self.q_ is not None:
            self.pfer_ = bound.pfer(self.q_, self.cutoff_)
            self.assumption_ = bound.assumption_at(self.q_, self.cutoff_)
        self._warn(pilot)
        votes = self._vote(columns, prepared, noise, rivals)
        self.frequencies_ = frequencies = votes.frequencies
        frequencies[model.given.covariates] = 1
        evidence = {"frequency": frequencies} | self._split_votes(columns, model.given, votes)
        return Selection(votes.stable(self.cutoff_), noise, evidence, frequencies)

    def _split_votes(self, columns: Columns, prepared: Prepared, votes: Votes) -> dict[str, Any]:
        together, stand_ins = votes.with_stand_ins(prepared)
        names = np.full(columns.count, "", dtype=object)
        for j, others in stand_ins.items():
            if self.frequencies_[j] < self.cutoff_ <= together[j]:
                names[j] = ", ".join(map(str, columns.names(others[:N_STAND_INS])))
        return {"with_stand_ins": np.maximum(together, self.frequencies_), "split_with": names}

    def _warn(self, pilot: Pilot) -> None:
        given = pilot.model.given
        freedom = given.dof - (given.n + 1) // 2
        if given.covariates.size and freedom < (self.q_ or 1):
            warnings.warn(
                f"The covariates leave a half only {max(freedom, 0)} degrees of freedom, so "
                "relevant variables may be missing. Use fewer, or a method that fits all the rows.",
                stacklevel=2,
            )
        # q must not depend on y, or the bound would fail, so it can only be reported.
        is_default = self.estimator is self.q is self.pfer is None
        if is_default and len(pilot.summits[0].columns) > (self.q_ or 1):
            warnings.warn(
                f"The data support a model of more than q={self.q_} variables, the most that a "
                "half may select, so relevant ones may be missing. Give a larger q.",
                stacklevel=2,
            )

    def _settle(self, n: int, bound: ErrorBound) -> tuple[int | None, float]:
        """Work out q and the cutoff from what was given."""
        q, cutoff = self.q, self.cutoff or CUTOFF
        if q is not None:
            check_integer("q", q, 1, bound.p)
        if self.pfer is None:
            if q is not None or self.estimator is not None:
                return q, cutoff
            if self.cutoff is None:
                return default_setting(n, bound)
            return max(min(bound.largest_q(cutoff, 1), n // 4, bound.p // 2), 1), cutoff
        if q is not None:
            if found := bound.smallest_cutoff(q, self.pfer):
                return q, found
            least, setting = bound.pfer(q, 1), f"q={q}"
        else:
            if q := bound.largest_q(cutoff, self.pfer):
                return q, cutoff
            least, setting = bound.pfer(1, cutoff), f"cutoff={cutoff}"
        refuse("pfer", self.pfer, f"at least {least:.3g} with {setting} and {bound.p} variables")

    def _vote(self, columns: Columns, prepared: Prepared, noise: Adjustment, rivals: int) -> Votes:
        runtime, response, estimator = self._runtime(), noise.response, self.estimator
        if estimator is None:
            return lasso_votes(prepared, response, self.q_ or 1, self.n_pairs, rivals, runtime)
        if isinstance(estimator, Selector):  # the noise is settled on all the rows
            estimator = replace(estimator, noise="gaussian")
        # So are copies, so that every half votes for the same one.
        merged = replace(
            prepared, given_factors=prepared.factors, groups=None, units=split_units(prepared)
        )
        halves = list(half_samples(prepared, noise.model.y, self.n_pairs, runtime))
        # A filter that each half applies afresh does no harm.
        with warnings.catch_warnings(action="ignore", category=ScreenedColumnsWarning):
            supports = select_on_halves(
                estimator, columns, merged, halves, response.raw, self.q_, runtime
            )
        return Votes(supports, columns.count)

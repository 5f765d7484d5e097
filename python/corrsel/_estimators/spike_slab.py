"""Bayesian selection that averages over supports."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, cast

import numpy as np

from corrsel._choose.decisions import by_expected_f1, by_fdr
from corrsel._estimators.base import (
    COMMON_DOC,
    RUNTIME_DOC,
    SCREENED_DOC,
    WeighingSelector,
    documented,
)
from corrsel._estimators.predictors import (
    CLASSIFIER_DOC,
    SURVIVAL_DOC,
    Classifier,
    CoxModel,
    Regressor,
)
from corrsel._input.columns import Columns
from corrsel._input.outcomes import Classes
from corrsel._input.parameters import check_integer, check_number
from corrsel._model.noise import NoiseModel
from corrsel._propose.sampler import Posterior, sample
from corrsel._report.intervals import Intervals
from corrsel._report.result import Result, Selection
from corrsel._report.signals import Group, Signals, signal_table
from corrsel._support.types import Array, Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class _Sampled(Selection):
    posterior: Posterior  # it holds X, which a fitted model must not


@dataclass(eq=False, repr=False, kw_only=True)
class SpikeSlab(WeighingSelector):
    fdr: float | None = None
    tol: float = 0.01
    max_sweeps: int | None = None

    _method: ClassVar[str] = "SpikeSlab"

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if self.fdr is not None:
            check_number("fdr", self.fdr, "(0, 1)")
        check_number("tol", self.tol, "[0, 1]")
        if self.max_sweeps is not None:
            check_integer("max_sweeps", self.max_sweeps, 1, 10**6)

    def signals(self, coverage: float = 0.95, fdr: float | None = None) -> "pd.DataFrame":
        """Return the signals, each a set of variables that holds one that matters.

        This is the list to publish. A set may be a single variable.

        Parameters
        ----------
        coverage : float in [0.5, 0.999]
            Each signal is the smallest set with this probability.
        fdr : float in (0, 1), optional
            In place of that, the sharpest disjoint sets of which at most this share is expected to
            hold no variable that matters.

        Returns
        -------
        pandas.DataFrame
            One row a signal. ``variables`` lists its ``size`` members, the most probable first,
            which is the ``lead``. ``purity`` is their least absolute correlation, at least 0.5.
            ``effect`` is the average change in y for a unit of the lead, given that the signal is
            in the model, and ``lower`` and ``upper`` bound its 95% interval. Under classes it is a
            log odds ratio, and under survival times a log hazard ratio. More than two classes each
            have their rows, marked in a first column ``class``.
        """
        return self._by_class(lambda model: signal_table(model.signal_groups(coverage, fdr)))

    def signal_groups(self, coverage: float = 0.95, fdr: float | None = None) -> list[Group]:
        """Return the rows of :meth:`signals` as objects, which also have the ``indices``."""
        check_number("coverage", coverage, "[0.5, 0.999]")
        if fdr is not None:
            check_number("fdr", fdr, "(0, 1)")
        return [group for part in self._parts for group in part._signals.groups(coverage, fdr)]

    def _select(self, columns: Columns, model: NoiseModel) -> Selection:
        posterior = sample(model, self.tol, self.max_sweeps, self._runtime())
        originals = model.given.originals
        copies = np.bincount(originals)[originals]
        probabilities = posterior.probabilities[originals] / copies
        selected = by_fdr(probabilities, self.fdr) if self.fdr else by_expected_f1(posterior)
        selected = np.unique(originals[selected])
        probabilities[model.given.covariates] = 1
        self.inclusion_probabilities_ = probabilities
        self.standard_errors_ = posterior.standard_errors[originals] / copies
        self.expected_false_ = float((1 - probabilities[selected]).sum())
        self.coef_draws_ = posterior.slopes
        self.n_sweeps_ = posterior.sweeps
        self._signals = Signals.gather(columns, posterior)
        self.groups_ = self._signals.groups(0.95, self.fdr)

        membership = np.full(columns.count, np.nan)
        for position, group in enumerate(self.groups_):
            membership[group.indices] = position
        (effects, lower, upper), (slopes, background) = (
            self._signals.single_effects(),
            posterior.mean_slopes(),
        )
        if isinstance(model.reported, Classes):
            # MacKay's (1992) factor, which stands for averaging the probabilities over the draws.
            factor = 1 / np.sqrt(1 + np.pi * posterior.predictor_variance() / 8)
            slopes, background = factor * slopes, factor * background
        evidence = {"lower": lower, "upper": upper, "averaged_coef": slopes + background}
        evidence |= {
            "probability": probabilities,
            "mc_error": self.standard_errors_,
            "group": membership,
        }
        priority = posterior.probabilities
        found = selected, posterior.noise, evidence, priority, slopes, background, effects
        return _Sampled(*found, posterior=posterior)

    def _report(self, result: Result, selection: Selection) -> None:
        super()._report(result, selection)
        result.evidence["averaged_coef"] = result.fit.coef


@documented(common=COMMON_DOC, screened=SCREENED_DOC, runtime=RUNTIME_DOC)
class SpikeSlabRegression(Regressor, SpikeSlab):
    """Spike-and-slab regression: a probability for every variable, with nothing to tune.

    Averages over all supports, and over the noise, by Markov chain Monte Carlo. The data decide how
    many effects there are and how large, and how far SPAC's presumption holds. Read the result
    with :meth:`signals`.

    In the summary, ``coef`` is a variable's effect given that it is in the model, and ``lower`` and
    ``upper`` bound its 95% interval. ``averaged_coef`` also counts the models without it, as zeros:
    it serves prediction, and is no estimate of an effect.

    Parameters
    ----------
    fdr : float in (0, 1), optional
        Select the most variables whose expected false discovery rate is within this. By default
        the selection is the top-ranked set with the highest expected F1, or nothing if the empty
        model is more probable than not. Close stand-ins share their probability, so neither
        lists signals.
    tol : float
        The chains stop once no inclusion probability has a larger standard error.
    max_sweeps : int, optional
        The most sweeps of each of the four chains, rounded up to a multiple of 20. The default
        falls to 400 as p grows, and is extended for chains that are far apart. A
        ``ConvergenceWarning`` says when they still disagree at the end.
    {common}
    {screened}
    {runtime}

    Attributes
    ----------
    inclusion_probabilities_ : ndarray of shape (n_features,)
        1 for covariates. Exact copies share theirs equally.
    standard_errors_ : ndarray of shape (n_features,)
        The Monte Carlo errors of those probabilities, from the spread between the chains.
    expected_false_ : float
        The expected number of selected variables that do not belong.
    groups_ : list of Group
        The rows of ``signals(fdr=self.fdr)``, with their ``indices``. The summary's ``group`` is a
        position in this list.
    noise_ : Noise
        Each part as most draws have it. The probabilities average over all of them.
    spac_probability_ : float
        That the less predictable variables are favoured, as SPAC presumes; 0.25 before the data.
    coef_ : ndarray of shape (n_features,)
        Averaged over supports, so unselected variables have small coefficients too. They include
        those of any background.
    intercept_ : float
    level_effects_ : dict of pandas.Series
        For each categorical covariate, the effect of each level against the first. ``coef_`` has
        that of the second if there are two, and otherwise 0.
    coef_draws_ : scipy.sparse.csr_array of shape (n_draws, n_features)
        Posterior draws of the effects, chain after chain, without covariates and background. The
        first of exact copies stands for all.
    sigma_draws_ : ndarray of shape (n_draws,)
        Those of the standard deviation of a row's own noise.
    n_sweeps_ : int
        The sweeps that each chain ran.
    """

    def predict_interval(self, X: Table, coverage: float = 0.95) -> Array:
        """Return the lower and upper bounds, one pair a row, that hold a new y with this chance."""
        check_number("coverage", coverage, "(0, 1)")
        values = self._read_new(X)
        return self._intervals.predict(values, coverage)

    def _report(self, result: Result, selection: Selection) -> None:
        super()._report(result, selection)
        posterior = cast(_Sampled, selection).posterior
        self.spac_probability_ = float(np.mean(posterior.profiles > 0))
        self.sigma_draws_, self._intervals = posterior.sigmas, Intervals.gather(posterior, result)


@documented(outcome=CLASSIFIER_DOC)
class SpikeSlabClassifier(Classifier, SpikeSlab):
    """Spike-and-slab selection for classes, by logistic regression.

    {outcome}

    Each model's evidence is Laplace's approximation. ``coef_`` is shrunk by the posterior's doubt,
    so that probabilities are not overconfident; read effects from :meth:`signals`.

    The parameters and the other attributes are those of :class:`SpikeSlabRegression`.
    """


@documented(outcome=SURVIVAL_DOC)
class SpikeSlabSurvival(CoxModel, SpikeSlab):
    """Spike-and-slab selection for survival times, by Cox's model.

    {outcome}

    Each model's evidence is Laplace's approximation.

    The parameters and the other attributes are those of :class:`SpikeSlabRegression`.
    """

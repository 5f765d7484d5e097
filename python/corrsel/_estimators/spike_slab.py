"""Bayesian selection that averages over supports."""

from dataclasses import dataclass

import numpy as np

from corrsel._choose.decisions import by_expected_f1, by_fdr, find_groups
from corrsel._estimators.base import COVARIATES_DOC, RUNTIME_DOC, Regressor, documented
from corrsel._input.columns import Columns
from corrsel._input.parameters import check_integer, check_number
from corrsel._prepare.prepared import Prepared, Response
from corrsel._propose.sampler import sample
from corrsel._report.result import Selection


@documented(covariates=COVARIATES_DOC, runtime=RUNTIME_DOC)
@dataclass(eq=False, repr=False, kw_only=True)
class SpikeSlabRegression(Regressor):
    """Spike-and-slab regression: a probability for every variable, with nothing to tune.

    Averages over all supports by Markov chain Monte Carlo. The data decide how many effects there
    are and how large, whether they have a common size, whether they cluster among correlated
    variables, and how far SPAC's presumption holds.

    Parameters
    ----------
    fdr : float in (0, 1), optional
        Select the most variables whose expected false discovery rate is within this. By default
        the selection is the top-ranked set with the highest expected F1.
    tol : float
        The chains stop once no inclusion probability has a larger standard error.
    max_sweeps : int, optional
        The most sweeps of each of the four chains, rounded up to a multiple of 20. The default
        falls to 400 as p grows, and is extended for chains that are far apart. A
        ``ConvergenceWarning`` says when they still disagree at the end.
    {covariates}
    {runtime}

    Attributes
    ----------
    inclusion_probabilities_ : ndarray of shape (n_features,)
        1 for covariates. Of exact copies, the first holds the probability of all.
    standard_errors_ : ndarray of shape (n_features,)
        The Monte Carlo errors of those probabilities, from the spread between the chains.
    expected_false_ : float
        The expected number of selected variables that do not belong.
    groups_ : list of Group
        Sets of correlated stand-ins, of which one probably belongs though the data cannot say
        which. Each has ``variables`` (names), ``indices``, and the ``probability`` that at least
        one of them belongs. The summary's ``group`` is a position in this list.
    spac_probability_ : float
        That the less predictable variables are favoured, as SPAC presumes; 0.25 before the data.
    coef_ : ndarray of shape (n_features,)
        Averaged over supports, so unselected variables have small coefficients too.
    intercept_ : float
    n_sweeps_ : int
        The sweeps that each chain ran.
    """

    fdr: float | None = None
    tol: float = 0.01
    max_sweeps: int | None = None

    def _check_parameters(self) -> None:
        if self.fdr is not None:
            check_number("fdr", self.fdr, "(0, 1)")
        check_number("tol", self.tol, "[0, 1]")
        if self.max_sweeps is not None:
            check_integer("max_sweeps", self.max_sweeps, 1, 10**6)

    def _select(self, columns: Columns, prepared: Prepared, response: Response) -> Selection:
        posterior = sample(prepared, response, self.tol, self.max_sweeps, self._runtime())
        probabilities = posterior.probabilities.copy()
        selected = by_fdr(probabilities, self.fdr) if self.fdr else by_expected_f1(posterior)
        probabilities[prepared.covariates] = 1
        self.inclusion_probabilities_ = probabilities
        self.standard_errors_ = posterior.standard_errors
        self.expected_false_ = float((1 - probabilities[selected]).sum())
        self.groups_ = find_groups(posterior, prepared, columns)
        self.spac_probability_ = float(posterior.emphases[1:-1].sum())
        self.n_sweeps_ = posterior.sweeps

        membership = np.full(columns.count, np.nan)
        for position, group in enumerate(self.groups_):
            membership[group.indices] = position
        evidence = {"probability": probabilities, "group": membership}
        return Selection(selected, posterior.coef, evidence, probabilities)

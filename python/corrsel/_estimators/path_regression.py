"""The base of the estimators that choose a model from penalised paths."""

import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from corrsel._choose.choice import Choice
from corrsel._choose.cross_validation import choose_by_cross_validation
from corrsel._choose.information import choose_at_alpha, choose_by_information
from corrsel._estimators.base import COVARIATES_DOC, RUNTIME_DOC, Regressor
from corrsel._input.columns import Columns
from corrsel._input.data import Data
from corrsel._input.parameters import check_flag, check_integer, check_number, check_option
from corrsel._prepare.prepared import Prepared, Response, prepare
from corrsel._prepare.restore import Models, restore
from corrsel._propose.candidates import Candidates, PathSettings
from corrsel._propose.plan import Plan
from corrsel._propose.ridge import adaptive_factors
from corrsel._propose.solver import NO_BOUND, check_shape
from corrsel._report.path import Path, warn_unconverged
from corrsel._report.result import Selection
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, ColumnValues, Table

if TYPE_CHECKING:
    import pandas as pd

PENALTIES = ("lasso", "enet", "adaptive", "scad", "mcp")

PENALTY_DOC = """\
    penalty : {"lasso", "enet", "adaptive", "scad", "mcp"}
        The adaptive Lasso weighs each variable by one over its coefficient in the ridge fit that
        leave-one-out cross-validation chooses."""

PATH_PARAMETERS_DOC = f"""\
    alpha : float, optional
        Fixes the strength of the penalty. The criterion still chooses along any other grid.
    criterion : {{"ebic", "bic", "cv"}}
        How the model is chosen, always on the original data. Plain BIC selects far too many
        variables when there are more of them than samples.
    ebic_gamma : float, optional
        The weight of EBIC's term for the number of models. By default it is 1, and is lowered only
        when the Lasso clearly predicts better than the model that 1 gives.
    cv : int, scikit-learn splitter or iterable of splits
        The folds of ``criterion="cv"``. A number of folds shuffles the rows, or the ``groups``
        given to ``fit``.
    one_standard_error : bool
        With ``criterion="cv"``, take the smallest model within one standard error of the best.
    refit : bool
        Whether models are judged, and ``coef_`` is given, by least squares on their variables.
        If False, the penalised coefficients are used, as they are for an elastic net whose given
        ``alpha`` leaves as many variables as samples.
    max_features : int, optional
        The most variables in a model, covariates aside. By default ``n / log n``, or more where
        the data support it.
    l1_ratio : float in (0, 1]
        The elastic net's share of Lasso penalty. Its ridge term is divided by the standard
        deviation of y, so that the units of y do not matter.
    concavity : float, optional
        By default 3.7 for SCAD and 3 for MCP.
    penalty_factor : array, or mapping from column name to factor, optional
        Multiplies alpha for each variable: 0 makes it a covariate and infinity excludes it.
    standardize : bool
        Whether the penalty applies to columns scaled to variance 1.
    fit_intercept : bool
{COVARIATES_DOC}
{RUNTIME_DOC}"""

PATH_ATTRIBUTES_DOC = """\
    coef_ : ndarray of shape (n_features,)
        On the original scale.
    intercept_ : float
    alpha_ : float
    ebic_gamma_ : float or None
        The weight that was used: 0 for BIC, and None under cross-validation.
    path_ : Path
        The penalised path that the model was chosen from."""

PATH_DOCS = {
    "penalty": PENALTY_DOC,
    "parameters": PATH_PARAMETERS_DOC,
    "attributes": PATH_ATTRIBUTES_DOC,
}


@dataclass(eq=False, repr=False, kw_only=True)
class PathRegression(Regressor):
    """A subclass is only a way to make paths: it implements `_plan`."""

    penalty: str = field(default="lasso", kw_only=False)
    alpha: float | None = None
    criterion: str = "ebic"
    ebic_gamma: float | None = None
    cv: Any = 5
    one_standard_error: bool = False
    refit: bool = True
    max_features: int | None = None
    l1_ratio: float = 0.5
    concavity: float | None = None
    penalty_factor: ColumnValues = None
    standardize: bool = True
    fit_intercept: bool = True

    # The parameter that tells a plan's rotations apart, if it has any.
    _setting: ClassVar[str | None] = None

    def fit(self, X: Table, y: Table, sample_weight: Table = None, groups: Table = None) -> Self:
        """Select variables and fit the model.

        Parameters
        ----------
        X : array, data frame or sparse matrix of shape (n_samples, n_features)
        y : array or series of shape (n_samples,)
        sample_weight : array of shape (n_samples,), optional
            Inverse variances, up to a constant, as in R's ``lm``. A weight of 0 removes its row.
        groups : array of shape (n_samples,), optional
            Labels of rows, such as subjects, that ``criterion="cv"`` keeps in one fold.
        """
        return self._fit(X, y, sample_weight, groups)

    def tuning_table(self) -> "pd.DataFrame":
        """Return the candidate models, one a row, with the ``chosen`` one marked.

        ``n_selected`` leaves out the covariates, ``mse`` is the error on the training data, and
        ``score`` is the criterion, for which lower is better. The default criterion adds 6 to the
        scores of preconditioned paths.
        """
        import pandas as pd

        check_is_fitted(self)
        return pd.DataFrame(self._tuning)

    def _plan(
        self, columns: Columns, prepared: Prepared, response: Response, runtime: Runtime
    ) -> Plan:
        """Learn what the paths need, from these rows alone, and leave `self` unchanged."""
        raise NotImplementedError

    def _record(self, choice: Choice, selection: Selection) -> Selection:
        """Set the attributes that are the method's own, and add to its evidence."""
        return selection

    def _factors(self, prepared: Prepared, response: Response) -> Array:
        if self.penalty == "adaptive":
            return prepared.factors * adaptive_factors(prepared, response)
        return prepared.factors

    def _check_parameters(self) -> None:
        check_option("penalty", self.penalty, PENALTIES)
        check_option("criterion", self.criterion, ("ebic", "bic", "cv"))
        check_shape(self.penalty, self.l1_ratio, self.concavity)
        for name in ("one_standard_error", "refit", "standardize", "fit_intercept"):
            check_flag(name, getattr(self, name))
        if self.alpha is not None:
            check_number("alpha", self.alpha, "(0, inf)")
        if self.ebic_gamma is not None:
            check_number("ebic_gamma", self.ebic_gamma, "[0, inf)")
        if self.max_features is not None:
            check_integer("max_features", self.max_features, 0, NO_BOUND)

    def _prepare(self, data: Data) -> Prepared:
        return prepare(
            data,
            self.covariates,
            self.penalty_factor,
            standardize=self.standardize,
            fit_intercept=self.fit_intercept,
        )

    def _select(self, columns: Columns, prepared: Prepared, response: Response) -> Selection:
        choice = self._choose(columns, prepared, response)
        self._warn(choice)
        candidates, path = choice.candidates, choice.candidates.paths[choice.path_number]
        penalised = Models(path.starts, candidates.plan.in_user_columns(path.indices), path.values)
        self.alpha_ = float(candidates.alphas[choice.index])
        self.path_ = Path(path.alphas, *restore(prepared, response, penalised), columns.labels)
        self.ebic_gamma_ = choice.gamma
        self._tuning = choice.table(self._setting)

        selected, values = candidates.terms(choice.index)
        coef = np.zeros(columns.count)
        coef[selected] = values
        order = _order_of_entry(penalised, columns.count)
        priority = -np.nan_to_num(order, nan=np.inf)
        return self._record(choice, Selection(selected, coef, {"entry_order": order}, priority))

    def _choose(self, columns: Columns, prepared: Prepared, response: Response) -> Choice:
        runtime = self._runtime()
        settings = PathSettings(self.penalty, self.l1_ratio, self.concavity, self.alpha, self.refit)

        def propose(rows: Prepared, y: Response, threads: Runtime) -> Candidates:
            plan = self._plan(columns, rows, y, threads)
            return Candidates.propose(plan, settings, self._size_bound(rows), threads)

        if self.criterion == "cv":
            return choose_by_cross_validation(
                propose, prepared, response, self.cv, self.one_standard_error, runtime
            )
        if prepared.groups is not None:
            warnings.warn(
                f"groups need criterion='cv'; {self.criterion!r} takes the rows to be independent. "
                "Use that, or average the rows of each group.",
                stacklevel=2,
            )
        gamma = 0 if self.criterion == "bic" else self.ebic_gamma
        if self.alpha is not None:
            return choose_at_alpha(propose(prepared, response, runtime), prepared, response, gamma)
        plan = self._plan(columns, prepared, response, runtime)
        return choose_by_information(
            lambda size: Candidates.propose(plan, settings, size, runtime),
            prepared,
            response,
            gamma,
            self.max_features,
            concave=self.penalty in {"scad", "mcp"},
        )

    def _size_bound(self, prepared: Prepared) -> int:
        """Under cross-validation or a given alpha, where no criterion has need of one."""
        if self.max_features is not None:
            return self.max_features
        if self.alpha is not None or (self.penalty == "enet" and not self.refit):
            return NO_BOUND
        return max(prepared.dof - 1, 0)

    def _warn(self, choice: Choice) -> None:
        candidates, chosen = choice.candidates, choice.candidates.paths[choice.path_number]
        failed = sorted({path.alphas[t] for path in candidates.paths for t in path.unconverged})
        verdict = "is" if candidates.steps[choice.index] in chosen.unconverged else "is not"
        warn_unconverged(failed[::-1], f" The chosen model {verdict} among them.")
        if self.alpha is not None and chosen.cut_off:
            warnings.warn(
                f"At alpha={self.alpha} the model has more than max_features={self.max_features} "
                f"variables, so the path stopped at alpha={chosen.alphas[-1]:.4g}.",
                stacklevel=2,
            )
        elif choice.constrained and self.max_features is None:
            warnings.warn(
                f"Models were limited to {candidates.sizes.max()} variables, and a larger one may "
                "be better. Set max_features to allow more, or use criterion='cv'.",
                stacklevel=2,
            )


def _order_of_entry(path: Models, n_features: int) -> Array:
    """1 for the first variable to enter, and so on; NaN for one that never does."""
    entered, first = np.unique(path.indices, return_index=True)
    steps = np.searchsorted(path.starts, first, side="right")
    order = np.full(n_features, np.nan)
    order[entered[np.lexsort((-np.abs(path.values[first]), steps))]] = np.arange(
        1, len(entered) + 1
    )
    return order

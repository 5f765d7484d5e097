"""The base of the estimators that choose a model from penalised paths."""

import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from corrsel._choose.choice import Choice
from corrsel._choose.cross_validation import Fold, choose_by_cross_validation
from corrsel._choose.evidence import choose_by_evidence, path_reach, size_limit
from corrsel._choose.information import choose_by_information
from corrsel._estimators.base import COMMON_DOC, RUNTIME_DOC, SCREENED_DOC, WeighingSelector
from corrsel._input.columns import Columns
from corrsel._input.data import Data
from corrsel._input.outcomes import Outcome
from corrsel._input.parameters import check_flag, check_integer, check_number, check_option
from corrsel._model.adjustment import Adjustment
from corrsel._model.criteria import usual_count
from corrsel._model.linear_fit import in_units_of
from corrsel._model.noise import NoiseModel
from corrsel._prepare.prepared import Prepared, prepare
from corrsel._prepare.response import Response
from corrsel._prepare.restore import Models, restore
from corrsel._prepare.rows import make_folds
from corrsel._prepare.spectrum import check_decomposable
from corrsel._propose.candidates import Candidates, PathSettings
from corrsel._propose.pilot import Pilot
from corrsel._propose.plan import Plan
from corrsel._propose.ridge import adaptive_factors
from corrsel._propose.solver import NO_BOUND, check_shape
from corrsel._report.path import Path, warn_unconverged
from corrsel._report.result import Result, Selection
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, ColumnValues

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
    criterion : {{"evidence", "ebic", "bic", "cv"}}
        How the model is chosen. The default finds the most probable model among the variables of
        the paths, and takes the step that agrees with it best. Plain BIC selects far too many
        variables when there are more of them than samples, and presumes Gaussian noise.
    ebic_gamma : float, optional
        The weight of EBIC's term for the number of models, by default 1. Giving it puts EBIC in
        place of the default criterion.
    cv : int, scikit-learn splitter or iterable of splits
        The folds of ``criterion="cv"``. A number of folds shuffles the rows, or the ``groups``
        given to ``fit``.
    one_standard_error : bool
        With ``criterion="cv"``, take the smallest model within one standard error of the best.
    refit : bool
        Whether ``coef_`` is that of least squares on the selected variables, as are the models that
        BIC, EBIC and cross-validation judge. If False, the penalised coefficients are used, as
        they are for an elastic net whose given ``alpha`` leaves as many variables as samples.
        For classes and survival times the refit is by likelihood, under a weak prior that keeps a
        separated fit finite.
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
{COMMON_DOC}
{SCREENED_DOC}
{RUNTIME_DOC}"""

PATH_ATTRIBUTES_DOC = """\
    coef_ : ndarray of shape (n_features,)
        In the units of X and y, without any wild rows; 0 for unselected variables.
    intercept_ : float
    level_effects_ : dict of pandas.Series
        For each categorical covariate, the effect of each level against the first. ``coef_`` has
        that of the second if there are two, and otherwise 0.
    background_coef_ : ndarray of shape (n_features,)
        The many tiny effects of a background, or zeros. ``predict`` adds their centred sum.
    noise_ : Noise
    alpha_ : float
    criterion_ : str
    ebic_gamma_ : float or None
        The weight on the number of models: 1 by default, 0 for BIC, and None under
        cross-validation.
    path_ : Path
        The penalised path that the model was chosen from."""

PATH_DOCS = {
    "penalty": PENALTY_DOC,
    "parameters": PATH_PARAMETERS_DOC,
    "attributes": PATH_ATTRIBUTES_DOC,
}


@dataclass(eq=False, repr=False, kw_only=True)
class PathSelector(WeighingSelector):
    """A subclass is only a way to make paths: it implements `_plan`."""

    penalty: str = field(default="lasso", kw_only=False)
    alpha: float | None = None
    criterion: str = "evidence"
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

    def tuning_table(self) -> "pd.DataFrame":
        """Return the candidate models, one a row, with the ``chosen`` one marked.

        ``n_selected`` leaves out the covariates, ``mse`` or ``deviance`` is the mean error on the
        training data, and ``score`` is the criterion, for which lower is better. The default's is
        1 - F1 between a candidate and the most probable model.
        """
        import pandas as pd

        return self._by_class(lambda model: pd.DataFrame(model._tuning))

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
        super()._check_parameters()
        check_option("penalty", self.penalty, PENALTIES)
        check_option("criterion", self.criterion, ("evidence", "ebic", "bic", "cv"))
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

    def _decomposes_in_full(self) -> bool:
        return self.penalty == "adaptive"

    def _learns_noise(self, y: Outcome) -> bool:
        """An alpha belongs to the textbook's loss, and BIC is there to repeat the sources."""
        return super()._learns_noise(y) and self.alpha is None and self.criterion != "bic"

    def _pilot(self, columns: Columns, model: NoiseModel, runtime: Runtime) -> Pilot:
        return Pilot(model, self.penalty if self.penalty in {"scad", "mcp"} else "lasso")

    def _select(self, columns: Columns, model: NoiseModel) -> Selection:
        if self._decomposes_in_full():  # refused now, and not once the noise has been learnt
            check_decomposable(model.given)
        runtime = self._runtime()
        pilot = self._pilot(columns, model, runtime)
        noise, choice = pilot.noise, self._choose(columns, pilot, runtime)
        self._warn(choice, noise)
        candidates, path = choice.candidates, choice.candidates.paths[choice.path_number]
        entered, scales = (
            candidates.plan.in_user_columns(path.indices),
            noise.prepared.design.scales,
        )
        values = path.values * (noise.tame.design.scales / scales)[entered]
        penalised, y = Models(path.starts, entered, values), noise.tame.response(model.y)
        self.alpha_ = float(candidates.alphas[choice.index])
        self.path_ = Path.of(path.alphas, *restore(noise.tame, y, penalised), columns, model.y)
        self.criterion_, self.ebic_gamma_ = choice.criterion, choice.gamma
        self._tuning = choice.table(self._setting)

        selected, values = candidates.terms(choice.index)
        slopes = np.zeros(columns.count)
        slopes[selected] = values / scales[selected]
        order = _order_of_entry(penalised, columns.count)
        priority, is_final = -np.nan_to_num(order, nan=np.inf), noise.is_plain or not self.refit
        if model.reported is not model.y:  # selected by log odds, and reported in the units of y
            slopes = in_units_of(np.asarray(model.reported), noise, slopes)
            is_final = not self.refit
        evidence: dict[str, Any] = {"entry_order": order}
        if choice.probable is not None:
            evidence["in_best_model"] = np.isin(np.arange(columns.count), choice.probable)
        selection = Selection(selected, noise, evidence, priority, slopes if is_final else None)
        return self._record(choice, selection)

    def _report(self, result: Result, selection: Selection) -> None:
        super()._report(result, selection)
        self.background_coef_ = result.background.coef

    def _propose(
        self, columns: Columns, prepared: Prepared, response: Response, bound: int, runtime: Runtime
    ) -> Candidates:
        settings = PathSettings(self.penalty, self.l1_ratio, self.concavity, self.alpha, self.refit)
        plan = self._plan(columns, prepared, response, runtime)
        return Candidates.propose(plan, settings, bound, runtime)

    def _choose(self, columns: Columns, pilot: Pilot, runtime: Runtime) -> Choice:
        if self.criterion == "cv":
            return self._cross_validate(columns, pilot, runtime)
        noise, gamma = pilot.noise, 0 if self.criterion == "bic" else self.ebic_gamma
        if self.alpha is not None:
            reach = self._size_bound(noise.prepared)
        elif self.max_features is None:
            reach = path_reach(pilot)
        else:
            reach = min(self.max_features, max(noise.prepared.dof - 1, 0))
        candidates = self._propose(columns, noise.prepared, noise.response, reach, runtime)
        if self.alpha is None and gamma is None and self.criterion == "evidence":
            return choose_by_evidence(candidates, pilot)
        if self.alpha is None and self.max_features is None:
            reach = max(usual_count(noise.prepared.n), choose_by_evidence(candidates, pilot).size)
        return choose_by_information(candidates, noise, 1 if gamma is None else gamma, reach)

    def _cross_validate(self, columns: Columns, pilot: Pilot, runtime: Runtime) -> Choice:
        """What a method learns from the data, it learns again in each fold."""
        prepared, response = pilot.noise.prepared, pilot.noise.response
        splits = make_folds(self.cv, prepared, pilot.model.y, runtime)
        candidates = self._propose(columns, prepared, response, self._size_bound(prepared), runtime)

        def test(number: int) -> Fold:
            fold = prepared.subset(splits[number][0])
            y, bound = fold.response(response.raw), self._size_bound(fold)
            fitted = self._propose(columns, fold, y, bound, runtime.nested())
            return Fold.test(candidates, fitted, splits[number][1], by_size=self.refit)

        folds = runtime.map("Folds", test, len(splits))
        supported = len(pilot.summits[0].columns) if self.alpha is None else NO_BOUND
        # No fold is new to a filter that saw all the rows.
        bound = supported if pilot.model.is_screened else NO_BOUND
        rule = self.one_standard_error, supported > 0, bound
        return choose_by_cross_validation(candidates, folds, *rule)

    def _size_bound(self, prepared: Prepared) -> int:
        """Under cross-validation or a given alpha, where no criterion has need of one."""
        if self.max_features is not None:
            return self.max_features
        if self.alpha is not None or (self.penalty == "enet" and not self.refit):
            return NO_BOUND
        return max(prepared.dof - 1, 0)

    def _warn(self, choice: Choice, noise: Adjustment) -> None:
        candidates, chosen = choice.candidates, choice.candidates.paths[choice.path_number]
        failed = sorted({path.alphas[t] for path in candidates.paths for t in path.unconverged})
        verdict = "is" if candidates.steps[choice.index] in chosen.unconverged else "is not"
        warn_unconverged(failed[::-1], f" The chosen model {verdict} among them.")
        if (
            noise.model.given.groups is not None
            and not noise.model.learns
            and self.criterion != "cv"
        ):
            warnings.warn(
                "groups have no effect here, as this fit takes the rows to be independent. Use the "
                "default noise and criterion with no alpha, or criterion='cv'.",
                stacklevel=2,
            )
        is_at_limit = candidates.cut_off and choice.size > 0.9 * size_limit(noise.prepared) > 5
        if self.alpha is not None and chosen.cut_off:
            warnings.warn(
                f"At alpha={self.alpha} the model has more than max_features={self.max_features} "
                f"variables, so the path stopped at alpha={chosen.alphas[-1]:.4g}.",
                stacklevel=2,
            )
        elif self.alpha is self.max_features is None and self.criterion != "cv" and is_at_limit:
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

"""The flow that all estimators share: validate, prepare, select, report.

Estimators are dataclasses, so that a parameter is declared once and inherited.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from inspect import cleandoc
from textwrap import dedent
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import check_is_fitted

from corrsel._estimators.publish import publish, stack_classes
from corrsel._input.columns import Columns
from corrsel._input.data import Data, check_given, read_data, read_response, warn_if_column
from corrsel._input.frames import is_pandas
from corrsel._input.new_data import keep_columns, read_new
from corrsel._input.outcomes import Classes, Outcome, needed_family, read_classes, read_survival
from corrsel._input.parameters import check_integer, check_option, read_runtime
from corrsel._model.families import FamilyModel, noise_model
from corrsel._model.noise import NoiseModel
from corrsel._model.screened import warn_if_screened
from corrsel._prepare.prepared import Prepared, prepare
from corrsel._report.result import Result, Selection
from corrsel._support.runtime import Runtime
from corrsel._support.types import ColumnKeys, Mask, Seed, Table

if TYPE_CHECKING:
    import pandas as pd

_KINDS = {
    "binomial": ("text or categories", "Classifier, or convert y if it is meant as numbers"),
    "cox": ("survival times", "Survival"),
}

Class = TypeVar("Class", bound=type)

COMMON_DOC = """\
    covariates : column names or indices, optional
        Columns that are always in the model, unpenalised, and count as selected. They may hold
        text or categories.
    noise : {"auto", "gaussian"}
        By default the data decide whether some rows are wild, whether y is linear on another
        scale, and whether rows are noisier than others or related; ``noise_`` says what they
        showed. ``"gaussian"`` presumes independent rows with one Gaussian variance or, for
        classes and survival times, with the plain likelihood."""

SCREENED_DOC = """\
    screened_from : int, optional
        If you filtered the columns on y, their number before. The filter also hides how rows are
        related, so fit all the columns where you can."""

RUNTIME_DOC = """\
    n_jobs : int, optional
        The number of threads: -1 for all cores, and by default one, or as in
        ``joblib.parallel_config``. Results do not depend on it.
    random_state : int, random generator or None
        The default, 0, gives the same answer for the same data. None draws on NumPy's global state.
    verbose : bool
        Whether to show progress bars."""


@dataclass(eq=False, repr=False, kw_only=True)
class Selector(SelectorMixin, BaseEstimator):
    """A subclass checks its own parameters and implements `_select`."""

    covariates: ColumnKeys = None
    noise: str = "auto"

    # How the names of the method's other estimators begin.
    _method: ClassVar[str] = "Penalized"

    def fit(self, X: Table, y: Table, sample_weight: Table = None, groups: Table = None) -> Self:
        """Select variables.

        Parameters
        ----------
        X : array, data frame or sparse matrix of shape (n_samples, n_features)
        y : array, series or data frame with n_samples rows
        sample_weight : array of shape (n_samples,), optional
            Relative, and 0 removes a row. Coefficients are weighted as in R's ``lm``. For the
            selection, the data decide whether they are inverse variances, unless the noise is
            ``"gaussian"``, so survey weights are safe. Under classes and survival times no row then
            counts for more than one of the median weight.
        groups : array of shape (n_samples,), optional
            Labels of rows that belong together, such as a subject's or a litter's. They may share
            some of their noise, and no fold or half-sample divides them.
        """
        return self._fit(X, y, sample_weight, groups)

    def summary(self, runners_up: int = 5) -> "pd.DataFrame":
        """Return a ranked table of the selected variables, the covariates and the runners-up.

        Parameters
        ----------
        runners_up : int
            How many of the best unselected variables to list.

        Returns
        -------
        pandas.DataFrame
            Indexed by name. ``coef`` is in the units of X and y, and ``std_coef`` is per standard
            deviation of the variable. The method's own evidence follows, and then ``correlation``
            with y. ``stand_ins`` are the variables most correlated with a selected one, if beyond
            chance, and ``copies`` are its exact copies, which the data cannot tell from it.
            Correlations are partial, given the covariates. ``noise`` is ``noise_`` in a few words.
            A categorical covariate has one row, with a ``coef`` only if it has two levels.
            Under classes ``coef`` is a log odds ratio, and under survival times a log hazard ratio.
            More than two classes each have their rows, marked in a first column ``class``.
            There are no p-values, as those of least squares do not hold after selection.
        """
        check_is_fitted(self)
        check_integer("runners_up", runners_up, 0)
        return self._by_class(lambda model: model.result_.table(runners_up))

    def transform(self, X: Table) -> Table:
        """Keep the selected columns of X, in their own types."""
        # scikit-learn's own looks at every column of a frame in Python, which outlasts the fit.
        kept = self.get_support(indices=True)
        # What set_output stored, for which there is no getter.
        config = getattr(self, "_sklearn_output_config", {})
        output = config.get("transform", get_config()["transform_output"])
        return keep_columns(X, self._columns, type(self).__name__, kept, output)

    def get_metadata_routing(self) -> Any:
        """Return the requests for metadata. ``fit`` asks for the ``groups`` that ``cv`` needs."""
        request = get_routing_for_object(super().get_metadata_routing())
        splitter = get_routing_for_object(getattr(self, "cv", None))
        if request.fit.requests.get("groups") is None:
            request.fit.add_request(param="groups", alias=splitter.split.requests.get("groups"))
        return request

    def _read_new(self, X: Table) -> Table:
        """The columns that `result_.fit` takes, as an array or a sparse matrix."""
        check_is_fitted(self)
        return read_new(X, self._columns, type(self).__name__)

    def _fit(self, X: Table, y: Table, weights: Table, groups: Table, strata: Table = None) -> Self:
        self._check_parameters()
        check_given(y)
        data = read_data(X, weights, groups, self._covariate_keys())
        outcome, columns = self._read_y(y, X, data, strata), data.columns
        warn_if_column(y)
        if columns.row_labels is None and is_pandas(y):
            columns = replace(columns, row_labels=y.index)
        self._fit_prepared(columns, self._prepare(data), outcome)
        publish(self, columns)
        return self

    def _family(self, y: Table) -> str:
        """That which the estimator fits this y by."""
        return "gaussian"

    def _read_y(self, y: Table, X: Table, data: Data, strata: Table = None) -> Outcome:
        family, needed = self._family(y), needed_family(y)
        if needed not in ("gaussian", family):
            held, kind = _KINDS[needed]
            raise ValueError(
                f"y holds {held}, which {type(self).__name__} does not fit. "
                f"Use {self._method}{kind}."
            )
        if family == "cox":
            return read_survival(y, X, data, strata)
        return read_classes(y, X, data) if family == "binomial" else read_response(y, X, data)

    def _as_classes(self, prepared: Prepared, y: Outcome) -> Classes | None:
        """The classes that numbers stand for in the selection, if they do."""
        return None

    def _covariate_keys(self) -> list[ColumnKeys]:
        return [self.covariates]

    def _check_parameters(self) -> None:
        check_option("noise", self.noise, ("auto", "gaussian"))

    def _prepare(self, data: Data) -> Prepared:
        return prepare(data, self.covariates)

    def _learns_noise(self, y: Outcome) -> bool:
        return self.noise == "auto"

    def _noise_model(
        self, prepared: Prepared, y: Outcome, screened_from: int | None = None
    ) -> NoiseModel:
        learns = self._learns_noise(y)
        if classes := self._as_classes(prepared, y):
            return FamilyModel(prepared, classes, learns, screened_from, numbers=np.asarray(y))
        return noise_model(prepared, y, learns, screened_from)

    def _select(self, columns: Columns, model: NoiseModel) -> Selection:
        """Run the method, and set the attributes that are its own."""
        raise NotImplementedError

    def _report(self, result: Result, selection: Selection) -> None:
        """Set the attributes that follow from the result."""
        self.result_, self.noise_ = result, result.noise

    def _fit_prepared(self, columns: Columns, prepared: Prepared, y: Outcome) -> Self:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # an earlier fit may have had another kind of outcome
        if isinstance(y, Classes) and len(y.labels) > 2:
            # A generator of splits can be neither copied nor read twice.
            lists = {name: list(v) for name, v in vars(self).items() if isinstance(v, Iterator)}
            template = copy(self).set_params(**lists)
            self.estimators_: list[Self] = [
                clone(template)._fit_prepared(columns, prepared, each) for each in y.against_rest()
            ]
            stack_classes(self)
        else:
            selection = self._select(columns, self._noise_model(prepared, y))
            self._report(Result.gather(columns, selection), selection)
        if isinstance(y, Classes):
            self.classes_ = y.labels
        self._columns, self.n_features_in_ = columns, columns.given
        if columns.has_names:
            self.feature_names_in_ = columns.labels
        return self

    @property
    def _parts(self) -> list[Self]:
        """The fits that have a result: this one, or one for each class."""
        check_is_fitted(self)
        return getattr(self, "estimators_", [self])

    def _by_class(self, tabulate: "Callable[[Self], pd.DataFrame]") -> "pd.DataFrame":
        import pandas as pd

        tables = [tabulate(part) for part in self._parts]
        if len(tables) == 1:
            return tables[0]
        table = pd.concat([each for each in tables if len(each)] or tables[:1])
        table.insert(0, "class", np.repeat(self.classes_, [len(each) for each in tables]))
        return table

    def _get_support_mask(self) -> Mask:
        rows = [part.result_.rows(runners_up=0) for part in self._parts]
        return np.isin(np.arange(self.n_features_in_), np.concatenate(rows))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class ThreadedSelector(Selector):
    """A selector with long or random work."""

    n_jobs: int | None = None
    random_state: Seed = 0
    verbose: bool = False

    def _runtime(self) -> Runtime:
        return read_runtime(self.n_jobs, self.verbose, self.random_state)


@dataclass(eq=False, repr=False, kw_only=True)
class WeighingSelector(ThreadedSelector):
    """A selector that weighs each variable against the number that chance had to offer."""

    screened_from: int | None = None

    def _noise_model(
        self, prepared: Prepared, y: Outcome, screened_from: int | None = None
    ) -> NoiseModel:
        model = super()._noise_model(prepared, y, self.screened_from)
        if self.screened_from is not None:
            check_integer(
                "screened_from",
                self.screened_from,
                prepared.X.shape[1] - len(prepared.covariates),
                10**12,
            )
        elif model.is_flexible:
            warn_if_screened(model)
        return model


def documented(**parts: str) -> Callable[[Class], Class]:
    """Fill the {placeholders} of a class's docstring with text that several classes share."""

    def fill(cls: Class) -> Class:
        shared = {name: dedent(text) for name, text in parts.items()}
        cls.__doc__ = cleandoc(cls.__doc__ or "").format(**shared)
        return cls

    return fill

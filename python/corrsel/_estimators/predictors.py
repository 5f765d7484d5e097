"""What each kind of outcome adds to a method: how y is read, and how the model predicts."""

from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_expit, softmax
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score

from corrsel._estimators.base import WeighingSelector
from corrsel._input.data import check_rows
from corrsel._input.frames import is_pandas
from corrsel._input.outcomes import Classes, Outcome, read_strata, read_true_classes, two_values
from corrsel._input.parameters import as_numbers
from corrsel._prepare.prepared import Prepared
from corrsel._report.result import Result, Selection
from corrsel._report.survival import Baseline, concordance
from corrsel._support.types import Array, Table

if TYPE_CHECKING:
    import pandas as pd

CLASSIFIER_DOC = """\
    y holds labels of any type. Coefficients are log odds ratios for the second of ``classes_``, and
    ``coef_`` has one row. With more than two classes, each is fitted against the rest: ``coef_``
    and the other arrays over columns have a row for each, and ``estimators_`` holds the fits."""

SURVIVAL_DOC = """\
    y is a frame with ``time`` and ``event``, or scikit-survival's structured array. Coefficients
    are log hazard ratios, with Efron's rule for ties, and there is no intercept."""


class Regressor(RegressorMixin, WeighingSelector):
    def predict(self, X: Table) -> Array:
        """Return ``X @ coef_ + intercept_``, plus the part of any ``background_coef_``."""
        values = self._read_new(X)
        return self.result_.whole_fit.predict(values)

    def score(self, X: Table, y: Table, sample_weight: Table = None) -> float:
        """Return the R² of the predictions."""
        predictions = self.predict(X)
        shape = len(predictions), self.n_features_in_
        check_rows("y", y, np.asarray(y).shape, X, shape)
        return r2_score(y, predictions, sample_weight=_aligned(sample_weight, X, shape))

    def _as_classes(self, prepared: Prepared, y: Outcome) -> Classes | None:
        return two_values(y, prepared.rows) if self._learns_noise(y) else None

    def _report(self, result: Result, selection: Selection) -> None:
        super()._report(result, selection)
        self.coef_, self.intercept_ = result.fit.coef, result.fit.intercept


class Classifier(ClassifierMixin, WeighingSelector):
    def decision_function(self, X: Table) -> Array:
        """Return the log odds of the second class, or with more classes of each against the rest.

        They are ``X @ coef_.T + intercept_``, plus the part of any ``background_coef_``.
        """
        values = self._read_new(X)
        odds = [part.result_.whole_fit.predict(values) for part in self._parts]
        return odds[0] if len(odds) == 1 else np.column_stack(odds)

    def predict_proba(self, X: Table) -> Array:
        """Return the probabilities, one column for each of ``classes_``. A row sums to 1."""
        odds = self.decision_function(X)
        return expit(np.outer(odds, [-1, 1])) if odds.ndim == 1 else softmax(log_expit(odds), 1)

    def predict(self, X: Table) -> NDArray[np.generic]:
        """Return the most probable class."""
        odds = self.decision_function(X)
        return self.classes_[(odds > 0).astype(int) if odds.ndim == 1 else odds.argmax(axis=1)]

    def score(self, X: Table, y: Table, sample_weight: Table = None) -> float:
        """Return the share of rows whose class is predicted."""
        predictions = self.predict(X)
        shape = len(predictions), self.n_features_in_
        codes = [read_true_classes(each, self.classes_, X, shape) for each in (y, predictions)]
        return accuracy_score(*codes, sample_weight=_aligned(sample_weight, X, shape))

    def _family(self, y: Table) -> str:
        return "binomial"

    def _report(self, result: Result, selection: Selection) -> None:
        super()._report(result, selection)
        self.coef_, self.intercept_ = result.fit.coef[None], np.array([result.fit.intercept])


class CoxModel(WeighingSelector):
    def fit(
        self,
        X: Table,
        y: Table,
        sample_weight: Table = None,
        groups: Table = None,
        strata: Table = None,
    ) -> Self:
        """Select variables.

        Parameters
        ----------
        X : array, data frame or sparse matrix of shape (n_samples, n_features)
        y : data frame with ``time`` and ``event``, or scikit-survival's structured array
        sample_weight, groups : array of shape (n_samples,), optional
            As for the other estimators. A group may share a frailty.
        strata : array of shape (n_samples,), optional
            Labels of sets of rows that each have their own baseline hazard.
        """
        return self._fit(X, y, sample_weight, groups, strata)

    def predict(self, X: Table) -> Array:
        """Return the risk: ``X @ coef_``, plus the part of any ``background_coef_``."""
        values = self._read_new(X)
        return self.result_.whole_fit.predict(values) - self.result_.fit.intercept

    def predict_survival(
        self, X: Table, times: ArrayLike | None = None, strata: Table = None
    ) -> "pd.DataFrame":
        """Return the chance of outliving each time, one row a sample, from Breslow's baseline.

        Parameters
        ----------
        X : array, data frame or sparse matrix of shape (n_samples, n_features)
        times : array, optional
            By default those of the fitted events. Past the last, a curve stays level.
        strata : array of shape (n_samples,), optional
            Needed if ``fit`` had them.
        """
        import pandas as pd

        values = self._read_new(X)
        risks, baseline = self.result_.whole_fit.predict(values), self._baseline
        points = baseline.times if times is None else as_numbers("times", times, "[0, inf]")
        codes = read_strata(strata, baseline.labels, X, (len(risks), self.n_features_in_))
        curves = baseline.survival(risks, codes, points)
        return pd.DataFrame(
            curves, X.index if is_pandas(X) else None, pd.Index(points, name="time")
        )

    def score(self, X: Table, y: Table) -> float:
        """Return Harrell's concordance of the risks with the times."""
        return concordance(y, X, self.predict(X))

    def _family(self, y: Table) -> str:
        return "cox"

    def _report(self, result: Result, selection: Selection) -> None:
        super()._report(result, selection)
        self.coef_, self._baseline = result.fit.coef, Baseline.of(selection.noise, result.whole_fit)


def _aligned(weights: Table, X: Table, shape: tuple[int, int]) -> Table:
    if is_pandas(weights):
        check_rows("sample_weight", weights, weights.shape, X, shape)
    return weights

"""Stability selection around other libraries' estimators."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context, get_config
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC

from corrsel import StabilitySelection, SureScreening
from helpers.estimators import easy_problem, selected

X, Y = easy_problem(200, 12)
# The signals g0, g1 and g2 follow a covariate, at positions 1, 2 and 3.
FRAME = pd.DataFrame(X).add_prefix("g")
FRAME.insert(0, "batch", np.resize(list("ABC"), 200))


def first(columns, **options):
    return make_column_transformer((StandardScaler(), columns), **options)


PIPELINES = {
    "reordered": ([first(["g9", "g8"], remainder="passthrough"), Lasso(0.4)], [1, 2, 3]),
    "by name": ([first(["g7", "g2", "g0"]), Lasso(0.4)], [1, 3]),
    "by position": ([first([8, 3, 2]), Lasso(0.4)], [2, 3]),
    "nested": (
        [
            make_pipeline(first([9], remainder="passthrough"), SelectKBest(f_regression, k=5)),
            make_pipeline("passthrough", StandardScaler(), Lasso(0.4)),
        ],
        [1, 2, 3],
    ),
    "twice": (
        [
            make_column_transformer(("passthrough", [1]), ("passthrough", [1, 2])),
            SelectKBest(f_regression, k=3),
        ],
        [1, 2],
    ),
    "corrsel step": ([SureScreening(4, covariates="g5"), Lasso(0.4)], [1, 2, 3]),
}


@pytest.mark.parametrize(("steps", "expected"), PIPELINES.values(), ids=PIPELINES)
def test_pipelines_are_traced_by_name(steps, expected):
    model = StabilitySelection(make_pipeline(*steps), n_pairs=3, covariates="batch").fit(FRAME, Y)
    assert model.get_support(indices=True).tolist() == [0, *expected]
    assert model.frequencies_.max() == 1


def test_a_limit_keeps_the_best_after_reordering():
    pipeline = make_pipeline(first([9, 2, 5, 0]), Lasso(0.01))
    assert selected(StabilitySelection(pipeline, q=2, n_pairs=3), X, Y) == [0, 2]


@pytest.mark.parametrize(
    ("step", "message"),
    [(PCA(), r"'pca\d+', which is not a column of X"), (FunctionTransformer(), "one-to-one")],
)
def test_features_that_are_not_columns_are_refused(step, message):
    with pytest.raises(ValueError, match=message):
        StabilitySelection(make_pipeline(step, Lasso(0.1))).fit(X, Y)


@pytest.mark.parametrize("labels", [(0, 1), (0.5, 1.5), ("control", "case")])
def test_classes_stay_classes_with_covariates(labels):
    model = StabilitySelection(SelectKBest(k=3), n_pairs=5, covariates="batch")
    assert selected(model, FRAME, np.array(labels)[(Y > 0).astype(int)]) == [0, 1, 2, 3]


def test_workers_keep_the_configuration_and_the_result():
    class Checked(LinearSVC):
        def fit(self, X, y):
            assert get_config()["working_memory"] == 123
            return super().fit(X, y)

    model = StabilitySelection(Checked("l1", C=0.3, tol=0.1), n_pairs=10)
    with config_context(working_memory=123):
        one, two = (model.set_params(n_jobs=n).fit(X, Y > 0).frequencies_ for n in (1, 2))
    assert_array_equal(one, two)

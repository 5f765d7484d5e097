import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import corrsel
from helpers.estimators import ALL, each, easy_problem

# The checks have no survival times to offer.
DEFAULTS = [
    getattr(corrsel, name)()
    for name in corrsel.__all__
    if hasattr(getattr(corrsel, name), "fit") and not name.endswith("Survival")
]
EXCEPTIONS = {
    f"check_sample_weight_equivalence_on_{kind}_data": (
        "Weights are relative, as in R: a criterion's n counts rows, so a weight of 2 is not two."
    )
    for kind in ("dense", "sparse")
}


@pytest.mark.filterwarnings("ignore:No features were selected", "ignore:.*Give a larger q")
@parametrize_with_checks(DEFAULTS)
def test_estimator_checks(estimator, check):
    if reason := EXCEPTIONS.get(check.func.__name__):
        pytest.skip(reason)
    check(estimator)


@pytest.fixture
def frame():
    X, y = easy_problem()
    return pd.DataFrame(X).add_prefix("g"), y


@each(ALL)
@pytest.mark.parametrize(("output", "kind"), [("pandas", pd.DataFrame), ("polars", pl.DataFrame)])
def test_set_output_keeps_names(estimator, frame, output, kind):
    X, y = frame
    X = kind(X.to_dict("list"))
    model = clone(estimator).set_params(covariates="g40").set_output(transform=output)
    kept = model.fit_transform(X, y)
    assert isinstance(kept, kind)
    assert {"g0", "g1", "g2", "g40"} <= set(kept.columns)
    assert list(kept.columns) == model.get_feature_names_out().tolist()


def test_pipeline_and_grid_search(frame):
    steps = StandardScaler(), corrsel.GCSRegression(covariates="g9"), LinearRegression()
    pipeline = make_pipeline(*steps).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"gcsregression__max_features": [1, 5]}, cv=3).fit(*frame)
    assert search.best_params_ == {"gcsregression__max_features": 5}
    assert search.best_estimator_[-1].feature_names_in_.tolist() == ["g0", "g1", "g2", "g9"]


def test_no_random_state_is_numpys_global_state(frame):
    def frequencies(seed):
        np.random.seed(seed)  # noqa: NPY002
        return corrsel.StabilitySelection(random_state=None, n_pairs=5).fit(*frame).frequencies_

    assert_array_equal(frequencies(1), frequencies(1))
    assert (frequencies(1) != frequencies(2)).any()


def test_no_n_jobs_is_joblibs():
    assert corrsel.GCSRegression()._runtime().threads == 1
    with joblib.parallel_config(n_jobs=2):
        assert corrsel.GCSRegression()._runtime().threads == min(2, joblib.cpu_count())
        assert corrsel.GCSRegression(n_jobs=1)._runtime().threads == 1


def test_groups_are_routed_to_a_grouped_splitter(frame):
    X, y = frame
    groups = np.arange(len(y)) // 4
    model = corrsel.PenalizedRegression(criterion="cv", cv=GroupKFold(3))
    train = next(GroupKFold(2).split(X, y, groups))[0]
    whole = clone(model).fit(X, y, groups=groups).tuning_table()
    half = clone(model).fit(X.iloc[train], y[train], groups=groups[train]).tuning_table()
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(clone(model)).fit(X, y, groups=groups)
        search = GridSearchCV(model, {"refit": [True]}, cv=2).fit(X, y, groups=groups)
        options = {"cv": GroupKFold(2), "params": {"groups": groups}, "return_estimator": True}
        first = cross_validate(make_pipeline(model), X, y, **options)["estimator"][0]
    assert pipeline[-1].tuning_table().equals(whole)
    assert search.best_estimator_.tuning_table().equals(whole)
    assert first[-1].tuning_table().equals(half)
    assert not corrsel.PenalizedRegression().get_metadata_routing().consumes("fit", ["groups"])

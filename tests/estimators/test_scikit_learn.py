import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import corrsel
from helpers.estimators import ALL, each, easy_problem

DEFAULTS = [
    getattr(corrsel, name)() for name in corrsel.__all__ if hasattr(getattr(corrsel, name), "fit")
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

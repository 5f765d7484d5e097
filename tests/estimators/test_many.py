import joblib
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.base import clone

import corrsel
from corrsel._prepare import spectrum
from corrsel._support.native import core
from helpers.estimators import ALL, each, easy_problem, fit


@pytest.fixture
def frames():
    X = pd.DataFrame(easy_problem(60, 400)[0]).add_prefix("g")
    noise = np.random.default_rng(1).normal(0, 0.3, (60, 5))
    return X, pd.DataFrame(X.to_numpy()[:, :5] + noise, columns=list("abcde"))


@each(ALL)
def test_equals_one_fit_for_each_response(estimator, frames):
    X, Y = frames
    table = corrsel.fit_many(estimator, X, Y, runners_up=2).set_index("variable")
    for name in "a", "e":
        rows = table[table.response == name].drop(columns=["response", "n"])
        assert_frame_equal(rows, fit(estimator, X, Y[name]).summary(2))


def test_work_on_x_is_done_once(frames, monkeypatch):
    calls = []

    def count(module, name):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a: calls.append(name) or original(*a))

    count(core, "Design")
    count(core, "nodewise_mse")
    count(spectrum, "_from_gram")
    corrsel.fit_many(corrsel.SPACRegression("adaptive", precision="ridge"), *frames)
    assert sorted(calls) == ["Design", "_from_gram", "nodewise_mse"]


def test_responses_with_nothing_selected_are_counted(frames):
    X, Y = frames
    table = corrsel.fit_many(corrsel.PenalizedRegression(), X, Y.assign(a=1.0), n_jobs=2)
    assert table.response.value_counts(sort=False).tolist() == [0, 1, 1, 1, 1]


def test_on_a_dask_cluster_each_worker_gets_x_once(frames):
    distributed = pytest.importorskip("distributed")
    X, Y = frames
    Y = pd.concat([Y] * 8, axis=1, ignore_index=True)
    model = corrsel.SureScreening(2)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        distributed.Client(dashboard_address="127.0.0.1:0", **options) as client,
        distributed.get_task_stream(client) as stream,
        joblib.parallel_config("dask"),
    ):
        table = corrsel.fit_many(model, X, Y, n_jobs=-1)
    assert_frame_equal(table, corrsel.fit_many(model, X, Y))
    # X travels with a task, and there are no more tasks than workers.
    assert len(stream.data) == 2


@each(ALL)
def test_each_response_is_fitted_on_its_own_rows(estimator, frames):
    X, Y = frames
    X = X.assign(batch=np.repeat(list("ABC"), 20))
    Y.loc[:19, ["a", "d"]] = Y.loc[55:, "b"] = np.nan  # a and d lack batch A
    estimator, weights = clone(estimator).set_params(covariates="batch"), np.linspace(1, 2, 60)
    table = corrsel.fit_many(estimator, X, Y, sample_weight=weights).set_index("variable")
    assert table.groupby("response", observed=True).n.first().tolist() == [40, 55, 60, 40, 60]
    for name in "bd":
        known = Y[name].notna()
        expected = fit(estimator, X[known], Y[name][known], weights[known]).summary(0)
        assert_frame_equal(table[table.response == name].drop(columns=["response", "n"]), expected)


def test_responses_with_the_same_rows_share_the_work(frames, monkeypatch):
    X, Y = frames
    Y.loc[:9, ["a", "d"]] = np.nan
    sizes, original = [], spectrum._from_gram
    monkeypatch.setattr(spectrum, "_from_gram", lambda *a: sizes.append(1) or original(*a))
    corrsel.fit_many(corrsel.PenalizedRegression("adaptive", noise="gaussian"), X, Y)
    assert len(sizes) == 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("backend", ["multiprocessing", "threading"])
def test_other_backends(frames, backend):
    X, Y = frames
    Y.loc[:9, "b"] = np.nan
    model = corrsel.PenalizedRegression()
    with joblib.parallel_config(backend, n_jobs=2):
        table = corrsel.fit_many(model, X, Y)
    assert_frame_equal(table, corrsel.fit_many(model, X, Y))


def test_awkward_responses():
    X, y = easy_problem(30, 8)
    model = corrsel.PCSimple()
    assert corrsel.fit_many(model, X, pd.DataFrame({"a": y, None: y}))["response"].hasnans
    with pytest.raises(ValueError, match="response 'id' of Y"):
        corrsel.fit_many(model, X, pd.DataFrame({"a": y, "id": "s"}))
    with pytest.raises(ValueError, match="response 'b' is known for 0"):
        corrsel.fit_many(model, X, pd.DataFrame({"a": y, "b": np.nan}))
    with pytest.raises(ValueError, match=r"response 'b' of Y: y has 30 infinite.*\. Correct"):
        corrsel.fit_many(model, X, pd.DataFrame({"a": y, "b": np.inf}))
    with pytest.raises(ValueError, match="n_jobs must be"):
        corrsel.fit_many(model, X, y[:, None], n_jobs="all")

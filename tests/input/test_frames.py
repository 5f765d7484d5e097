"""Frames of any library, and what transform and predict do with types and sparsity."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import corrsel
from helpers.estimators import easy_problem

X, Y = easy_problem(60, 8)
FRAME = pd.DataFrame(X).add_prefix("g")


@pytest.mark.parametrize("make", [pa.table, pa.RecordBatch.from_pandas, pl.from_pandas])
def test_names_are_kept_and_checked(make):
    model = corrsel.PenalizedRegression().fit(make(FRAME), Y)
    assert model.get_feature_names_out().tolist() == ["g0", "g1", "g2"]
    with pytest.raises(ValueError, match="Misplaced: 'g7'"):
        model.score(make(FRAME.iloc[:, ::-1]), Y)


def test_dask_frames_are_refused():
    lazy = pytest.importorskip("dask.dataframe").from_pandas(FRAME, npartitions=2)
    model = corrsel.PenalizedRegression().fit(FRAME, Y)
    for run in (
        lambda: model.predict(lazy),
        lambda: model.fit(lazy, Y),
        lambda: model.fit(X, lazy.g0),
    ):
        with pytest.raises(ValueError, match=r"got a lazy .* frame\.compute\(\)"):
            run()


@pytest.mark.parametrize("dtype", ["int8", "float32"])
@pytest.mark.parametrize("make", [np.array, sparse.csc_matrix, pd.DataFrame, pl.DataFrame])
def test_transform_keeps_the_type(make, dtype):
    values = (10 * X).astype(dtype)
    kept = corrsel.SureScreening(3).fit_transform(make(values), Y)
    assert kept.dtype == dtype
    assert_array_equal(kept.toarray() if make is sparse.csc_matrix else kept, values[:, :3])


@pytest.mark.parametrize("output", ["pandas", "polars"])
@pytest.mark.parametrize("make", [pd.DataFrame, pa.table, pl.from_pandas])
def test_set_output_keeps_each_columns_type(make, output):
    frame = (10 * FRAME).astype({"g0": "int8", "g1": "float32"}).assign(sex=["f", "m"] * 30)
    model = corrsel.SureScreening(3, covariates="sex").set_output(transform=output)
    kept = model.fit_transform(make(frame), Y)
    assert type(kept).__module__.startswith(output)
    assert list(kept.columns) == ["g0", "g1", "g2", "sex"]
    assert [str(dtype).lower() for dtype in kept.dtypes][:3] == ["int8", "float32", "float64"]
    assert kept["sex"].to_list() == ["f", "m"] * 30


def test_new_sparse_data_stay_sparse():
    X, y = easy_problem(60, 500)
    model = corrsel.SpikeSlabRegression().fit(X, y)
    tall = sparse.vstack([sparse.csr_array(X), sparse.csr_array((40_000, 500))])  # 160 MB if dense
    tracemalloc.start()
    kept, predictions = model.transform(tall), model.predict(tall)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16e6
    assert sparse.issparse(kept)
    assert_allclose(predictions[:60], X @ model.coef_ + model.intercept_)
    assert_allclose(model.predict_interval(sparse.csr_array(X)), model.predict_interval(X))
    X[4, 7] = np.nan
    with pytest.raises(ValueError, match=r"1 NaN .* row 4, column 7"):
        model.predict(sparse.csc_array(X))

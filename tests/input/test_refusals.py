"""Input that must be refused, with a message that names the cause and the cure."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import Lasso

import corrsel
from helpers.estimators import ALL, each, easy_problem, fit

X, Y = easy_problem(30, 8)
FRAME = pd.DataFrame(X, index=[f"s{i}" for i in range(30)]).add_prefix("g")
SERIES = pd.Series(Y, index=FRAME.index)

FITS = {name: clone(model).fit for name, model in ALL.items()} | {"fit_path": corrsel.fit_path}


def spoilt(values, place, value):
    values = values.copy()
    getattr(values, "iloc", values)[place] = value
    return values


CALLS = spoilt(np.ones((30, 8), dtype=np.int8), np.s_[3:5, 2], -127)
MISSING_CALL = "X has 2 .* -127, .* missing call .* row 3, column "

BAD_DATA = {
    "missing call": (CALLS, Y, None, MISSING_CALL + "2"),
    "sparse call": (sparse.csc_array(CALLS), Y, None, MISSING_CALL + "2"),
    "pandas call": (pd.DataFrame(CALLS).assign(a=-127.0), Y, None, MISSING_CALL + "2"),
    "polars call": (pl.DataFrame(CALLS).with_columns(a=-127), Y, None, MISSING_CALL + "'column_2'"),
    "Arrow text": (pa.table({"a": Y, "id": ["s"] * 30}), Y, None, "Column 'id' .* as covariates"),
    "Arrow null": (pa.table({"a": Y, "b": [None] + [True] * 29}), Y, None, "row 0, column 'b'"),
    "polars dates": (pl.DataFrame(X).with_columns(d=pl.date(2020, 1, 1)), Y, None, "Column 'd'"),
    "NaN": (spoilt(X, np.s_[3:5, 2], np.nan), Y, None, r"X has 2 NaN .* row 3, column 2\. Remove"),
    "infinity": (spoilt(FRAME, (4, 1), np.inf), Y, None, "row 's4', column 'g1'"),
    "NA": (spoilt(FRAME.astype("Float64"), (4, 1), pd.NA), Y, None, "row 's4', column 'g1'"),
    "None": (spoilt(FRAME.astype(object), (4, 1), None), Y, None, "row 's4', column 'g1'"),
    "null": (pl.DataFrame({"a": Y, "b": [None, *range(29)]}), Y, None, "row 0, column 'b'"),
    "masked": (np.ma.masked_equal(X, X[2, 3]), Y, None, "row 2, column 3"),
    "NaN, weight 0": (spoilt(X, (0, 2), np.nan), Y, np.arange(30), "row 0, column 2"),
    "huge": (spoilt(X, (1, 2), 1e300), Y, None, "huge .* row 1, column 2"),
    "NaN in y": (FRAME, spoilt(SERIES, 7, np.nan), None, r"y has 1 NaN .* 's7'\. Drop those"),
    "NaN weight": (X, Y, spoilt(np.ones(30), 7, np.nan), "sample_weight has 1 NaN .* row 7"),
    "text": (FRAME.assign(sex="f"), Y, None, "Column 'sex' of X .* Encode it"),
    "decimal commas": (FRAME.assign(g2="1,5"), Y, None, "Column 'g2' .* decimal mark"),
    "category": (FRAME.assign(batch=pd.Categorical([1, 2] * 15)), Y, None, "Column 'batch'"),
    "dates": (FRAME.assign(day=pd.Timestamp(0)), Y, None, "Column 'day'"),
    "polars text": (pl.DataFrame({"a": Y, "id": FRAME.index.tolist()}), Y, None, "Column 'id'"),
    "text in a list": ([[v, "a"] for v in Y], Y, None, "Column 1 of X holds text such as 'a'"),
    "lengths": (X, Y[1:], None, r"\(30, 8\) and y has shape \(29,\)"),
    "transposed": (X.T, Y, None, "X looks transposed"),
    "row order": (FRAME, SERIES[::-1], None, r"mismatched\. Align them with y\.loc\[X\.index\]"),
    "row numbers as text": (
        FRAME.set_axis(np.arange(1, 31).astype(str)),
        SERIES.set_axis(np.arange(30, 0, -1)),
        None,
        "mismatched. Give the labels one type",
    ),
    "lazy frame": (pl.DataFrame(X).lazy(), Y, None, r"got a LazyFrame.*collect\(\)"),
    "dictionary": (FRAME.to_dict("list"), Y, None, "X must be .*; got a dict"),
    "y by name": (FRAME, "g0", None, "y must be .*; got a str"),
    "other rows dropped": (FRAME[1:], SERIES[:-1], None, "mismatched"),
    "weights' order": (FRAME, Y, SERIES.abs()[::-1], "sample_weight.loc"),
    "several y": (X, X[:, :2], None, "y must be one numeric column.*fit_many"),
    "negative weight": (X, Y, spoilt(np.ones(30), 7, -2), "must not be negative; got -2 in row 7"),
    "one row": (X[:1], Y[:1], None, "at least 2"),
    "no columns": (X[:, :0], Y, None, "0 feature"),
}


@pytest.mark.parametrize(("X", "y", "weights", "message"), BAD_DATA.values(), ids=BAD_DATA)
def test_bad_data(X, y, weights, message):
    for run in FITS.values():
        with pytest.raises(ValueError, match=message):
            run(X, y, sample_weight=weights)


def test_rows_without_labels_in_common_are_taken_in_order():
    for frame in FRAME, FRAME.set_axis(np.arange(30) * 2):
        assert corrsel.PCSimple().fit(frame, pd.Series(Y)).get_support()[0]


NEW_DATA = {
    "missing": (FRAME.drop(columns="g3"), "Missing: 'g3'"),
    "renamed": (FRAME.rename(columns={"g3": "G3"}), "Missing: 'g3'. Not seen in fit: 'G3'"),
    "misplaced": (FRAME.iloc[:, [1, 0, *range(2, 8)]], "Misplaced: 'g1', 'g0'"),
}


@each(ALL)
def test_new_data_with_other_columns(estimator):
    model = fit(estimator, FRAME, Y)
    for frame, message in NEW_DATA.values():
        for method in {"transform", "predict"} & set(dir(model)):
            with pytest.raises(ValueError, match=message):
                getattr(model, method)(frame)


@each(ALL)
@pytest.mark.parametrize(
    ("X", "key", "message"),
    [
        (FRAME, "G1", "covariates names 'G1', which is not a column of X"),
        (FRAME, "g11", "The closest are 'g1'"),
        (X, "age", "X has no column names"),
        (X, 8, "indices from 0 to 7; got 8"),
        (FRAME.rename(columns={"g2": "g1"}), "g1", "columns 1, 2 of X all have that name"),
        (pd.DataFrame(X, columns=range(1, 9)), 3, "both an index and another column's label"),
    ],
)
def test_unknown_or_ambiguous_covariates(estimator, X, key, message):
    with pytest.raises(ValueError, match=message):
        fit(estimator, X, Y, covariates=[key])


BAD_PARAMETERS = {
    "penalty": "ridge",
    "criterion": "aic",
    "alpha": -1,
    "l1_ratio": 0,
    "concavity": 0.5,
    "ebic_gamma": np.nan,
    "max_features": 2.5,
    "refit": "no",
    "r2_threshold": 1.5,
    "objective": "a",
    "span_check": "median",
    "n_components": 0,
    "screen": 0.5,
    "precision": "glasso",
    "preconditioner": "pca",
    "strength": -1,
    "cutoff": 0.5,
    "q": 0,
    "pfer": 0,
    "assumption": "convex",
    "n_pairs": 10**9,
    "n_features": 0,
    "significance": 5,
    "fdr": 2,
    "n_jobs": 0,
    "random_state": "seed",
}


@each(ALL)
def test_bad_parameters(estimator):
    for name in BAD_PARAMETERS.keys() & estimator.get_params().keys():
        value = BAD_PARAMETERS[name]
        with pytest.raises(ValueError, match=f"{name} must be .*; got {value!r}"):
            fit(estimator, X, Y, **{name: value})


def test_more_folds_than_rows():
    with pytest.raises(ValueError, match=r"cv.* from 2 to 30; got 31"):
        corrsel.GCSRegression(criterion="cv", cv=31).fit(X, Y)


TOO_LARGE = """
import resource, numpy as np, pytest, corrsel
from scipy import sparse
X = np.random.default_rng(0).integers(0, 3, (10_050, 10_050), dtype=np.int8).astype(float)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 700 * 2**20,) * 2)
for huge in sparse.eye(10**5, 10**6), np.broadcast_to(1.0, (10**5, 10**6)):
    with pytest.raises(ValueError, match="800 GB .* SureScreening"):
        corrsel.fit_path(huge, np.zeros(10**5))
for model in corrsel.GCSRegression(), corrsel.SPACRegression(), corrsel.PreconditionedRegression():
    with pytest.raises(ValueError, match="10,050 x 10,050 .* n_components"):
        model.fit(X, X[0])
with pytest.raises(ValueError, match="alphas must be an integer from 1 to 100000"):
    corrsel.fit_path(X[:9], X[0, :9], alphas=10**10)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a cap on address space")
def test_jobs_past_a_size_limit_are_refused_under_a_memory_cap():
    subprocess.run([sys.executable, "-c", TOO_LARGE], check=True)


@pytest.mark.parametrize("inner", [None, corrsel.SureScreening()])
def test_halves_need_two_rows(inner):
    with pytest.raises(ValueError, match=r"at least 4 samples.*got 3"):
        corrsel.StabilitySelection(inner).fit(X[:3], Y[:3])


def test_groups_are_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="groups have no effect"):
        corrsel.GCSRegression(criterion="bic").fit(X, Y, groups=np.arange(30) // 2)


def test_scoring_against_reordered_rows():
    frame, y = pd.DataFrame(X), pd.Series(Y)
    with pytest.raises(ValueError, match="mismatched"):
        corrsel.PenalizedRegression().fit(frame, y).score(frame, y[::-1])


def test_weights_for_another_librarys_selector():
    with pytest.raises(ValueError, match="sample_weight needs"):
        corrsel.StabilitySelection(Lasso()).fit(X, Y, np.arange(30))


@each(ALL)
def test_groups_with_a_missing_label(estimator):
    with pytest.raises(ValueError, match="none may be missing"):
        clone(estimator).fit(X, Y, groups=[None, *"ab" * 14, "c"])

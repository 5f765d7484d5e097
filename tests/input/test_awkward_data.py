"""Data that must give the same result as clean data, for every estimator."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import DataConversionWarning

from corrsel import datasets, fit_path
from helpers.data import real_data
from helpers.estimators import (
    ALL,
    PATH_BASED,
    REGRESSORS,
    SELECTIVE,
    each,
    easy_problem,
    fit,
    selected,
    shuffled,
)

DETERMINISTIC = {
    name: model
    for name, model in ALL.items()
    if name not in {"mcp-cv", "gcs", "gcs-large", "spike-slab", "stability"}
}


@each(ALL)
def test_constant_columns_change_nothing(estimator):
    X, y = easy_problem()
    weights = np.random.default_rng(0).uniform(0.5, 2, 80)
    rounded = np.resize([0.3, 0.1 + 0.2], 80)
    padded = np.column_stack([np.zeros(80), np.full(80, 7), np.full(80, 0.1), rounded, X])
    model = fit(estimator, padded, y, weights)
    assert model.get_support(True).tolist() == [j + 4 for j in selected(estimator, X, y, weights)]
    assert not getattr(model, "coef_", np.zeros(4))[:4].any()


@each(SELECTIVE)
def test_columns_that_are_constant_within_a_fold_or_half(estimator):
    X, y = easy_problem()
    X[:, 100:] = np.eye(80, 20)
    assert selected(estimator, X, y)[:3] == [0, 1, 2]


@each(ALL)
@pytest.mark.parametrize("y_unit", [1e-9, 1e9])
def test_units_and_offsets_change_no_selection(estimator, y_unit):
    X, y = easy_problem()
    moved = X.copy()
    moved[:, 0] *= 1e-12
    moved[:, 1] += 1e9
    moved[:, 2] *= -1e12
    assert selected(estimator, moved, y * y_unit) == selected(estimator, X, y)


@each(ALL)
def test_copies_do_not_split_the_vote(estimator):
    X, y = easy_problem()
    jitter = 1e-10 * np.random.default_rng(0).standard_normal(80)
    copies = [X[:, 0], -X[:, 0], 3 * X[:, 1] + 5, X[:, 2] + jitter, *[X[:, 1]] * 265]
    model = fit(estimator, np.column_stack([X, *copies]), y)
    assert model.get_support(True).tolist() == selected(estimator, X, y)
    assert model.summary().copies[["x0", "x2"]].tolist() == ["x120, x121", "x123"]


@each(PATH_BASED)
def test_of_copies_a_covariate_is_kept_and_then_the_smallest_factor(estimator):
    X, y = easy_problem()
    X[:, 118], X[:, 119] = X[:, 0], X[:, 1]
    kept = selected(estimator, X, y, covariates=118, penalty_factor={119: 0.9})
    assert (kept[0], kept[-2:]) == (2, [118, 119])


@each(ALL)
@pytest.mark.filterwarnings("ignore:Models were limited")
def test_the_copies_in_west(estimator):
    X = real_data("west")[0].to_numpy()
    _, first, counts = np.unique(X, axis=1, return_index=True, return_counts=True)
    signal = first[counts.argmax()]
    table = fit(estimator, X, X[:, signal]).summary(runners_up=10**4)
    assert table.index.isin([f"x{j}" for j in first]).all()
    assert len(table.copies[f"x{signal}"].split(", ")) == counts.max() - 1 == 264


@each(SELECTIVE)
def test_columns_in_another_order(estimator):
    X, y = easy_problem()
    order = shuffled(120)
    assert sorted(order[selected(estimator, X[:, order], y)]) == selected(estimator, X, y)


@each(DETERMINISTIC)
@pytest.mark.filterwarnings("ignore:Models were limited")
@settings(max_examples=10)
@given(n=st.integers(12, 60), p=st.integers(4, 150), seed=st.integers(0, 2**32))
def test_permuting_shifting_and_rescaling_only_permute_the_result(estimator, n, p, seed):
    X, y, _ = datasets.make_autoregressive(n, p, 3, correlation=0.7, random_state=seed)
    rng = np.random.default_rng(seed)
    rows, columns = rng.permutation(n), rng.permutation(p)
    moved = (X + rng.normal(0, 100, p)) * 10 ** rng.uniform(-6, 6, p) * rng.choice([-1, 1], p)
    found = selected(estimator, moved[np.ix_(rows, columns)], 5 - 1e3 * y[rows])
    assert sorted(columns[found]) == selected(estimator, X, y)


def _shapes():
    rng = np.random.default_rng(0)
    return {
        "p = 1": rng.standard_normal((30, 1)),
        "n = 5": rng.standard_normal((5, 40)),
        "tall": rng.standard_normal((3000, 6)),
        "repeated rows": rng.standard_normal((15, 40)).repeat(4, axis=0),
        "rank 3": rng.standard_normal((50, 3)) @ rng.standard_normal((3, 60)),
        "binary": rng.integers(0, 2, (60, 80)),
        "genotypes": rng.integers(0, 3, (60, 80)),
    }


@each(ALL)
@pytest.mark.parametrize("shape", _shapes())
def test_extreme_shapes_give_a_sensible_fit(estimator, shape):
    X = _shapes()[shape]
    y = 3 * X[:, 0] + 0.01 * np.random.default_rng(1).standard_normal(len(X))
    options = {"q": 1} if "q" in estimator.get_params() else {}
    table = fit(estimator, X, y, **options).summary()
    assert np.isfinite(table.coef).all() or shape == "n = 5"
    if shape not in {"n = 5", "rank 3"}:
        assert table.selected["x0"]
        assert table.coef["x0"] == pytest.approx(3, abs=0.05)


@each(ALL)
@pytest.mark.parametrize("constant", ["y", "X"])
def test_nothing_varies(estimator, constant):
    X, y = easy_problem()
    X, y = (X, np.full(80, 0.1)) if constant == "y" else (np.ones_like(X), y)
    options = {"q": None} if "q" in estimator.get_params() else {}
    model = fit(estimator, X, y, **options)
    assert not model.get_support().any()
    assert not model.summary().selected.any()
    if hasattr(model, "predict"):
        assert_allclose(model.predict(X), y.mean())


@each(SELECTIVE)
def test_y_exactly_a_sum_of_two_columns(estimator):
    X = easy_problem()[0]
    assert selected(estimator, X, X[:, 4] + X[:, 9]) == [4, 9]


@each({name: SELECTIVE[name] for name in ("lasso", "gcs", "spike-slab")})
def test_an_exact_sum_among_close_correlates(estimator):
    X = real_data("gasoline")[0].to_numpy()
    assert selected(estimator, X, X[:, 150] + X[:, 155]) == [150, 155]


def _containers(X, folder):
    frame = pd.DataFrame(X).add_prefix("g")
    np.save(folder / "X.npy", X)
    frozen = X.copy()
    frozen.flags.writeable = False
    mixed = frame.astype({"g0": "Int64", "g1": "Float32", "g2": "int8", "g119": "boolean"})
    yield from (X.astype(np.float32), X.astype(np.int16), X.astype(">f8"), X.tolist(), frozen)
    yield from (np.asfortranarray(X), X.repeat(2, axis=1)[:, ::2], X[::-1].copy()[::-1])
    yield np.load(folder / "X.npy", mmap_mode="r")
    yield from (sparse.csr_matrix(X), sparse.coo_array(X), np.ma.masked_invalid(X))
    yield from (frame, mixed, frame.astype(object), frame.astype(pd.SparseDtype(float, 0)))
    yield pl.DataFrame(frame.to_dict("list")).cast({"g0": pl.Int32, "g119": pl.Boolean})
    decimals = pl.DataFrame(frame.to_dict("list")).cast({"g0": pl.Decimal(9, 2)})
    yield from (decimals, decimals.to_arrow(), pa.RecordBatch.from_pandas(mixed))
    yield decimals.to_pandas(use_pyarrow_extension_array=True)
    yield from (pd.DataFrame(X), pd.DataFrame(X, columns=["a", 1] * 60))


def _contents(container):
    if isinstance(container, pd.DataFrame):
        return container.to_csv(), container.dtypes.tolist()
    if isinstance(container, pl.DataFrame):
        return container.rows(), container.schema
    return pickle.dumps(container)


@each(ALL)
def test_any_container_gives_the_same_result_and_is_left_unchanged(estimator, tmp_path):
    X, y = easy_problem()
    X = np.round(4 * X)
    X[:, 119] = X[:, 119] > 0
    before = X.copy(), y.copy()
    expected = fit(estimator, X, y).summary().coef.to_numpy()
    for container in _containers(X, tmp_path):
        contents = _contents(container)
        model = fit(estimator, container, y)
        assert_allclose(model.summary().coef, expected, rtol=1e-9)
        assert_array_equal(
            np.ravel(model.transform(container).sum(axis=0)), X.sum(axis=0)[model.get_support()]
        )
        if hasattr(model, "predict"):
            assert_allclose(model.predict(container), model.predict(X), atol=1e-9)
        assert _contents(container) == contents
    for container in y.tolist(), pd.Series(y, dtype="Float64"), pl.Series(y), pa.chunked_array([y]):
        contents = _contents(container)
        assert_array_equal(fit(estimator, X, container).summary().coef, expected)
        assert _contents(container) == contents
    with pytest.warns(DataConversionWarning):
        assert_array_equal(fit(estimator, X, pd.DataFrame(y)).summary().coef, expected)
    assert (X.tobytes(), y.tobytes()) == (before[0].tobytes(), before[1].tobytes())


def test_fit_path_takes_any_container(tmp_path):
    X, y = easy_problem()
    X = np.round(4 * X)
    X[:, 119] = X[:, 119] > 0
    expected = fit_path(X, y).coef.toarray()
    for container in _containers(X, tmp_path):
        assert_allclose(fit_path(container, y[:, None]).coef.toarray(), expected, atol=1e-12)


@each(PATH_BASED)
def test_factors_of_zero_and_infinity(estimator):
    X, y = easy_problem()
    kept = selected(estimator, X, y, penalty_factor={0: np.inf, 50: 0})
    assert 0 not in kept
    assert 50 in kept
    model = fit(estimator, X[:, :9], y, penalty_factor=np.zeros(9))
    expected = np.linalg.lstsq(np.column_stack([X[:, :9], np.ones(80)]), y, rcond=None)[0]
    assert_allclose([*model.coef_, model.intercept_], expected)


@each(ALL)
def test_zero_weights_are_removed_rows_and_weights_are_relative(estimator):
    X, y = easy_problem(100)
    weights = np.resize([0, 1, 2, 3, 1.5], 100)
    used = weights > 0
    y[~used] = 1e6
    weighted, removed = (
        fit(estimator, X, y, 1e5 * weights),
        fit(estimator, X[used], y[used], weights[used]),
    )
    assert_allclose(weighted.summary().coef, removed.summary().coef, atol=1e-9)


@each({name: PATH_BASED[name] for name in ("lasso", "enet", "scad", "mcp")})
def test_at_a_fixed_alpha_integer_weights_are_repeated_rows(estimator):
    X, y = easy_problem()
    counts, options = np.resize([1, 2, 3], 80), {"alpha": 0.15, "refit": False, "covariates": 8}
    repeated = fit(estimator, X.repeat(counts, axis=0), y.repeat(counts), **options)
    assert_allclose(fit(estimator, X, y, counts, **options).coef_, repeated.coef_, atol=1e-8)


@each(REGRESSORS)
def test_a_full_set_of_dummies_as_covariates(estimator):
    X, y = easy_problem()
    X[:, 117:] = np.eye(3)[np.arange(80) % 3]
    y = y + X[:, 117:] @ [5, 0, -5]
    model = fit(estimator, X, y, covariates=[117, 118, 119])
    assert model.get_support()[[0, 1, 2, 117, 118, 119]].all()
    assert model.score(X, y) > 0.98


@each(SELECTIVE)
def test_copies_of_rows_are_not_more_samples(estimator):
    X, y = easy_problem(40)
    y += 2 * np.random.default_rng(1).standard_normal(40)
    rows = np.r_[np.arange(40), np.random.default_rng(2).integers(0, 40, 50)]
    model = fit(estimator, X[rows], y[rows])
    assert model.noise_.lost_dof == 50
    assert len(set(model.get_support(True)) ^ set(selected(estimator, X, y))) <= 1


def test_equal_rows_whose_responses_differ_are_replicates():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((10, 50)).repeat(20, axis=0)
    y = (X[:, 0] + rng.standard_normal(200)).round()
    table = fit(PATH_BASED["lasso"], X, y, criterion="bic").tuning_table()
    assert table.score[0] == pytest.approx(200 * np.log(y.var()))

"""Reads the X that a fitted model is applied to."""

import narwhals as nw
import numpy as np
from scipy.sparse import issparse

from corrsel._input.arrays import as_table, check_finite, to_floats, to_sparse_floats
from corrsel._input.columns import Columns
from corrsel._input.data import check_matrix
from corrsel._input.frames import column_labels, get_columns, is_frame, is_pandas, wrap
from corrsel._input.levels import Categories, check_seen, encode, set_aside
from corrsel._support.types import Indices, Table


def read_new(X: Table, columns: Columns, owner: str) -> Table:
    """Float64 values, with the indicators that the fit had. A sparse X stays sparse."""
    values, categories = _read(as_table("X", X), columns, owner)
    check_seen(categories, columns)
    return encode(values, categories, columns)


def keep_columns(X: Table, columns: Columns, owner: str, kept: Indices, output: str) -> Table:
    """Some columns in their own types. `output` is scikit-learn's, as in `set_output`."""
    X = as_table("X", X)
    values, _ = _read(X, columns, owner)
    if not is_frame(X):
        return X.tocsr()[:, kept] if issparse(X) else np.asarray(X)[:, kept]
    if not kept.size:
        return values[:, kept]
    frame = X.iloc[:, kept] if is_pandas(X) else wrap(X)[:, kept.tolist()]
    if output == ("pandas" if is_pandas(X) else str(frame.implementation)):
        return nw.to_native(frame, pass_through=True)
    if output == "default" and (array := frame.to_numpy()).dtype.kind in "biuf":
        return array
    arrays = [column.to_numpy() for column in get_columns(X, kept)]
    for i, j in enumerate(kept):
        if arrays[i].dtype.kind in "OU":
            # Text must not turn its neighbours into text, nor decimals stay objects.
            arrays[i] = arrays[i].astype(object) if j in columns.levels else values[:, j]
    if output not in {"pandas", "polars"}:
        return np.column_stack(arrays)
    # scikit-learn names the columns.
    named = {str(i): array for i, array in enumerate(arrays)}
    return nw.from_dict(named, backend="pandas" if output == "pandas" else "polars").to_native()


def _read(X: Table, columns: Columns, owner: str) -> tuple[Table, Categories]:
    columns.check_same(column_labels(X))
    check_matrix(X)
    if X.shape[1] != columns.given:
        raise ValueError(
            f"X has {X.shape[1]} features, but {owner} is expecting {columns.given} features as "
            "input."
        )
    if issparse(X) and columns.levels:
        raise ValueError(f"{owner} has categorical covariates, so X must be a frame, not sparse.")
    numbers, categories = set_aside(X, list(columns.levels))
    values = to_sparse_floats(X) if issparse(X) else to_floats("X", numbers)
    check_finite("X", values, X)
    return values, categories

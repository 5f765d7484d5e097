"""Checks that X, y and the weights are sound and belong together."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import DataConversionWarning

from corrsel._input.arrays import as_table, check_finite, to_floats
from corrsel._input.columns import Columns
from corrsel._input.frames import column_labels, is_pandas
from corrsel._input.levels import add_levels, decode, encode, find_categorical, set_aside
from corrsel._support.types import Array, ColumnKeys, Mask, Table


@dataclass(frozen=True)
class Data:
    """The predictors and weights, as plain arrays that may share the caller's memory.

    X is not yet known to be finite: preparing it finds that out without another pass.
    """

    X: Array
    weights: Array
    columns: Columns
    groups: NDArray[Any] | None
    table: Table  # X as it was given

    @property
    def shape(self) -> tuple[int, int]:
        """That of X as it was given."""
        return len(self.X), self.columns.given

    def subset(self, rows: Mask) -> "Data":
        """What reading only these rows would give."""
        if rows.all():
            return self
        X, weights, columns = self.X[rows], self.weights[rows], self.columns
        labels = None if columns.row_labels is None else columns.row_labels[rows]
        categories = decode(X, columns)
        columns = replace(columns, n_rows=len(X), row_labels=labels)
        columns = add_levels(columns, categories, weights > 0)
        X = encode(X[:, : columns.given], categories, columns)
        groups = None if self.groups is None else self.groups[rows]
        return Data(X, weights / weights.max(), columns, groups, None)


def check_matrix(X: Table) -> None:
    if len(X.shape) != 2:
        raise ValueError(
            f"X must have rows and columns; got shape {X.shape}. Reshape your data with "
            "X.reshape(-1, 1) if it is one variable, or X.reshape(1, -1) if it is one sample."
        )
    for length, unit in zip(X.shape, ("sample", "feature"), strict=True):
        if length == 0:
            raise ValueError(
                f"X has 0 {unit}(s) (shape={X.shape}) while a minimum of 1 is required."
            )


def read_data(
    X: Table,
    sample_weight: Table = None,
    groups: Table = None,
    covariates: Iterable[ColumnKeys] = (),
) -> Data:
    """Columns that any of `covariates` names may hold text or categories."""
    X = as_table("X", X)
    check_matrix(X)
    columns = Columns(X.shape[1], column_labels(X), X.shape[0], X.index if is_pandas(X) else None)
    named = {j for keys in covariates for j in columns.find("covariates", keys).tolist()}
    numbers, categories = set_aside(X, find_categorical(X, sorted(named)))
    values = to_floats("X", numbers)
    weights = np.ones(len(values))
    if sample_weight is not None:
        weights = _read_column("sample_weight", sample_weight, X, values.shape)
        if weights.min() < 0:
            raise ValueError(
                f"sample_weight must not be negative; got {weights.min():g} in row "
                f"{weights.argmin()}."
            )
        if not weights.any():
            raise ValueError("sample_weight is all zero; at least two weights must be positive.")
        weights = weights / weights.max()
    if np.count_nonzero(weights) < 2:
        raise ValueError("X has 1 sample with positive weight; at least 2 are needed.")
    if groups is not None:
        check_rows("groups", groups, np.atleast_1d(groups).shape, X, values.shape)
        groups = np.asarray(groups)
    columns = add_levels(columns, categories, weights > 0)
    return Data(encode(values, categories, columns), weights, columns, groups, X)


def read_response(y: Table, X: Table, data: Data) -> Array:
    return _read_column("y", y, X, data.shape)


def check_given(y: Table) -> None:
    if y is None:
        raise ValueError("Fitting requires y to be passed, but the target y is None.")


def warn_if_column(y: Table) -> None:
    """scikit-learn asks this of every estimator."""
    if np.asarray(y).shape[1:] == (1,):
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected; it is used as one.",
            DataConversionWarning,
            stacklevel=4,
        )


def check_rows(
    name: str, table: Table, shape: tuple[int, ...], X: Table, X_shape: tuple[int, ...]
) -> None:
    """Refuse a table whose rows cannot be those of X."""
    if shape[0] != X_shape[0]:
        hint = " X looks transposed: samples go in rows, so pass X.T." * (shape[0] == X_shape[1])
        raise ValueError(
            f"X has shape {X_shape} and {name} has shape {shape}, but they need the same number "
            f"of rows.{hint}"
        )
    if is_pandas(X) and is_pandas(table) and _mismatched(X.index, table.index):
        first = "" if X.index.dtype == table.index.dtype else "Give the labels one type. "
        raise ValueError(
            f"X and {name} have row labels in common but in a different order, so their rows "
            f"would be mismatched. {first}Align them with {name}.loc[X.index], or pass "
            f"{name}.to_numpy() if the order is right as it stands."
        )


def _mismatched(first: Table, second: Table) -> bool:
    if first.equals(second):
        return False
    left, right = first.to_flat_index(), second.to_flat_index()
    # Labels 0, 1, 2, ... are no labels at all, and meet others only by chance.
    unlabelled = any(index.tolist() == list(range(len(index))) for index in (left, right))
    if "string" in (left.inferred_type, right.inferred_type):
        # Numbers that were read as a table's header are text, and the same in a column are not.
        left, right = left.astype(str), right.astype(str)
    shared = left.isin(right) | right.isin(left)
    if left.isin(right).all() and right.isin(left).all():
        return left.tolist() != right.tolist()
    return not unlabelled and left[shared].tolist() != right[shared].tolist()


def _read_column(name: str, table: Table, X: Table, X_shape: tuple[int, ...]) -> Array:
    values = to_floats(name, table)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        hint = " corrsel.fit_many takes several responses." * (name == "y" and values.ndim == 2)
        raise ValueError(f"{name} must be one numeric column; got shape {values.shape}.{hint}")
    check_rows(name, table, values.shape, X, X_shape)
    check_finite(name, values, table)
    return values

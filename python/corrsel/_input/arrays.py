"""Turns arrays, frames and sparse matrices, as users hold them, into finite float64 arrays."""

from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from scipy.sparse import issparse

from corrsel._input.limits import check_cells
from corrsel._support.types import Array, Labels, Table

# Sums of squares stay far from overflow below this.
LARGEST_VALUE = 1e100


def is_pandas(table: Table) -> bool:
    return hasattr(table, "iloc")


def _is_frame(table: Table) -> bool:
    # Asked of the type, as polars takes milliseconds to list these for a wide frame.
    return hasattr(type(table), "columns") and hasattr(type(table), "dtypes")


def column_labels(table: Table) -> Labels | None:
    """The column labels of a pandas or polars frame."""
    return np.array(table.columns, dtype=object) if _is_frame(table) else None


def to_floats(name: str, table: Table) -> Array:
    """Return contiguous float64 values, without a copy where the table already holds them."""
    if hasattr(table, "shape"):
        check_cells(name, table.shape)
    elif isinstance(table, str | Mapping) or hasattr(type(table), "collect"):
        raise ValueError(
            f"{name} must be an array, a series or a data frame; got a {type(table).__name__}. "
            "Pass the values themselves, as in frame[name], DataFrame(mapping) or lazy.collect()."
        )
    if issparse(table):
        table = table.toarray()
    elif _is_frame(table) or hasattr(table, "to_frame"):
        table = _from_frame(name, table)
    elif np.ma.isMaskedArray(table):
        table = np.ma.filled(table.astype(np.float64), np.nan)
    values = np.asarray(table)
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if values.dtype.kind not in "biuf":
        values = _from_objects(name, values, table)
    return np.require(values, np.float64, ["F" if values.flags.f_contiguous else "C", "A"])


def check_finite(name: str, values: Array, table: Table) -> None:
    """`table` is what the values came from, and supplies the names for the message."""
    flat = values.ravel(order="K")
    with np.errstate(all="ignore"):
        if flat @ flat < LARGEST_VALUE**2:
            return
    bad, kind = ~np.isfinite(values), "NaN or infinite"
    cure = "Remove or impute them, for instance with sklearn.impute.SimpleImputer."
    if not bad.any():
        bad, kind = np.abs(values) > LARGEST_VALUE, f"huge (above {LARGEST_VALUE:g})"
        cure = "Rescale them, or remove them if they mark missing values."
    if bad.any():
        row, *column = (int(i) for i in np.unravel_index(bad.argmax(), bad.shape))
        place = f"row {_label(table.index if is_pandas(table) else None, row)}"
        if column:
            place += f", column {_label(column_labels(table), column[0])}"
        raise ValueError(f"{name} has {bad.sum()} {kind} value(s), the first at {place}. {cure}")


def _label(labels: Any, position: int) -> str:
    return repr(position if labels is None else np.array(labels, dtype=object)[position])


def _refuse_column(name: str, column: str, kind: str) -> NoReturn:
    if name not in {"y", "sample_weight"}:
        raise ValueError(
            f"Column {column} of {name} holds {kind}, not numbers. Encode it, for instance with "
            "pandas.get_dummies, or drop it. If it was meant to be numeric, check the decimal "
            "mark and the missing-value markers that it was read with."
        )
    raise ValueError(f"{name} must be one numeric column, but it holds {kind}. Encode it first.")


def _from_frame(name: str, table: Table) -> Any:
    frame = table if _is_frame(table) else table.to_frame()
    pandas = is_pandas(frame)
    dtypes = frame.dtypes.to_numpy().tolist() if pandas else frame.dtypes
    for dtype in dict.fromkeys(dtypes):
        if pandas:
            # Plain objects are looked at one by one; a transposed frame keeps numbers that way.
            numeric = dtype.kind in "biufc" or dtype == np.dtype(object)
        else:
            numeric = dtype.is_numeric() or dtype.to_python() is bool
        if not numeric:
            column = _label(column_labels(frame), dtypes.index(dtype))
            _refuse_column(name, column, f"text, categories or dates ({dtype})")
    if not pandas:
        return table.to_numpy()
    if any(dtype.kind in "Oc" for dtype in set(dtypes)):
        values = table.to_numpy()
        return _from_objects(name, values, table) if values.dtype == object else values
    return table.to_numpy(dtype=np.float64, na_value=np.nan)


def _from_objects(name: str, values: Any, table: Table) -> Array:
    import pandas as pd

    if values.dtype.kind != "O":
        if isinstance(table, np.ndarray):
            _refuse_column(name, "0", f"text or dates ({values.dtype})")
        values = np.array(table, dtype=object)  # in a list, one string turns all into text
    # Text is refused even where it reads as a number: "1", "2", "3" may well be batches.
    if any(issubclass(kind, str | bytes) for kind in set(map(type, values.flat))):
        position, text = next(
            item for item in np.ndenumerate(values) if isinstance(item[1], str | bytes)
        )
        column = _label(column_labels(table), position[1] if len(position) > 1 else 0)
        _refuse_column(name, column, f"text such as {text!r}")
    return np.where(pd.isna(values), np.nan, values).astype(np.float64)

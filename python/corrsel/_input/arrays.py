"""Turns arrays, frames and sparse matrices, as users hold them, into finite float64 arrays."""

from collections.abc import Mapping
from typing import Any, NoReturn

import narwhals as nw
import narwhals.selectors as ncs
import numpy as np
from scipy.sparse import csr_array, issparse

from corrsel._input.frames import column_labels, is_lazy, is_pandas, wrap
from corrsel._input.limits import check_cells
from corrsel._support.types import Array, Table

# Sums of squares stay far from overflow below this.
LARGEST_VALUE = 1e100
_MISSING_CALL = -127  # in int8 genotypes, as PLINK's readers give them
_CURES = {
    "X": "Remove or impute them, for instance with sklearn.impute.SimpleImputer.",
    "y": "Drop those rows from X and y. corrsel.fit_many does so for each of its responses.",
}


def as_table(name: str, table: Table) -> Table:
    """Something with a shape, whose values are at hand."""
    if issparse(table):  # one format is also a mapping
        return table
    if isinstance(table, str | Mapping) or is_lazy(table):
        raise ValueError(
            f"{name} must be an array, a series or a data frame in memory; got a "
            f"{'lazy ' * hasattr(table, 'compute')}{type(table).__name__}. Pass the values "
            "themselves, as in frame[name], DataFrame(mapping), lazy.collect() or, for Dask, "
            "frame.compute()."
        )
    if hasattr(table, "shape"):
        return table
    values = np.asarray(table)
    # In a list, one string turns all into text.
    return np.array(table, dtype=object) if values.dtype.kind in "US" else values


def to_floats(name: str, table: Table) -> Array:
    """Return contiguous float64 values, without a copy where the table already holds them."""
    table = as_table(name, table)
    check_cells(name, table.shape)
    wrapped = wrap(table)
    if is_pandas(table):
        values, is_int8 = _from_pandas(name, table)
    elif isinstance(wrapped, nw.DataFrame | nw.Series):
        values, is_int8 = _from_narwhals(name, wrapped)
    else:
        values = table.toarray() if issparse(table) else np.asarray(table)
        is_int8 = values.dtype == np.int8
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if values.dtype.kind not in "biuf":
        values = _from_objects(name, values, table)
    if np.ma.isMaskedArray(table):
        values = np.where(table.mask, np.nan, values)
    if name == "X" and np.any(is_int8):
        _check_calls((values == _MISSING_CALL) & is_int8, table)
    return np.require(values, np.float64, ["F" if values.flags.f_contiguous else "C", "A"])


def to_sparse_floats(X: Table) -> csr_array:
    values = csr_array(X)
    if values.dtype == np.int8:
        _check_calls(values == _MISSING_CALL, X)
    return csr_array((to_floats("X", values.data), values.indices, values.indptr), values.shape)


def check_finite(name: str, values: Table, table: Table) -> None:
    """`table` is what the values came from, and supplies the names for the message."""
    stored = values.data if issparse(values) else values
    flat = stored.ravel(order="K")
    with np.errstate(all="ignore"):
        if flat @ flat < LARGEST_VALUE**2:
            return
    bad, kind = ~np.isfinite(stored), "NaN or infinite value(s)"
    cure = _CURES.get(name, "Correct or remove them.")
    if not bad.any():
        bad, kind = np.abs(stored) > LARGEST_VALUE, f"huge (above {LARGEST_VALUE:g}) value(s)"
        cure = "Rescale them, or remove them if they mark missing values."
    if issparse(values):
        bad = csr_array((bad, values.indices, values.indptr), values.shape)
    refuse_cells(name, bad, table, kind, cure)


def refuse_cells(name: str, bad: Any, table: Table, kind: str, cure: str) -> None:
    """If any cell is `bad`, say how many are and where the first is."""
    if count := bad.sum():
        row, *column = (int(places[0]) for places in bad.nonzero())
        place = f"row {_label(table.index if is_pandas(table) else None, row)}"
        if column:
            place += f", column {_label(column_labels(table), column[0])}"
        raise ValueError(f"{name} has {count} {kind}, the first at {place}. {cure}")


def _check_calls(missing: Any, X: Table) -> None:
    kind = f"value(s) of {_MISSING_CALL}, which marks a missing call in int8 genotypes"
    cure = (
        f"Remove them, or impute them with SimpleImputer(missing_values={_MISSING_CALL}). If they "
        "are real values, convert X to another type."
    )
    refuse_cells("X", missing, X, kind, cure)


def _label(labels: Any, position: int) -> str:
    return repr(position if labels is None else np.array(labels, dtype=object)[position])


def _refuse_column(name: str, table: Table, position: int, kind: str) -> NoReturn:
    if name in {"y", "sample_weight"}:
        raise ValueError(
            f"{name} must be one numeric column, but it holds {kind}. Encode it first."
        )
    covariate = " Text and categories need no encoding if an estimator names them as covariates."
    raise ValueError(
        f"Column {_label(column_labels(table), position)} of {name} holds {kind}, not numbers. "
        f"Encode it, for instance with pandas.get_dummies, or drop it.{covariate * (name == 'X')} "
        "If it was meant to be numeric, check the decimal mark and the missing-value markers that "
        "it was read with."
    )


def _from_pandas(name: str, table: Table) -> tuple[Any, Any]:
    """The values, and which columns are int8. Wide frames have few distinct types."""
    from pandas.api.types import is_numeric_dtype

    dtypes = table.dtypes.to_numpy().tolist() if table.ndim == 2 else [table.dtype]
    distinct = dict.fromkeys(dtypes)
    for dtype in distinct:
        # Plain objects are looked at one by one; a transposed frame keeps numbers that way.
        if not (dtype.kind == "b" or is_numeric_dtype(dtype) or dtype == np.dtype(object)):
            _refuse_column(name, table, dtypes.index(dtype), f"text, categories or dates ({dtype})")
    int8 = {dtype for dtype in distinct if "int8" in str(dtype).lower() and dtype.kind == "i"}
    is_int8 = bool(int8) and np.array([dtype in int8 for dtype in dtypes])
    if any(dtype.kind in "Oc" for dtype in distinct):
        return table.to_numpy(), is_int8
    return table.to_numpy(dtype=np.float64, na_value=np.nan), is_int8


def _from_narwhals(name: str, table: Any) -> tuple[Any, Any]:
    """The values, and which columns are int8."""
    frame = table if isinstance(table, nw.DataFrame) else table.to_frame()
    # Selectors, as the whole schema of a wide frame takes longer to read than its values.
    usual = ncs.by_dtype(nw.Float64, nw.Float32, nw.Int64, nw.Int32, nw.Int8, nw.UInt8, nw.Boolean)
    others = frame.select(~usual).schema
    for column, dtype in others.items():
        if not dtype.is_numeric():
            kind = f"text, categories or dates ({type(dtype).__name__})"
            _refuse_column(name, frame, frame.columns.index(column), kind)
    if decimals := [column for column, dtype in others.items() if dtype == nw.Decimal]:
        frame = frame.with_columns(nw.col(decimals).cast(nw.Float64))  # or NumPy gets objects
    values = frame.to_numpy() if frame.shape[1] else np.empty(frame.shape)
    int8 = set(frame.select(ncs.by_dtype(nw.Int8)).columns)
    is_int8 = bool(int8) and np.array([column in int8 for column in frame.columns])
    return values.reshape(table.shape), is_int8


def _from_objects(name: str, values: Any, table: Table) -> Array:
    import pandas as pd

    if values.dtype.kind != "O":
        _refuse_column(name, table, 0, f"text or dates ({values.dtype})")
    # Text is refused even where it reads as a number: "1", "2", "3" may well be batches.
    if any(issubclass(kind, str | bytes) for kind in set(map(type, values.flat))):
        position, text = next(
            item for item in np.ndenumerate(values) if isinstance(item[1], str | bytes)
        )
        column = position[1] if len(position) > 1 else 0
        _refuse_column(name, table, column, f"text such as {text!r}")
    return np.where(pd.isna(values), np.nan, values).astype(np.float64)

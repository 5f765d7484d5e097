"""Data frames: pandas' own, and any other that narwhals reads.

pandas is read directly, as narwhals refuses repeated labels and does not see inside its objects.
"""

from collections.abc import Iterable
from typing import Any

import narwhals as nw
import numpy as np

from corrsel._support.types import Labels, Table


def is_pandas(table: Table) -> bool:
    return hasattr(table, "iloc") and not hasattr(type(table), "compute")  # as Dask's frames do


def wrap(table: Table) -> Any:
    """A narwhals frame or series for another library's. Anything else stays as it is."""
    if is_pandas(table):
        return table
    if type(table).__name__ == "RecordBatch":  # NumPy would read it, and lose its names
        return nw.from_arrow(table, backend="pyarrow")
    return nw.from_native(table, pass_through=True, allow_series=True)


def is_frame(table: Table) -> bool:
    return table.ndim == 2 if is_pandas(table) else isinstance(wrap(table), nw.DataFrame)


def is_lazy(table: Table) -> bool:
    is_dask = hasattr(table, "npartitions") and hasattr(type(table), "loc")  # its series too
    return is_dask or isinstance(wrap(table), nw.LazyFrame)


def column_labels(table: Table) -> Labels | None:
    return np.array(wrap(table).columns, dtype=object) if is_frame(table) else None


def get_columns(frame: Table, positions: Iterable[int]) -> list[Any]:
    """As series, of pandas or narwhals."""
    if is_pandas(frame):
        return [frame.iloc[:, j] for j in positions]
    frame = wrap(frame)
    names = frame.columns
    return [frame.get_column(names[j]) for j in positions]


def with_zeros(frame: Table, positions: Iterable[int]) -> Table:
    """A frame with zeros in these columns, which shares the others."""
    if is_pandas(frame):
        frame = frame.copy(deep=False)
        for j in positions:
            frame.isetitem(j, np.zeros(len(frame)))
        return frame
    zeros = [nw.lit(0.0).alias(column.name) for column in get_columns(frame, positions)]
    return wrap(frame).with_columns(zeros).to_native()

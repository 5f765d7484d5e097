"""Text and categorical covariates, as indicators of their levels.

The user's columns keep their positions, and the indicators follow them. A covariate's own position
holds the indicator of its second level if it has two, and otherwise zeros. The first level's
indicator comes last, so it is the one that an intercept makes redundant.
"""

from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from corrsel._input.arrays import refuse_cells
from corrsel._input.columns import Columns, Levels, abridge
from corrsel._input.frames import get_columns, is_frame, is_pandas, with_zeros
from corrsel._support.types import Array, Mask, Table

# By position in X, a pandas.Categorical of each covariate's values.
Categories = dict[int, Any]


def find_categorical(X: Table, covariates: list[int]) -> list[int]:
    """Those of the covariates that hold text or categories."""
    if not (covariates and (is_frame(X) or np.dtype(X.dtype).kind in "OU")):
        return []
    pairs = zip(covariates, get_columns(_as_frame(X), covariates), strict=True)
    return [j for j, column in pairs if _is_categorical(column)]


def set_aside(X: Table, positions: list[int]) -> tuple[Table, Categories]:
    """X with zeros at these positions, and what they held."""
    if not positions:
        return X, {}
    X = _as_frame(X)
    categories = dict(zip(positions, map(_categorical, get_columns(X, positions)), strict=True))
    for j, values in categories.items():
        if values.isna().any():
            missing = np.outer(values.isna(), np.arange(X.shape[1]) == j)
            cure = "Drop those rows, or give them a level of their own, such as 'unknown'."
            refuse_cells("X", missing, X, "missing level(s) of a covariate", cure)
    return with_zeros(X, positions), categories


def add_levels(columns: Columns, categories: Categories, in_use: Mask) -> Columns:
    """The columns with an indicator for each level that the rows in use have."""
    count, levels = columns.given, {}
    for j, values in categories.items():
        labels = values[in_use].remove_unused_categories().categories
        own = [j] * (len(labels) == 2)
        added = np.arange(count, count + len(labels) - len(own))
        levels[j] = Levels(labels, np.roll([*own, *added], 1))
        count += len(added)
    return replace(columns, count=count, levels=levels)


def encode(values: Array, categories: Categories, columns: Columns) -> Array:
    """Add the indicators to the user's columns. A level that `columns` lacks has none."""
    if not categories:
        return values
    encoded = np.zeros_like(values, shape=(len(values), columns.count))
    encoded[:, : columns.given] = values
    for j, levels in columns.levels.items():
        codes = levels.labels.get_indexer(np.asarray(categories[j]))
        encoded[:, j] = 0
        encoded[codes >= 0, levels.places[codes[codes >= 0]]] = 1
    return encoded


def decode(encoded: Array, columns: Columns) -> Categories:
    import pandas as pd

    return {
        j: pd.Categorical.from_codes(encoded[:, levels.places].argmax(axis=1), levels.labels)
        for j, levels in columns.levels.items()
    }


def check_seen(categories: Categories, columns: Columns) -> None:
    for j, levels in columns.levels.items():
        found = categories[j].remove_unused_categories().categories
        if unseen := found[~found.isin(levels.labels)].tolist():
            raise ValueError(
                f"The covariate {columns.names([j])[0]!r} has the level(s) {abridge(unseen)}, not "
                f"seen in fit, so their effects are unknown. It had "
                f"{abridge(levels.labels.tolist())}. Drop those rows or give them a fitted level. "
                "To predict for new batches or subjects, pass them as groups, not as a covariate."
            )


def _as_frame(X: Table) -> Table:
    import pandas as pd

    return X if is_frame(X) else pd.DataFrame(X)


def _is_categorical(column: Any) -> bool:
    from pandas.api.types import is_numeric_dtype

    if not is_pandas(column):
        return column.dtype in (nw.String, nw.Categorical, nw.Enum)
    if str(column.dtype).startswith(("category", "dictionary")):
        return True
    return not is_numeric_dtype(column) and any(isinstance(value, str) for value in column)


def _categorical(column: Any) -> Any:
    """The levels are in their declared order, or else sorted."""
    import pandas as pd

    if str(column.dtype) == "category":
        return column.array
    declared = None if is_pandas(column) else getattr(column.dtype, "categories", None)
    return pd.Categorical(column.to_list(), declared)

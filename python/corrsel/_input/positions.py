"""Where the columns lie, along a genome or a spectrum."""

from dataclasses import dataclass

import numpy as np

from corrsel._input.arrays import to_floats
from corrsel._input.columns import Columns, abridge
from corrsel._input.frames import column_labels, is_pandas
from corrsel._support.types import Array, Indices, Table


@dataclass(frozen=True)
class Positions:
    values: Array  # one a column; NaN for a covariate
    codes: Indices  # each column's place among the chromosomes
    chromosomes: list[str]
    title: str


def read_positions(positions: Table, columns: Columns, covariates: Indices) -> Positions:
    """By name, from a pandas index of names. Otherwise in order, with or without the covariates."""
    import pandas as pd

    wanted = np.setdiff1d(np.arange(columns.given), covariates)
    title = "Column" if positions is None else str(getattr(positions, "name", None) or "position")
    table = _as_frame(np.arange(columns.given) if positions is None else positions)
    if (
        is_pandas(positions)
        and columns.labels is not None
        and not isinstance(table.index, pd.RangeIndex)
    ):
        names = pd.Index(columns.names(wanted))
        if missing := names[~names.isin(table.index)].tolist():
            raise ValueError(f"positions has no row for the columns {abridge(missing)}.")
        table = table[~table.index.duplicated()].loc[names]
    elif len(table) == columns.given:
        table = table.iloc[wanted]
    elif len(table) != len(wanted):
        raise ValueError(
            f"positions needs a row for each of the {columns.given} columns; got {len(table)}."
        )
    if table.isna().any(axis=None):
        raise ValueError("positions has missing values. Give every variable a place.")
    labels = table["chromosome"].astype(str)
    # Numbers in their order, and then X, Y and the like.
    names = sorted(
        labels.unique(), key=lambda name: (not any(map(str.isdigit, name)), len(name), name)
    )
    values, codes = np.full(columns.given, np.nan), np.full(columns.given, -1)
    values[wanted], codes[wanted] = table["position"], pd.Index(names).get_indexer(labels)
    if len(names) == 1 and names[0]:
        title += f" on chromosome {names[0]}"
    return Positions(values, codes, names, title[0].upper() + title[1:])


def _as_frame(positions: Table) -> Table:
    import pandas as pd

    labels, index = column_labels(positions), positions.index if is_pandas(positions) else None
    if labels is not None and "position" not in labels.tolist():
        raise ValueError(
            "positions must have a column 'position', and may have 'chromosome'; got "
            f"{abridge(labels.tolist())}."
        )
    values = to_floats("positions", positions if labels is None else positions["position"])
    if values.ndim != 1:
        raise ValueError(
            f"positions must be one number a column, or a frame; got shape {values.shape}."
        )
    has_chromosomes = labels is not None and "chromosome" in labels.tolist()
    chromosomes = np.asarray(positions["chromosome"]) if has_chromosomes else ""
    return pd.DataFrame({"chromosome": chromosomes, "position": values}, index=index)

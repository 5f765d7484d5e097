"""Reads class labels and survival times, and tells which kind an outcome is."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from corrsel._input.arrays import to_floats
from corrsel._input.data import Data, check_given, check_rows, read_response
from corrsel._input.frames import column_labels, is_pandas
from corrsel._input.parameters import check_option
from corrsel._support.types import Array, Indices, Mask, Table

FAMILIES = ("gaussian", "binomial", "cox")
_USUAL_CLASSES = 20  # more than these need five rows each, on average
_LISTED = 5  # values in a message: enough to recognise a coding


@dataclass(frozen=True)
class Classes:
    """Labels in sorted order, as scikit-learn's scorers presume. Of two, the second is the case."""

    labels: NDArray[Any]
    codes: Indices  # for each row; -1 for a label that only rows of no weight have

    def against_rest(self) -> list["Classes"]:
        pair = np.array([False, True])
        return [Classes(pair, (self.codes == k).astype(np.intp)) for k in range(len(self.labels))]


@dataclass(frozen=True)
class Survival:
    time: Array
    event: Mask
    strata: Indices
    stratum_labels: NDArray[Any] | None = None


Outcome: TypeAlias = Array | Classes | Survival


def kinds_of_row(y: Outcome) -> Indices:
    """What folds and halves must keep in proportion: 1 for a case or an event, and else 0."""
    if isinstance(y, np.ndarray):
        return np.zeros(len(y), dtype=np.intp)
    return (y.codes == 1 if isinstance(y, Classes) else y.event).astype(np.intp)


def tell_family(y: Table) -> str:
    """Survival times are "cox". Text, categories and any two values are "binomial"."""
    if (family := needed_family(y)) != "gaussian":
        return family
    values = np.asarray(y).ravel()
    return "binomial" if values.dtype.kind in "biufO" and len(_encode(values)[0]) == 2 else family


def needed_family(y: Table) -> str:
    """As `tell_family`, but numbers are always "gaussian"."""
    if _survival_fields(y) is not None:
        return "cox"
    return "binomial" if not isinstance(y, str) and _holds_labels(y) else "gaussian"


def two_values(y: Outcome, rows: Indices) -> Classes | None:
    """Numbers as classes, if these rows have just two."""
    if not isinstance(y, np.ndarray):
        return None
    ends = np.array([y[rows].min(), y[rows].max()])
    is_two_valued = ends[0] < ends[1] and np.isin(y[rows], ends).all()
    return Classes(ends, (y == ends[1]).astype(np.intp)) if is_two_valued else None


def known_part(y: Table) -> tuple[Table, Mask]:
    """Any outcome without the rows where it is missing, and the mask of the others."""
    import pandas as pd

    if fields := _survival_fields(y):
        parts = {"time": np.asarray(y[fields[0]]), "event": np.asarray(y[fields[1]])}
        y = pd.DataFrame(parts, y.index if is_pandas(y) else None)
    elif not (is_pandas(y) or _is_categorical(y)):
        y = _as_array(y)
    known = np.count_nonzero(np.asarray(pd.isna(y)).reshape(len(y), -1), axis=1) == 0
    return y[known], known


def read_outcome(family: str, y: Table, X: Table, data: Data, strata: Table = None) -> Outcome:
    check_option("family", family, FAMILIES)
    check_given(y)
    if family == "cox":
        return read_survival(y, X, data, strata)
    if strata is not None:
        raise ValueError(f"strata are for family='cox' only; got family={family!r}.")
    if _survival_fields(y) is not None:
        raise ValueError(f"y holds survival times, which need family='cox'; got {family!r}.")
    if family == "gaussian":
        if needed_family(y) == "binomial":
            raise ValueError(
                "y must be one numeric column, but it holds text or categories. For two classes, "
                "pass family='binomial'."
            )
        return read_response(y, X, data)
    classes = read_classes(y, X, data)
    if len(classes.labels) > 2:
        raise ValueError(
            f"family='binomial' needs two classes, but y has {len(classes.labels)}: "
            f"{_listed(classes.labels)}. Fit one against the rest, as in y == label."
        )
    return classes


def read_classes(y: Table, X: Table, data: Data) -> Classes:
    """Two or more classes, among the rows that have weight."""
    labels, codes = _labels_in_use("y", y, X, data)
    if len(labels) > max(_USUAL_CLASSES, len(codes) / 5) or (
        len(labels) > 2 and labels.dtype.kind == "f" and (labels % 1).any()
    ):
        raise ValueError(
            f"Unknown label type: y has {len(labels)} distinct values, {_listed(labels)}, so it "
            "looks continuous or like the rows' names. Numbers need a ...Regression estimator."
        )
    if len(labels) < 2:
        raise ValueError(
            f"y has only one class, {_listed(labels)}{_among(data)}. At least two are "
            "needed: check how the rows were chosen."
        )
    return Classes(labels, codes)


def read_survival(y: Table, X: Table, data: Data, strata: Table = None) -> Survival:
    fields = _survival_fields(y)
    if fields is None:
        names = _field_names(y)
        raise ValueError(
            "A survival outcome is a data frame with the columns 'time' and 'event', or "
            "scikit-survival's structured array; got "
            + (f"the columns {_listed(names)}." if names else f"a {type(y).__name__}.")
        )
    if entries := {"start", "entry"} & set(_field_names(y) or []):
        raise ValueError(
            f"y has a column {entries.pop()!r}, but late entry is not supported. If every time "
            "counts from the start of the risk, pass y[['time', 'event']]."
        )
    check_rows("y", y, y.shape, X, data.shape)
    time, event = _read_time(y[fields[0]]), _read_event(y[fields[1]], X, data)
    if strata is None:
        return Survival(time, event, np.zeros(len(time), dtype=np.intp))
    labels, codes = _labels_in_use("strata", strata, X, data)
    return Survival(time, event, codes.clip(0), labels)  # a row of no weight may be in any


def read_strata(
    strata: Table, labels: NDArray[Any] | None, X: Table, shape: tuple[int, int]
) -> Indices:
    """The places of new rows' strata among those that were fitted."""
    if labels is None and strata is None:
        return np.zeros(shape[0], dtype=np.intp)
    if labels is None or strata is None:
        raise ValueError("strata must give each row a label if fit had strata, and else be None.")
    codes = _places_among(labels, "strata", strata, X, shape)
    _refuse_rows("strata", codes < 0, strata, "label(s) not seen in fit", "They have no baseline.")
    return codes


def read_true_classes(y: Table, labels: NDArray[Any], X: Table, shape: tuple[int, int]) -> Indices:
    """The places of new rows' classes among those that were fitted; -1 for any other class."""
    codes = _places_among(labels, "y", y, X, shape)
    if codes.max() < 0:
        raise ValueError(
            f"y has none of the classes that were fitted: {_listed(labels)}. Code it as in fit."
        )
    return codes


def _places_among(
    fitted: NDArray[Any], name: str, table: Table, X: Table, shape: tuple[int, int]
) -> Indices:
    labels, codes = _read_labels(name, table, X, shape)
    places = {label: place for place, label in enumerate(fitted.tolist())}
    return np.array([places.get(label, -1) for label in labels.tolist()], dtype=np.intp)[codes]


def _read_time(column: Table) -> Array:
    if np.asarray(column).dtype.kind in "mM" or _holds_labels(column):
        raise ValueError(
            "The time in y must be numbers, such as days since entry, but it holds text, "
            "categories, dates or durations. Convert it first."
        )
    time = to_floats("y", column)
    _refuse_rows("y", ~np.isfinite(time), column, "missing or infinite time(s)", "Drop those rows.")
    _refuse_rows("y", time < 0, column, "negative time(s)", "Times count from entry to the study.")
    return time


def _read_event(column: Table, X: Table, data: Data) -> Mask:
    labels, codes = _read_labels("The event in y", column, X, data.shape)
    if not set(labels.tolist()) <= {0, 1}:
        raise ValueError(
            "The event in y must be 1 or True for an event, and 0 or False for a censored time; "
            f"got {_listed(labels)}. Say which code is the event, as in status == code."
        )
    event = labels.astype(bool)[codes]
    if not event[data.weights > 0].any():
        raise ValueError(
            f"y has no events{_among(data)}: every time is censored, so there is nothing to fit. "
            "Check that 1 or True marks an event."
        )
    return event


def _labels_in_use(name: str, table: Table, X: Table, data: Data) -> tuple[NDArray[Any], Indices]:
    """Those of the rows that have weight, and each row's place among them, or else -1."""
    labels, codes = _read_labels(name, table, X, data.shape)
    present = np.unique(codes[data.weights > 0])
    renumbered = np.full(len(labels), -1)
    renumbered[present] = np.arange(len(present))
    return labels[present], renumbered[codes]


def _read_labels(
    name: str, table: Table, X: Table, shape: tuple[int, int]
) -> tuple[NDArray[Any], Indices]:

    column = table.squeeze(axis=1) if is_pandas(table) and table.ndim == 2 else table
    values = _as_array(column)
    if values.ndim == 0 or values.size != len(values) or values.dtype.names:
        raise ValueError(f"{name} must be one column of labels; got shape {values.shape}.")
    check_rows(name, table, values.shape, X, shape)
    labels, codes = _encode(values.ravel())
    if labels.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold labels.")
    missing = (codes < 0) | np.ma.getmask(table).ravel()
    if labels.dtype.kind == "f":
        missing |= np.isin(codes, np.flatnonzero(np.isinf(labels)))
    _refuse_rows(name, missing, table, "missing value(s) (NaN or inf)", "Drop those rows.")
    return labels, codes


def _as_array(column: Table) -> NDArray[Any]:
    values = np.asarray(column)
    if values.dtype.kind in "US" and not isinstance(column, np.ndarray):
        return np.asarray(column, dtype=object)  # in a list, one string turns NaN into text
    return values


def _encode(values: Any) -> tuple[NDArray[Any], Indices]:
    """The distinct values in order, and each row's place among them; -1 where it is missing."""
    import pandas as pd

    codes, labels = pd.factorize(values, sort=True)
    return np.asarray(labels), codes


def _field_names(y: Table) -> list[Any] | None:
    labels = column_labels(y)
    names = y.dtype.names if isinstance(y, np.ndarray) else labels
    return None if names is None else list(names)


def _survival_fields(y: Table) -> tuple[str, str] | None:
    """The names of the time and the event."""
    names = _field_names(y) or []
    if "time" in names and "event" in names:
        return "time", "event"
    # scikit-survival takes any two names, with the event first.
    if isinstance(y, np.ndarray) and len(names) == 2 and y.dtype[0].kind == "b":
        return names[1], names[0]
    return None


def _is_categorical(column: Table) -> bool:
    return str(getattr(column, "dtype", "")) == "category"


def _holds_labels(column: Table) -> bool:
    values = np.asarray(column)
    if values.dtype.kind == "O" and any(isinstance(value, str | bytes) for value in values.flat):
        return True
    return values.dtype.kind in "US" or _is_categorical(column)


def _refuse_rows(name: str, bad: Mask, table: Table, what: str, cure: str) -> None:
    if bad.any():
        row = table.index.tolist()[bad.argmax()] if is_pandas(table) else int(bad.argmax())
        raise ValueError(f"{name} has {bad.sum()} {what}, the first at row {row!r}. {cure}")


def _listed(values: Any) -> str:
    shown = np.asarray(values, dtype=object)[:_LISTED]
    return ", ".join(map(repr, shown)) + ", ..." * (len(values) > _LISTED)


def _among(data: Data) -> str:
    return "" if data.weights.all() else " among the rows with positive weight"

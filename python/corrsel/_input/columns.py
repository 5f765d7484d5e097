"""Finds columns by name or index."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np

from corrsel._input.frames import is_pandas
from corrsel._input.parameters import as_numbers, refuse
from corrsel._support.types import Array, ColumnKeys, ColumnValues, Indices, Labels


@dataclass(frozen=True)
class Levels:
    """Of a categorical covariate."""

    labels: Any  # a pandas index
    places: Indices  # the column of each one's indicator


@dataclass(frozen=True)
class Columns:
    """The columns of a fit: those that the user gave, and then any indicators of levels."""

    count: int  # with the indicators
    labels: Labels | None  # of those given, if X was a frame
    n_rows: int | None = None
    row_labels: Any = None  # a pandas index
    levels: dict[int, Levels] = field(default_factory=dict)  # by the covariate's position

    @cached_property
    def given(self) -> int:
        """How many columns the user gave."""
        return self.count - sum(int((each.places != j).sum()) for j, each in self.levels.items())

    @property
    def has_names(self) -> bool:
        """Whether scikit-learn would take the labels for feature names."""
        return self.labels is not None and all(isinstance(label, str) for label in self.labels)

    def among_given(self, indices: Indices) -> Indices:
        return indices[indices < self.given]

    def row_names(self, rows: Indices) -> list[Any]:
        """The labels of some rows, or else their positions."""
        return (rows if self.row_labels is None else self.row_labels[rows]).tolist()

    def names(self, indices: Iterable[int]) -> list[Any]:
        """The labels as the user typed them, or else scikit-learn's x0, x1, ..."""
        return [f"x{j}" if self.labels is None else self.labels[j] for j in indices]

    def find(self, parameter: str, keys: ColumnKeys) -> Indices:
        """Return the ascending positions of names, indices or a mask, with their indicators."""
        found = self._find_given(parameter, keys)
        indicators = [levels.places for j, levels in self.levels.items() if j in found]
        return np.unique(np.concatenate([found, *indicators]))

    def _find_given(self, parameter: str, keys: ColumnKeys) -> Indices:
        if keys is None:
            return np.empty(0, dtype=np.intp)
        listed = [keys] if isinstance(keys, str) or not isinstance(keys, Iterable) else list(keys)
        if listed and all(isinstance(key, bool | np.bool_) for key in listed):
            if len(listed) != self.given:
                refuse(f"The length of the mask {parameter}", len(listed), str(self.given))
            if self.in_order(keys):
                return np.flatnonzero(listed)
            mask: Any = keys
            listed = [label for label, wanted in mask.items() if wanted]
        self._check_not_values(parameter, listed)
        return np.array([self._position(parameter, key) for key in listed], dtype=np.intp)

    def in_order(self, values: Any) -> bool:
        """False for a pandas series whose labels say that it does not follow these columns."""
        if not is_pandas(values):
            return True
        index = values.index.tolist()
        return index == list(range(self.given)) or index == self.names(range(self.given))

    def spread(self, parameter: str, values: ColumnValues, interval: str) -> Array:
        """Return one value a column, from a sequence or by name. Those not named get 1."""
        result = np.ones(self.given)
        given: Any = values
        if is_pandas(given) and self.in_order(given):
            given = given.to_numpy()
        if hasattr(given, "items"):
            pairs = list(given.items())
            positions = [self._position(parameter, key) for key, _ in pairs]
            if pairs:
                result[positions] = as_numbers(parameter, [value for _, value in pairs], interval)
        elif given is not None:
            result = as_numbers(parameter, given, interval)
            if len(result) != self.given:
                refuse(f"The length of {parameter}", len(result), f"{self.given}, one a column")
        return np.concatenate([result, np.ones(self.count - self.given)])

    def check_same(self, labels: Labels | None) -> None:
        """Refuse new data whose labels differ from these."""
        if self.labels is None or labels is None or self.labels.tolist() == labels.tolist():
            return
        fitted, new = Counter(self.labels), Counter(labels)
        faults = {"Missing": list(fitted - new), "Not seen in fit": list(new - fitted)}
        if fitted == new:
            faults = {"Misplaced": labels[labels != self.labels].tolist()}
        listed = " ".join(f"{kind}: {abridge(names)}." for kind, names in faults.items() if names)
        raise ValueError(
            f"The feature names should match those that were passed during fit. {listed} "
            "Take the fitted columns in their order, as in X[model.feature_names_in_]."
        )

    @cached_property
    def _positions(self) -> dict[Any, list[int]]:
        positions: dict[Any, list[int]] = {}
        for position, label in enumerate(self.names(range(self.given))):
            positions.setdefault(label, []).append(position)
        return positions

    def _check_not_values(self, parameter: str, keys: list[Any]) -> None:
        """Ages, or a code of 0 and 1, would pass for indices. Their repeats give them away."""
        distinct = len(set(map(str, keys)))
        if distinct < len(keys) == self.n_rows or 2 * distinct < len(keys):
            raise ValueError(
                f"{parameter} has {len(keys)} entries, only {distinct} of them distinct, so it "
                "seems to hold a variable's values. It takes names or indices of columns of X, or "
                "a mask of True and False. To adjust for a variable, add it to X and name it."
            )

    def _position(self, parameter: str, key: Any) -> int:
        if isinstance(key, Integral):
            return self._index(parameter, int(key))
        found = self._positions.get(key, []) if isinstance(key, str | tuple | Real) else []
        if len(found) > 1:
            raise ValueError(
                f"{parameter} names {key!r}, but columns {abridge(found)} of X all have that "
                "name. Give the index instead."
            )
        if not found:
            hint = (
                "X has no column names: pass a data frame, or give indices. A pipeline keeps names "
                "after set_output(transform='pandas')."
            )
            if self.labels is not None:
                close = get_close_matches(str(key), map(str, self.labels))
                hint = f"The closest are {abridge(close)}." if close else "Give names or indices."
            raise ValueError(f"{parameter} names {key!r}, which is not a column of X. {hint}")
        return found[0]

    def _index(self, parameter: str, key: int) -> int:
        labelled = [] if self.labels is None else self._positions.get(key, [])
        if -self.given <= key < self.given:
            if labelled not in ([], [key]):
                raise ValueError(
                    f"{parameter} has {key}, which is both an index and another column's label. "
                    "Give X text labels, with X.columns = X.columns.astype(str), and use those."
                )
            return key % self.given
        if len(labelled) != 1:
            refuse(parameter, key, f"column names or indices from 0 to {self.given - 1}")
        return labelled[0]


def abridge(items: Sequence[object]) -> str:
    rest = f" and {len(items) - 5} more" if len(items) > 5 else ""
    return ", ".join(map(repr, items[:5])) + rest

"""Rows that belong together, and the folds and halves that keep them so."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from corrsel._input.outcomes import Outcome, kinds_of_row
from corrsel._input.parameters import check_integer
from corrsel._prepare.prepared import Prepared, once_per_design
from corrsel._support.runtime import Runtime
from corrsel._support.types import Indices

# Equal rows that make up more than this share are a common value, as non-carriers are, and not one
# subject measured again.
LARGEST_REPEAT = 1 / 8


def group_codes(prepared: Prepared) -> Indices:
    """The user's groups of the rows in use, numbered from 0."""
    import pandas as pd

    groups = np.asarray(prepared.groups)[prepared.rows]
    codes = pd.factorize(groups.ravel(), sort=True)[0]
    if codes.min() < 0 or len(codes) != len(groups):
        raise ValueError("groups must give every row one label, and none may be missing.")
    return codes


@once_per_design
def find_repeats(prepared: Prepared) -> Indices | None:
    """Numbers the rows in use so that those equal in every eligible column share a number."""
    import pandas as pd

    # A few columns usually show that there are none.
    columns = prepared.eligible[:: len(prepared.eligible) // 16 + 1]
    sums = (prepared.X[np.ix_(prepared.rows, columns)] * np.cos(np.arange(len(columns)))).sum(
        axis=1
    )
    if len(np.unique(sums)) == prepared.n:
        return None
    keys = [hash((prepared.X[i].take(prepared.eligible) + 0.0).tobytes()) for i in prepared.rows]
    if len(set(keys)) == prepared.n:
        return None
    codes = pd.factorize(np.array(keys))[0]
    return codes if np.bincount(codes).max() <= max(LARGEST_REPEAT * prepared.n, 2) else None


def split_units(prepared: Prepared) -> Indices:
    """For every row of X, the number of the unit that no fold or half divides."""
    if prepared.units is not None:
        return prepared.units
    units = np.arange(len(prepared.X))
    codes = find_repeats(prepared) if prepared.groups is None else group_codes(prepared)
    if codes is not None:
        units[prepared.rows] = codes
    return units


def make_folds(
    cv: Any, prepared: Prepared, y: Outcome, runtime: Runtime
) -> list[tuple[Indices, Indices]]:
    rows = prepared.rows
    if isinstance(cv, Integral):
        units, count = _units_in_use(prepared)
        name = "cv, as a number of folds of " + ("rows," if count == prepared.n else "groups,")
        check_integer(name, cv, 2, count)
        # Shuffled, because samples are often stored in the order of their batch or outcome.
        kinds = _kinds_of_unit(prepared, y)
        splitter = StratifiedKFold if np.bincount(kinds, minlength=2).min() >= cv else KFold
        splits = splitter(cv, shuffle=True, random_state=runtime.seed % 2**32).split(kinds, kinds)
        folds = [
            (rows[np.isin(units, train)], rows[np.isin(units, test)]) for train, test in splits
        ]
    else:
        everything = np.arange(len(prepared.X))
        target = y if isinstance(y, np.ndarray) else kinds_of_row(y)
        folds = [
            (np.intersect1d(everything[train], rows), np.intersect1d(everything[test], rows))
            for train, test in check_cv(cv).split(prepared.X, target, prepared.groups)
        ]
        folds = [(train, test) for train, test in folds if len(test)]
    if not folds or min(len(train) for train, _ in folds) < 2:
        raise ValueError(
            f"cv={cv!r} must leave at least 2 samples to train on and 1 to test on in each fold."
        )
    return folds


def half_samples(
    prepared: Prepared, y: Outcome, n_pairs: int, runtime: Runtime
) -> Iterator[Indices]:
    """The ascending rows of each half of the units. Halves 2i and 2i + 1 have none in common."""
    rng, (units, count) = runtime.rng(), _units_in_use(prepared)
    sides, kinds = np.empty(count, dtype=np.intp), _kinds_of_unit(prepared, y)
    for _ in range(n_pairs):
        order = rng.permutation(count)
        sides[order] = np.arange(count) // max(count // 2, 1)
        if np.ptp(kinds):  # cases or events are dealt out in turn
            dealt = order[: count // 2 * 2]
            sides[dealt[np.argsort(kinds[dealt], kind="stable")]] = np.arange(len(dealt)) % 2
        yield from (prepared.rows[sides[units] == side] for side in (0, 1))


def count_units(prepared: Prepared) -> int:
    return _units_in_use(prepared)[1]


def _kinds_of_unit(prepared: Prepared, y: Outcome) -> Indices:
    """1 for a unit that has a case or an event."""
    counts = np.bincount(_units_in_use(prepared)[0], kinds_of_row(y)[prepared.rows])
    return (counts > 0).astype(np.intp)


def _units_in_use(prepared: Prepared) -> tuple[Indices, int]:
    distinct, units = np.unique(split_units(prepared)[prepared.rows], return_inverse=True)
    return units, len(distinct)

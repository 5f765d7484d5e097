"""Ways to split the rows: folds and halves."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import check_cv

from corrsel._input.parameters import check_integer
from corrsel._prepare.prepared import Prepared
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices


def make_folds(
    cv: Any, prepared: Prepared, y: Array, runtime: Runtime
) -> list[tuple[Indices, Indices]]:
    rows, groups = prepared.rows, prepared.groups
    if isinstance(cv, Integral):
        # Shuffled, because samples are often stored in the order of their batch or outcome.
        units = np.arange(len(rows)) if groups is None else _codes(groups[rows])
        name = "cv, as a number of folds of " + ("rows," if groups is None else "groups,")
        check_integer(name, cv, 2, units.max() + 1)
        fold_of = (runtime.rng().permutation(units.max() + 1) % int(cv))[units]
        folds = [(rows[fold_of != k], rows[fold_of == k]) for k in range(int(cv))]
    else:
        everything = np.arange(len(y))
        splits = check_cv(cv).split(prepared.X, y, groups)
        folds = [
            (np.intersect1d(everything[train], rows), np.intersect1d(everything[test], rows))
            for train, test in splits
        ]
        folds = [(train, test) for train, test in folds if len(test)]
    if not folds or min(len(train) for train, _ in folds) < 2:
        raise ValueError(
            f"cv={cv!r} must leave at least 2 samples to train on and 1 to test on in each fold."
        )
    return folds


def _codes(groups: Any) -> Indices:
    import pandas as pd

    codes = pd.factorize(groups.ravel(), sort=True)[0]
    if codes.min() < 0 or len(codes) != len(groups):
        raise ValueError("groups must give every row one label, and none may be missing.")
    return codes


def half_samples(prepared: Prepared, n_pairs: int, runtime: Runtime) -> Iterator[Indices]:
    """The ascending rows of each half. Halves 2i and 2i + 1 have none in common."""
    rng, size, at_once = runtime.rng(), prepared.n // 2, halves_per_batch(prepared)
    for done in range(0, n_pairs, at_once):
        orders = rng.permuted(np.tile(prepared.rows, (min(at_once, n_pairs - done), 1)), axis=1)
        yield from np.sort(orders[:, : 2 * size].reshape(-1, size))


def halves_per_batch(prepared: Prepared) -> int:
    """The rows of all the halves together would outweigh a tall X."""
    return 1 + 2**18 // prepared.n

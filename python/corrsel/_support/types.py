"""Names for the types that recur."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.object_]

# An array, a data frame, a series or a sparse matrix, as the user holds it.
Table: TypeAlias = Any
# Columns by name or index, or a boolean mask.
ColumnKeys: TypeAlias = str | int | Iterable[str | int] | None
# One value for each column, in order or by name.
ColumnValues: TypeAlias = ArrayLike | Mapping[str, float] | Mapping[int, float] | None
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None

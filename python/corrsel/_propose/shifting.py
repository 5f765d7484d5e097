"""The search of Generalized Correlation Shifting for the directions to remove."""

from dataclasses import dataclass

import numpy as np

from corrsel._prepare.spectrum import column_space
from corrsel._support.native import core
from corrsel._support.types import Array, Indices, Mask

OBJECTIVES = ("max", "A", "D", "E")


@dataclass(frozen=True)
class Search:
    """The directions in their order of removal, and the span check's R² after each."""

    removed: Indices
    r2: Array

    def kept(self, n_directions: int, threshold: float) -> Indices:
        """The last set whose R² is above the threshold. R² never rises, so 1 removes nothing."""
        kept = np.ones(n_directions, dtype=bool)
        kept[self.removed[self.r2 > threshold]] = False
        return np.flatnonzero(kept)


def search(
    rotated: Array,
    removable: int,
    outside: Mask,
    sets: tuple[Indices, Indices],
    *,
    objective: str,
    span_check: str,
    threshold: float,
) -> Search:
    """Search on A = U'X, whose first `removable` rows may go, down to the lowest threshold.

    `sets` are the lower and upper sets, and `outside` marks the columns that the objective covers.
    All objectives but "max" need every row to be a singular direction.
    """
    if not (removable and outside.any() and threshold < 1):
        return Search(np.empty(0, dtype=np.intp), np.empty(0))
    lower_basis, upper_basis = (column_space(rotated[:, columns]) for columns in sets)
    constraint = core.Constraint(upper_basis[:removable], span_check == "min", threshold)
    if objective == "max":
        terms = _max_terms(rotated, removable, outside, lower_basis)
        return Search(*core.search_max(*terms, constraint))
    squares = np.einsum("kj,kj->k", rotated, rotated)
    run = {"A": core.search_trace, "D": core.search_determinant, "E": core.search_eigenvalue}
    return Search(*run[objective](squares, lower_basis, constraint))


def _max_terms(
    rotated: Array, removable: int, outside: Mask, lower_basis: Array
) -> tuple[Array, Array]:
    """With B = U'PX: each column's |A - B|², and the rows A² - 2AB that removals subtract."""
    loadings = lower_basis.T @ rotated
    variances = np.einsum("kj,kj->j", rotated, rotated) - np.einsum("ij,ij->j", loadings, loadings)
    downdates = -2 * lower_basis[:removable] @ loadings
    downdates += rotated[:removable]
    downdates *= rotated[:removable]
    ignored = np.flatnonzero(~outside)
    variances[ignored], downdates[:, ignored] = 0, 0
    return variances, downdates

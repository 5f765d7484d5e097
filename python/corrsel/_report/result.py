"""The one result that every estimator keeps, and its summary."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from corrsel._input.columns import Columns
from corrsel._prepare.columns import unit_columns
from corrsel._prepare.prepared import Prepared, Response
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

if TYPE_CHECKING:
    import pandas as pd

N_STAND_INS = 3
# Each costs a product with X, and no one reads further down a table.
_MOST_WITH_STAND_INS = 1000


@dataclass(frozen=True)
class Selection:
    """What a method found. Arrays other than `selected` have one entry for each column of X."""

    selected: Indices  # without the covariates
    coef: Array | None  # on the prepared scale; None for a method that only selects
    evidence: dict[str, Array]  # the method's own columns of the summary
    priority: Array  # the higher, the nearer the top


@dataclass(frozen=True)
class Result:
    """What a summary needs, kept without the data."""

    columns: Columns
    selection: Selection
    covariates: Indices
    has_intercept: bool
    eligible: Indices
    coef: Array
    deviations: Array
    correlations: Array
    originals: Indices
    stand_ins: dict[int, list[tuple[int, float]]]  # column and correlation, closest first

    @classmethod
    def gather(
        cls,
        columns: Columns,
        prepared: Prepared,
        response: Response,
        selection: Selection,
        coef: Array,
    ) -> "Result":
        return cls(
            columns,
            selection,
            prepared.covariates,
            prepared.fit_intercept,
            prepared.eligible,
            coef,
            prepared.design.deviations.copy(),
            response.correlations,
            _originals(prepared),
            _stand_ins(prepared, selection),
        )

    def ranked(self, among: Indices) -> Indices:
        keys = -np.abs(self.correlations[among]).round(12), -self.selection.priority[among]
        return among[np.lexsort(keys)]

    def rows(self, runners_up: int) -> Indices:
        """The selected columns, then the covariates, then the best of the rest."""
        selected = self.selection.selected
        rest = self.eligible[:0]
        if runners_up:
            rest = self.ranked(np.setdiff1d(self.eligible, selected, assume_unique=True))
        return np.concatenate([self.ranked(selected), self.covariates, rest[:runners_up]])

    def table(self, runners_up: int) -> "pd.DataFrame":
        import pandas as pd

        rows = self.rows(runners_up)
        is_covariate = np.isin(rows, self.covariates)
        table: dict[str, Any] = {"selected": np.isin(rows, self.selection.selected) | is_covariate}
        if self.covariates.size:
            table["covariate"] = is_covariate
        table["coef"] = self.coef[rows]
        table["std_coef"] = self.coef[rows] * self.deviations[rows]
        table |= {name: values[rows] for name, values in self.selection.evidence.items()}
        table["correlation"] = np.where(is_covariate, np.nan, self.correlations[rows])
        stand_ins = [self.stand_ins.get(j, []) for j in rows]
        table["stand_ins"] = [self._listed(k for k, _ in each) for each in stand_ins]
        table["stand_in_correlation"] = np.array([s[0][1] if s else np.nan for s in stand_ins])
        copies = self._copies()
        table["copies"] = [self._listed(copies.get(j, [])) for j in rows]
        index = pd.Index(self.columns.names(rows), name="variable", tupleize_cols=False)
        return pd.DataFrame(table, index=index)

    def _copies(self) -> dict[int, list[int]]:
        copies: dict[int, list[int]] = {}
        for j in np.flatnonzero(self.originals != np.arange(len(self.originals))):
            copies.setdefault(self.originals[j], []).append(int(j))
        return copies

    def _listed(self, indices: Iterable[int]) -> str:
        return ", ".join(map(str, self.columns.names(indices)))


def _stand_ins(prepared: Prepared, selection: Selection) -> dict[int, list[tuple[int, float]]]:
    """For each selected column, the unselected ones most correlated with it."""
    design, selected = prepared.design, selection.selected
    eligible = prepared.is_eligible.astype(float)
    eligible[selected] = 0
    count = min(N_STAND_INS, len(prepared.eligible) - len(selected))
    if count == 0 or selected.size == 0:
        return {}
    selected = selected[np.argsort(-selection.priority[selected])[:_MOST_WITH_STAND_INS]]
    stand_ins = {}
    closest = core.closest_columns(design, selected, eligible, count)
    for j, others in zip(selected.tolist(), closest, strict=True):
        both = np.array([j, *others])
        units = unit_columns(design, both)
        pairs = zip(others, (units[:, 0] @ units[:, 1:]).tolist(), strict=True)
        stand_ins[j] = sorted(pairs, key=lambda pair: -abs(pair[1]))[:count]
    return stand_ins


def _originals(prepared: Prepared) -> Indices:
    """Adds the copies of covariates, which vanish with them and so are never seen as copies."""
    design, covariates = prepared.design, prepared.covariates
    vanished = np.setdiff1d(
        np.flatnonzero((design.norms == 0) & (design.deviations > 0)), covariates
    )
    if vanished.size == 0 or covariates.size == 0:
        return prepared.originals
    columns = np.concatenate([covariates, vanished])
    originals = prepared.originals.copy()
    originals[vanished] = columns[prepared.unadjusted(columns).originals[len(covariates) :]]
    return originals

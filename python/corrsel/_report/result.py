"""The one result that every estimator keeps, and its summary."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtri

from corrsel._input.columns import Columns
from corrsel._input.outcomes import Outcome
from corrsel._model.adjustment import Adjustment
from corrsel._model.linear_fit import LinearFit, background_fit, complete, refit
from corrsel._prepare.columns import unit_columns
from corrsel._prepare.prepared import Prepared
from corrsel._report.noise import Noise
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
    noise: Adjustment
    evidence: dict[str, Any]  # the method's own columns of the summary
    priority: Array  # the higher, the nearer the top
    slopes: Array | None = None  # in the units of X and y; by default, those of a refit
    background: Array | None = None  # its slopes, if the method counts them among its coefficients
    effects: Array | None = None  # what the summary shows as coef, where that is not the slopes

    def own_slopes(self, y: Outcome) -> Array:
        return refit(self.noise, self.selected, y) if self.slopes is None else self.slopes

    def fit(self, y: Outcome) -> tuple[LinearFit, LinearFit]:
        """The coefficients for this y, and what the background adds to their predictions."""
        slopes = self.own_slopes(y)
        if self.background is not None:
            return complete(self.noise, slopes + self.background, y), LinearFit(0 * slopes, 0.0)
        fit = complete(self.noise, slopes, y)
        return fit, background_fit(self.noise, fit, y)


@dataclass(frozen=True)
class Result:
    """What summaries, predictions and figures need, kept without X."""

    columns: Columns
    selected: Indices
    evidence: dict[str, Any]
    priority: Array
    covariates: Indices
    has_intercept: bool
    eligible: Indices
    fit: LinearFit
    background: LinearFit
    scaled_fit: LinearFit  # with the background, of y on its learnt scale
    effects: Array
    noise: Noise
    deviations: Array
    correlations: Array
    originals: Indices
    stand_ins: dict[int, list[tuple[int, float]]]  # column and correlation, closest first

    @classmethod
    def gather(cls, columns: Columns, selection: Selection) -> "Result":
        noise, prepared = selection.noise, selection.noise.model.given
        fit, background = selection.fit(noise.model.reported)
        scaled = selection.fit(noise.y) if noise.entry.scale else (fit, background)
        scaled_fit, effects = scaled[0] + scaled[1], fit.coef.copy()
        if selection.effects is not None:
            effects[prepared.eligible] = selection.effects[prepared.eligible]
        effects[[j for j, levels in columns.levels.items() if j not in levels.places]] = np.nan
        return cls(
            columns,
            selection.selected,
            selection.evidence,
            selection.priority,
            prepared.covariates,
            prepared.fit_intercept,
            prepared.eligible,
            fit,
            background,
            scaled_fit,
            effects,
            Noise.describe(noise, columns, scaled_fit),
            prepared.design.deviations.copy(),
            noise.model.response.correlations,
            _originals(prepared),
            _stand_ins(prepared, selection),
        )

    @property
    def whole_fit(self) -> LinearFit:
        return self.fit + self.background

    def ranked(self, among: Indices) -> Indices:
        keys = -np.abs(self.correlations[among]).round(12), -self.priority[among]
        return among[np.lexsort(keys)]

    def rows(self, runners_up: int) -> Indices:
        """The selected columns, then the covariates, then the best of the rest."""
        selected = self.selected
        rest = self.eligible[:0]
        if runners_up:
            rest = self.ranked(np.setdiff1d(self.eligible, selected, assume_unique=True))
        covariates = self.columns.among_given(self.covariates)
        return np.concatenate([self.ranked(selected), covariates, rest[:runners_up]])

    def table(self, runners_up: int) -> "pd.DataFrame":
        import pandas as pd

        rows = self.rows(runners_up)
        is_covariate = np.isin(rows, self.covariates)
        table: dict[str, Any] = {"selected": np.isin(rows, self.selected) | is_covariate}
        if self.covariates.size:
            table["covariate"] = is_covariate
        table["coef"] = self.effects[rows]
        table["std_coef"] = self.effects[rows] * self.deviations[rows]
        table |= {name: values[rows] for name, values in self.evidence.items()}
        table["correlation"] = np.where(is_covariate, np.nan, self.correlations[rows])
        stand_ins = [self.stand_ins.get(j, []) for j in rows]
        table["stand_ins"] = [self._listed(k for k, _ in each) for each in stand_ins]
        table["stand_in_correlation"] = np.array([s[0][1] if s else np.nan for s in stand_ins])
        copies = self._copies()
        table["copies"] = [self._listed(copies.get(j, [])) for j in rows]
        table["noise"] = self.noise.brief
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
    """For each selected column, the others most correlated with it, if beyond chance."""
    design, selected, p = prepared.design, selection.selected, len(prepared.eligible)
    if p < 2 or selected.size == 0 or prepared.dof < 3:
        return {}
    selected = selected[np.argsort(-selection.priority[selected])[:_MOST_WITH_STAND_INS]]
    # Among independent columns, one table in 100 would name any.
    chance = np.tanh(-ndtri(0.005 / (p * len(selected))) / np.sqrt(prepared.dof - 2))
    eligible, stand_ins = prepared.is_eligible.astype(float), {}
    closest = core.closest_columns(design, selected, eligible, min(N_STAND_INS + 1, p))
    for j, others in zip(selected.tolist(), closest, strict=True):
        units = unit_columns(design, np.array([j, *others]))
        pairs = zip(others, (units[:, 0] @ units[:, 1:]).tolist(), strict=True)
        close = [(k, r) for k, r in pairs if k != j and abs(r) > chance]
        stand_ins[j] = sorted(close, key=lambda pair: -abs(pair[1]))[:N_STAND_INS]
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

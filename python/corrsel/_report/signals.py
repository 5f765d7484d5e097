"""Signals and their effects, from the posterior's draws."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csc_array

from corrsel._choose.sets import Nest, by_coverage, by_set_fdr, grow_nests
from corrsel._input.columns import Columns
from corrsel._propose.sampler import Posterior
from corrsel._support.types import Array, Indices

if TYPE_CHECKING:
    import pandas as pd

_INTERVAL = (0.025, 0.975)


@dataclass(frozen=True)
class Group:
    """One signal: variables that stand in for each other, the most probable first."""

    variables: list[Any]  # names
    indices: list[int]
    probability: float  # that at least one of them is in the model
    purity: float  # their least absolute correlation
    effect: float  # for a unit of the first, given that the signal is in the model
    lower: float
    upper: float


@dataclass(frozen=True)
class Signals:
    """What it takes to list the signals at any coverage or rate, kept without X."""

    columns: Columns
    nests: list[Nest]
    draws: csc_array
    probabilities: Array
    originals: Indices

    @classmethod
    def gather(cls, columns: Columns, posterior: Posterior) -> "Signals":
        draws, originals = csc_array(posterior.slopes), posterior.model.given.originals
        return cls(columns, grow_nests(posterior), draws, posterior.probabilities, originals)

    def groups(self, coverage: float, fdr: float | None) -> list[Group]:
        """The most probable first, and of equals the sharpest."""
        sets = (
            by_coverage(self.nests, coverage, self.draws.shape[0])
            if fdr is None
            else by_set_fdr(self.nests, fdr)
        )
        groups = [self._group(each) for each in sets]
        return sorted(groups, key=lambda group: (-round(group.probability, 2), len(group.indices)))

    def single_effects(self) -> Array:
        """Each column's mean and interval, one a row, over the draws that hold it."""
        effects = np.full((3, self.columns.count), np.nan)
        counts, starts = np.diff(self.draws.indptr), self.draws.indptr[:-1]
        owners, held = np.repeat(np.arange(len(counts)), counts), counts > 0
        effects[0] = np.bincount(owners, self.draws.data, len(counts)) / np.maximum(counts, 1)
        # Forty draws put one beyond each end.
        held, ordered = counts >= 40, self.draws.data[np.lexsort((self.draws.data, owners))]
        for row, level in enumerate(_INTERVAL, 1):
            effects[row, held] = ordered[starts[held] + (level * counts[held]).astype(int)]
        return effects

    def _group(self, nest: Nest) -> Group:
        order = np.argsort(-self.probabilities[nest.columns], kind="stable")
        members, draws = nest.columns[order], self.draws[:, nest.columns]
        # A stand-in's effect counts as the lead's at the same number of standard deviations.
        effects = (draws @ (nest.slopes / nest.slopes[order[0]]))[np.unique(draws.indices)]
        copies = np.flatnonzero(np.isin(self.originals, members) & (self.probabilities == 0))
        indices = [
            k for j in members.tolist() for k in (j, *copies[self.originals[copies] == j].tolist())
        ]
        chance, purity = float(nest.probabilities[-1]), float(nest.purities[-1])
        bounds = np.quantile(effects, _INTERVAL).tolist()
        return Group(
            self.columns.names(indices), indices, chance, purity, float(effects.mean()), *bounds
        )


def signal_table(groups: list[Group]) -> "pd.DataFrame":
    import pandas as pd

    table = {
        "lead": pd.Series([group.variables[0] for group in groups], dtype=object),
        "variables": pd.Series([group.variables for group in groups], dtype=object),
        "size": np.array([len(group.indices) for group in groups], dtype=int),
    }
    for name in "probability", "purity", "effect", "lower", "upper":
        table[name] = np.array([getattr(group, name) for group in groups], dtype=float)
    return pd.DataFrame(table).rename_axis("signal")

"""What a method proposes: the problems whose paths supply the candidate models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._prepare.spectrum import LeadingSpectrum, Spectrum
from corrsel._propose.solver import TOLERANCE, Regression
from corrsel._support.native import core
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices


@dataclass(frozen=True)
class Rotation:
    """Some rows of U'X, each times a multiplier. `setting` is the value that a user would tune."""

    setting: float
    rows: Indices
    multipliers: Array


@dataclass(frozen=True)
class Plan:
    """One path on the prepared data, or one for each rotation of it.

    `prepared` may hold only some of the user's columns; `columns` then says which.
    """

    prepared: Prepared
    response: Response
    factors: Array
    spectrum: Spectrum | LeadingSpectrum | None = None
    rotations: Sequence[Rotation] = ()
    columns: Indices | None = None

    def solve(
        self, regression: Regression, penalty: core.Penalty, grid: core.Grid, runtime: Runtime
    ) -> list[core.Path]:
        """The paths, with coefficients on the scale of the prepared columns."""
        if self.spectrum is None or self.spectrum.values.size == 0:
            return [regression.solve(penalty, self.factors, grid)] * max(len(self.rotations), 1)
        keys = [(r.rows.tobytes(), r.multipliers.tobytes()) for r in self.rotations]
        distinct = dict(zip(keys, self.rotations, strict=True))
        standardize, norms = self.prepared.standardize, self.prepared.design.norms
        recipes = [
            core.Recipe(r.rows, r.multipliers, False, standardize, former_norms=norms)
            for r in distinct.values()
        ]
        X, y = self.spectrum.rotated, self.spectrum.rotate(self.response.values)
        problem = penalty, self.factors, grid, TOLERANCE
        with runtime.progress("Paths", len(recipes)) as progress:
            paths = core.solve_paths(X, y, recipes, *problem, runtime.threads, progress)
        solved = dict(zip(distinct, paths, strict=True))
        return [solved[key] for key in keys]

    def in_user_columns(self, indices: Indices) -> Indices:
        return np.asarray(indices if self.columns is None else self.columns[indices])

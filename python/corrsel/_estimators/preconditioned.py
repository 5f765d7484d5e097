"""Penalised regression after a fixed preconditioner."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from corrsel._choose.choice import Choice
from corrsel._estimators.base import documented
from corrsel._estimators.path_selector import PATH_DOCS, PathSelector
from corrsel._estimators.predictors import Regressor
from corrsel._input.columns import Columns
from corrsel._input.parameters import as_numbers, check_option, refuse
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._prepare.spectrum import decompose
from corrsel._propose.plan import Plan, Rotation
from corrsel._report.result import Selection
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array

_DROPPED = np.array([0, 1, 2, 3, 4, 5, 7, 10, 15, 20])
# Of the median squared singular value: from next to no preconditioning to next to Puffer.
_RIDGES = np.logspace(3, -2, 6)


@documented(**PATH_DOCS)
@dataclass(eq=False, repr=False, kw_only=True)
class PreconditionedRegression(Regressor, PathSelector):
    """Penalised regression of Fy on FX, where F comes from the decomposition X = UDV'.

    Parameters
    ----------
    {penalty}
    preconditioner : {{"ocs", "puffer", "generalized_puffer"}}
        Correlation shifting (Huang and Jojic) drops the k leading directions. Puffer (Jia and
        Rohe) is ``U D⁻¹ U'``, and its generalisation is ``U (D² + τI)^(-1/2) U'``.
    strength : number or sequence, optional
        k or τ, or the values for the criterion to choose from. By default k runs from 0 to 20 and
        τ over five decades around the median of ``D²``. Puffer has none.
    {parameters}

    Attributes
    ----------
    {attributes}
    strength_ : number
        The chosen k or τ; 0 for Puffer.
    """

    preconditioner: str = "ocs"
    strength: ArrayLike | None = None

    _setting: ClassVar[str] = "strength"

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_option("preconditioner", self.preconditioner, ("ocs", "puffer", "generalized_puffer"))
        if self.strength is None:
            return
        values = as_numbers("strength", self.strength, "[0, inf)")
        if self.preconditioner == "ocs" and (values % 1).any():
            refuse("strength", self.strength, "a whole number of directions for 'ocs'")
        if self.preconditioner == "puffer":
            refuse("strength", self.strength, "None for 'puffer'; 'generalized_puffer' has one")

    def _decomposes_in_full(self) -> bool:
        return True

    def _plan(
        self, columns: Columns, prepared: Prepared, response: Response, runtime: Runtime
    ) -> Plan:
        spectrum = decompose(prepared)
        if self.preconditioner == "ocs":
            rotations = self._shifts(len(spectrum.values))
        else:
            rotations = self._puffers(prepared.n * spectrum.values**2)
        return Plan(prepared, response, self._factors(prepared, response), spectrum, rotations)

    def _shifts(self, rank: int) -> list[Rotation]:
        most = max(rank - 1, 0)
        counts = np.minimum(_DROPPED, most)
        if self.strength is not None:
            counts = np.unique(self.strength)
            if counts[-1] > most:
                refuse("strength", self.strength, f"below the rank of X, which is {rank}")
        return [Rotation(int(k), np.arange(int(k), rank), np.ones(rank - int(k))) for k in counts]

    def _puffers(self, squares: Array) -> list[Rotation]:
        if self.preconditioner == "puffer":
            ridges = np.zeros(1)
        elif self.strength is None:
            ridges = _RIDGES * (np.median(squares) if squares.size else 1)
        else:
            ridges = np.unique(self.strength)[::-1]
        rows = np.arange(len(squares))
        return [Rotation(float(ridge), rows, 1 / np.sqrt(squares + ridge)) for ridge in ridges]

    def _record(self, choice: Choice, selection: Selection) -> Selection:
        self.strength_ = choice.candidates.plan.rotations[choice.path_number].setting
        return selection

"""The record of a choice among candidates."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from corrsel._propose.candidates import Candidates
from corrsel._support.types import Array, Indices


@dataclass(frozen=True)
class Choice:
    candidates: Candidates
    scores: Array  # lower is better; infinite for those that only the bound on size rules out
    index: int
    criterion: str
    std_errors: Array | None = None
    gamma: float | None = None  # EBIC's weight
    probable: Indices | None = None  # the most probable model, if the criterion sought it

    @property
    def path_number(self) -> int:
        return int(self.candidates.path_numbers[self.index])

    @property
    def size(self) -> int:
        return int(self.candidates.sizes[self.index])

    def table(self, setting: str | None) -> dict[str, Array]:
        """The columns of the tuning table. `setting` names what tells the paths apart."""
        candidates = self.candidates
        columns: dict[str, Any] = {}
        if setting:
            settings = np.array([rotation.setting for rotation in candidates.plan.rotations])
            columns[setting] = settings[candidates.path_numbers]
        columns |= {"alpha": candidates.alphas, "n_selected": candidates.sizes}
        error = "mse" if isinstance(candidates.plan.response.raw, np.ndarray) else "deviance"
        columns |= {error: candidates.deviances, "score": self.scores}
        if self.std_errors is not None:
            columns["std_error"] = self.std_errors
        columns["chosen"] = np.arange(len(self.scores)) == self.index
        shown = self.scores < np.inf
        return {name: values[shown] for name, values in columns.items()}

"""The models that a plan's paths propose, scored on the original data."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from corrsel._propose.plan import Plan
from corrsel._propose.solver import Regression, deep_grid, make_penalty
from corrsel._support.native import core
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Indices

Scalar = TypeVar("Scalar", bound=np.generic)


@dataclass(frozen=True)
class PathSettings:
    """How paths are solved and scored, whichever method they come from."""

    penalty: str
    l1_ratio: float = 0.5
    concavity: float | None = None
    alpha: float | None = None
    refit: bool = True


@dataclass(frozen=True)
class Candidates:
    """Flat arrays hold one entry for each model: every step of every path, or only the last."""

    plan: Plan
    paths: list[core.Path]  # as penalised
    models: list[core.Path]  # as scored, which may be refitted
    only_last: bool

    @classmethod
    def propose(
        cls, plan: Plan, settings: PathSettings, bound: int, runtime: Runtime
    ) -> "Candidates":
        unit = plan.response.unit
        penalty = make_penalty(settings.penalty, settings.l1_ratio, settings.concavity, unit)
        if settings.alpha is None:
            grid = deep_grid(plan.prepared, bound)
        else:
            grid = core.Grid(np.array([float(settings.alpha)]), False, True, bound)
        regression = Regression.of(plan.prepared, plan.response)
        paths = plan.solve(regression, penalty, grid, runtime)
        # Only the elastic net at a given alpha can outgrow the data, and then has no unique refit.
        largest = max(np.diff(path.starts).max() for path in paths)
        refit = settings.refit and (settings.penalty != "enet" or largest < plan.prepared.dof)
        scored = {path: regression.score(path, refit) for path in set(paths)}
        return cls(plan, paths, [scored[path] for path in paths], settings.alpha is not None)

    @cached_property
    def _steps(self) -> list[Indices]:
        steps = [np.arange(len(path.alphas)) for path in self.paths]
        return [each[-1:] for each in steps] if self.only_last else steps

    @cached_property
    def path_numbers(self) -> Indices:
        return np.repeat(np.arange(len(self.paths)), [len(each) for each in self._steps])

    @cached_property
    def steps(self) -> Indices:
        return np.concatenate(self._steps)

    @cached_property
    def alphas(self) -> Array:
        return self.flatten([model.alphas for model in self.models])

    @cached_property
    def deviances(self) -> Array:
        return self.flatten([model.deviances for model in self.models])

    @cached_property
    def sizes(self) -> Indices:
        return self.flatten([np.diff(model.starts) for model in self.models])

    @property
    def cut_off(self) -> bool:
        return any(path.cut_off for path in self.paths)

    def flatten(self, per_path: list[NDArray[Scalar]]) -> NDArray[Scalar]:
        """Line up values given along each path. Where they end early, the last one stands."""
        pairs = zip(per_path, self._steps, strict=True)
        if self.only_last:
            return np.array([values[-1] for values in per_path])
        return np.concatenate([values.take(steps, mode="clip") for values, steps in pairs])

    def terms(self, index: int) -> tuple[Indices, Array]:
        """One model's columns, in the user's numbering, and coefficients."""
        model, step = self.models[self.path_numbers[index]], self.steps[index]
        span = slice(*model.starts[step : step + 2])
        return self.plan.in_user_columns(model.indices[span]), model.values[span]

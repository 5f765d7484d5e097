"""Run one solver on one problem, in a fresh process with one thread.

A worker gets a folder with X (column by column), y and alphas as raw doubles. After one untimed
call it repeats until it has both `min_runs` and `min_seconds`. It leaves each run's time in
`seconds` and, if it solves a path, the coefficients alpha by alpha in `coef`.
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np

from bench import peers
from bench.speed.inputs import Problem
from bench.speed.optimality import worst_violation

_ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Solver:
    """A function of calls.py or worker.R, where it runs, and the memory order that it is given."""

    name: str
    environment: Literal["corrsel", "python", "r"]
    call: str
    order: Literal["C", "F"] = "F"

    @property
    def is_peer(self) -> bool:
        return self.environment != "corrsel"


@dataclass(frozen=True)
class Effort:
    """How long to repeat for, and the time limit on a whole process."""

    min_runs: int
    min_seconds: float
    time_limit: float


@dataclass(frozen=True)
class Timing:
    """The best time and, for a path, its worst violation and how many alphas it left unsolved."""

    seconds: float
    violation: float | None = None
    unsolved: int = 0


def measure(solver: Solver, problem: Problem, penalty: str, effort: Effort) -> Timing | None:
    """Return the solver's timing, or None if it ran into the time limit."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        problem.X.T.tofile(folder / "X")
        problem.y.tofile(folder / "y")
        problem.alphas.tofile(folder / "alphas")
        arguments = [
            folder,
            solver.call,
            penalty,
            effort.min_runs,
            effort.min_seconds,
            solver.order,
        ]
        try:
            subprocess.run(
                [str(part) for part in _worker(solver) + arguments],
                cwd=_ROOT,
                env=os.environ | peers.ONE_THREAD,
                stdout=subprocess.DEVNULL,
                timeout=effort.time_limit,
                check=True,
            )
        except subprocess.TimeoutExpired:
            return None
        return _read_timing(folder, problem, penalty)


def _worker(solver: Solver) -> list[object]:
    if solver.environment == "r":
        return [peers.rscript(), "--vanilla", "bench/speed/worker.R"]
    return [peers.python() if solver.is_peer else sys.executable, "-m", "bench.speed.worker"]


def _read_timing(folder: Path, problem: Problem, penalty: str) -> Timing:
    seconds = float(np.fromfile(folder / "seconds").min())
    if not (folder / "coef").exists():
        return Timing(seconds)
    coef = np.fromfile(folder / "coef").reshape(-1, problem.X.shape[1]).T
    violation = worst_violation(problem.X, problem.y, problem.alphas, coef, penalty, problem.family)
    return Timing(seconds, violation, unsolved=len(problem.alphas) - coef.shape[1])

"""How a fit runs: its threads, progress bars and random numbers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral
from typing import Self, TypeVar

import numpy as np
from joblib import cpu_count

from corrsel._input.parameters import check_integer, refuse
from corrsel._native import core
from corrsel._types import Seed

Result = TypeVar("Result")
Progress = Callable[[int], object] | None


@dataclass(frozen=True)
class Runtime:
    threads: int = 1
    verbose: bool = False
    seed: int = 0

    @classmethod
    def resolve(cls, n_jobs: int | None, verbose: bool | int, random_state: Seed) -> Self:
        """Read scikit-learn's usual parameters. A negative `n_jobs` counts back from all cores."""
        if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
            refuse("n_jobs", n_jobs, "a positive integer, -1 for all cores, or None")
        threads = n_jobs or 1
        if threads < 0:
            threads = max(1, cpu_count() + 1 + threads)
        if random_state is None:
            random_state = np.random.default_rng()
        if isinstance(random_state, np.random.Generator | np.random.RandomState):
            random_state = int(random_state.random() * 2**53)
        check_integer("random_state", random_state, 0)
        return cls(min(threads, 1024), bool(verbose), int(random_state))

    def rng(self) -> np.random.Generator:
        """A fresh generator, so that no step's numbers depend on the steps that ran before it."""
        return np.random.default_rng(self.seed)

    def nested(self) -> "Runtime":
        """The runtime of one task of a parallel loop."""
        return Runtime(seed=self.seed)

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Progress]:
        """Yield a function that advances a progress bar, or None when not verbose."""
        if not self.verbose:
            yield None
            return
        from tqdm.auto import tqdm

        with tqdm(desc=label, total=total) as bar:
            yield bar.update

    def map(self, label: str, task: Callable[[int], Result], count: int) -> list[Result]:
        """Return `task(0), ..., task(count - 1)`, run on threads that Ctrl-C stops."""
        results: dict[int, Result] = {}
        with self.progress(label, count) as progress:
            core.for_each(count, lambda i: results.update({i: task(i)}), self.threads, progress)
        return [results[i] for i in range(count)]

"""How a fit runs: its threads, progress bars and random numbers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from corrsel._support.native import core

Result = TypeVar("Result")
Progress = Callable[[int], object] | None


@dataclass(frozen=True)
class Runtime:
    threads: int = 1
    verbose: bool = False
    seed: int = 0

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

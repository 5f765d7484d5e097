"""Run replicates over a grid of settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Record = dict[str, Any]


@dataclass(frozen=True)
class Runner:
    jobs: int = 1
    quick: bool = False  # two replicates, at the last value of each setting

    def run(
        self, replicate: Callable[..., list[Record]], count: int, **grid: Sequence[Any]
    ) -> pd.DataFrame:
        """Return the records of every `replicate(seed, **setting)`, beside those arguments."""
        axes = {name: values[-1:] if self.quick else values for name, values in grid.items()}
        axes["seed"] = range(2 if self.quick else count)
        calls = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        results = Parallel(self.jobs)(delayed(replicate)(**call) for call in calls)
        pairs = zip(calls, results, strict=True)
        return pd.DataFrame([call | record for call, records in pairs for record in records])

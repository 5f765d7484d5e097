"""Every estimator, through each interface that users call."""

import subprocess
import sys
from functools import partial
from itertools import cycle, islice

import numpy as np
import pandas as pd
import polars as pl
from sklearn.base import clone

import corrsel
from bench.scale.measure import Effort, resident_bytes
from bench.tables import number, table
from corrsel import datasets

ESTIMATORS = {
    "Lasso": corrsel.PenalizedRegression(),
    "Elastic net": corrsel.PenalizedRegression("enet"),
    "Adaptive Lasso": corrsel.PenalizedRegression("adaptive"),
    "MCP": corrsel.PenalizedRegression("mcp"),
    "Lasso, 5-fold CV": corrsel.PenalizedRegression(criterion="cv"),
    "GCS": corrsel.GCSRegression(),
    "SPAC": corrsel.SPACRegression(),
    "OCS": corrsel.PreconditionedRegression(),
    "Spike and slab": corrsel.SpikeSlabRegression(),
    "Stability selection": corrsel.StabilitySelection(),
    "Sure screening": corrsel.SureScreening(),
    "PC-simple": corrsel.PCSimple(),
}


def estimators(effort: Effort) -> str:
    small = datasets.make_autoregressive(60, 500)[:2]
    tall = datasets.make_autoregressive(effort.size(5000), effort.size(200))[:2]
    X, y, _ = datasets.make_autoregressive(150, effort.size(20_000))
    names = [f"gene{j}" for j in range(X.shape[1])]
    wide = X, pd.DataFrame(X, columns=names), pl.DataFrame(X, schema=names, orient="row")
    body = []
    for name, estimator in ESTIMATORS.items():
        models = [clone(estimator) for _ in wide]
        fits = [partial(clone(estimator).fit, *data) for data in (small, tall)]
        fits += [partial(model.fit, data, y) for model, data in zip(models, wide, strict=True)]
        uses = [
            partial(getattr(model, "predict", model.transform), data)
            for model, data in zip(models, wide, strict=True)
        ]
        body.append([name, *(number(1000 * t) for t in effort.best_seconds(*fits, *uses))])
    shapes = [f"Fit, {len(data)} x {data.shape[1]}" for data in (small[0], tall[0], X)]
    return table(["ms", *shapes, "pandas", "polars", "Predict", "pandas", "polars"], body)


def many_responses(effort: Effort) -> str:
    X = datasets.make_factor(100, effort.size(3000))[0]
    Y = np.column_stack([datasets.plant_signals(X, random_state=i)[1] for i in range(20)])
    body = []
    for name in ("Lasso", "Adaptive Lasso", "GCS", "SPAC"):
        estimator = ESTIMATORS[name]
        together, apart = effort.best_seconds(
            partial(corrsel.fit_many, estimator, X, Y),
            lambda estimator=estimator: [clone(estimator).fit(X, y).summary(0) for y in Y.T],
        )
        body.append([name, number(1000 * together), number(1000 * apart)])
    return table([f"20 responses, 100 x {X.shape[1]}, ms", "`fit_many`", "A loop"], body)


def repeated_fits(effort: Effort) -> str:
    X, y, _ = datasets.make_independent(30, 40, 2, signal=3)
    count, sizes = effort.size(10_000), []
    for fits in count // 10, count:
        for estimator in islice(cycle(ESTIMATORS.values()), fits):
            clone(estimator).fit(X, y)
        sizes.append(resident_bytes())
    growth = (sizes[1] - sizes[0]) / 1e6
    return f"Over {count:,} small fits of these estimators in turn, memory grew by {growth:.1f} MB."


_IMPORTS = """
from time import perf_counter as now
start = now()
import sklearn.feature_selection, sklearn.model_selection, sklearn.pipeline
middle = now()
import corrsel
print((now() - middle) / (middle - start))
"""


def import_time(effort: Effort) -> str:
    command = [sys.executable, "-c", _IMPORTS]
    share = np.median([float(subprocess.check_output(command)) for _ in range(effort.min_runs)])
    return f"`import corrsel` adds {share:.0%} to importing the parts of scikit-learn that it uses."

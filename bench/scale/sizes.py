"""More threads, more columns, and the largest jobs."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.base import clone

import corrsel
from bench.scale.measure import Effort, seconds_and_extra_bytes
from bench.tables import number, table
from corrsel import datasets, metrics


def threads(effort: Effort) -> str:
    X, y, _ = datasets.make_autoregressive(150, effort.size(8000), 10, signal=0.4)
    cases = {
        "Stability selection": corrsel.StabilitySelection(),
        "Nodewise SPAC": corrsel.SPACRegression(precision="nodewise"),
        "Spike and slab": corrsel.SpikeSlabRegression(),
        "GCS": corrsel.GCSRegression(),
        "GCS, 10-fold CV": corrsel.GCSRegression(criterion="cv", cv=10),
    }
    body = []
    for name, estimator in cases.items():
        models = [clone(estimator).set_params(n_jobs=jobs) for jobs in (1, 2)]
        one, two = effort.best_seconds(*(partial(model.fit, X, y) for model in models))
        same = models[0].summary(50).equals(models[1].summary(50))
        body.append([name, number(1000 * one), f"{one / two:.2f}x", "yes" if same else "no"])
    return table([f"150 x {X.shape[1]}", "One thread, ms", "Speed-up on two", "Identical"], body)


def columns(effort: Effort) -> str:
    cases: dict[str, Callable[..., object]] = {
        "Lasso path": corrsel.fit_path,
        "MCP path": partial(corrsel.fit_path, penalty="mcp"),
        "GCS": corrsel.GCSRegression().fit,
        "Ridge SPAC": corrsel.SPACRegression(precision="ridge").fit,
        "Spike and slab": corrsel.SpikeSlabRegression().fit,
    }
    narrow, wide = (datasets.make_factor(100, effort.size(p))[:2] for p in (50_000, 500_000))
    body = []
    for name, fit in cases.items():
        extra = seconds_and_extra_bytes(partial(fit, *wide))[1] / wide[0].nbytes
        less, more = effort.best_seconds(partial(fit, *narrow), partial(fit, *wide))
        times = number(1000 * less), number(1000 * more)
        body.append([name, *times, f"{more / less:.1f}x", f"{extra:.1f}x"])
    shapes = (f"100 x {X.shape[1]}, ms" for X, _ in (narrow, wide))
    return table(["Fit", *shapes, "Ratio", "Peak extra memory over X"], body)


def nodewise(effort: Effort) -> str:
    X, y, _ = datasets.make_factor(90, effort.size(47_292))
    single = np.asfortranarray(X, dtype=np.float32)
    block = np.empty((1024, X.shape[1]), dtype=np.float32)

    def gram() -> None:
        for first in range(0, X.shape[1], len(block)):
            part = single[:, first : first + len(block)]
            np.matmul(part.T, single, out=block[: part.shape[1]])

    fit = partial(corrsel.SPACRegression(precision="nodewise").fit, X, y)
    ours, extra = seconds_and_extra_bytes(fit)
    (product,) = effort.best_seconds(gram)
    return (
        f"Nodewise SPAC at 90 x {X.shape[1]:,} takes {ours:.1f} s and {extra / 1e6:.0f} MB beyond "
        f"X. That is {ours / product:.1f} times one blocked float32 X'X in NumPy."
    )


def components(effort: Effort) -> str:
    def row(n: int, p: int, count: int | None) -> list[str]:
        X, y, coef = datasets.make_factor(n, p, 20, signal=[0.5, -0.5] * 10)
        models[n, count] = model = corrsel.GCSRegression(n_components=count)
        time, extra = seconds_and_extra_bytes(partial(model.fit, X, y))
        exact = models.get((n, None))
        overlap = f"{metrics.f1(exact.coef_, model.coef_):.2f}" if exact else ""
        cells = number(time), f"{extra / X.nbytes:.1f}x", f"{metrics.f1(coef, model.coef_):.2f}"
        return [f"{n} x {p}", str(count), *cells, overlap]

    models: dict[tuple[int, int | None], corrsel.GCSRegression] = {}
    small, large = ((effort.size(n), effort.size(4 * n)) for n in (1000, 5000))
    body = [row(*small, None), row(*small, 50), row(*large, 50)]
    header = ["GCS", "`n_components`", "Seconds", "Peak extra memory over X", "F1"]
    return table([*header, "F1 against the exact search"], body)

"""The GCS paper's experiments in which the search is told about the signals."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from bench.papers import published
from bench.papers.criteria import BIC, DEFAULT, HALF
from bench.papers.report import Outputs, cells, curves, markdown
from bench.papers.scoring import Methods, score
from bench.papers.simulation import Mask, Record, Runner
from corrsel import GCSRegression, PenalizedRegression, PreconditionedRegression, metrics
from corrsel.datasets import make_independent

WIDTHS = (25, 200, 400, 600, 800, 1000)
REPLICATES = 30
_THRESHOLDS = (0.3, 0.5, 0.7, 0.9)
_SIGNALS = 5

# How many columns the lower and the upper set hold.
Sizes = tuple[int, int]
_TRUTH = (_SIGNALS, _SIGNALS)


def _gcs(threshold: float, sizes: Sizes = _TRUTH, objective: str = "max") -> GCSRegression:
    """The signals come first and columns are exchangeable, so leading ones are a random draw."""
    lower, upper = map(range, sizes)
    return GCSRegression(
        r2_threshold=threshold, lower_set=lower, upper_set=upper, objective=objective
    )


def _subset(r: float) -> Sizes:
    return round(r * _SIGNALS), _SIGNALS


def _superset(r: float) -> Sizes:
    return _SIGNALS, _SIGNALS + round(r * _SIGNALS)


def _replicate(methods: Methods, criteria: Sequence[str], p: int, seed: int) -> list[Record]:
    return score(methods, criteria, make_independent(100, p, random_state=seed), refit=True)


def _compare(
    runner: Runner, methods: Methods, criteria: Sequence[str] = (BIC, DEFAULT)
) -> pd.DataFrame:
    return runner.run(partial(_replicate, methods, criteria), REPLICATES, p=WIDTHS)


def figure_2(runner: Runner) -> Outputs:
    methods = {f"GCS {threshold}": _gcs(threshold) for threshold in _THRESHOLDS}
    methods["Lasso"] = PenalizedRegression()
    methods |= {f"OCS {k}": PreconditionedRegression(strength=k) for k in (1, 5, 10)}
    results = _compare(runner, methods, (BIC, HALF, DEFAULT))
    widest = results[results.p == WIDTHS[-1]]
    yield "gcs-figure-2", markdown(cells(widest, ["criterion"], "method", "F1"))
    measures = ["Precision", "Recall", "F1"]
    long = results.melt(["criterion", "method", "p"], measures, "measure", "Mean")
    yield "gcs-figure-2", curves(long, "p", "Mean", "measure")


def _surrogates(runner: Runner, name: str, sets: dict[str, Sizes]) -> Outputs:
    results = []
    for threshold in _THRESHOLDS:
        methods = {label: _gcs(threshold, sizes) for label, sizes in sets.items()}
        results.append(_compare(runner, methods).assign(threshold=f"Threshold {threshold}"))
    yield name, curves(pd.concat(results), "p", "F1", "threshold")


def figure_3(runner: Runner) -> Outputs:
    return _surrogates(runner, "gcs-figure-3", {f"r = {r}": _subset(r) for r in (0.2, 0.5, 0.8)})


def figure_4(runner: Runner) -> Outputs:
    return _surrogates(runner, "gcs-figure-4", {f"r = {r}": _superset(r) for r in (1, 3, 4)})


def figure_a1(runner: Runner) -> Outputs:
    results = _compare(runner, {name: _gcs(0.7, objective=name) for name in ("max", "A", "D", "E")})
    results["threshold"] = "Threshold 0.7"
    yield "gcs-figure-a1", curves(results, "p", "F1", "criterion", rows="threshold")


def _overlap(readings: dict[tuple[float, str], Sizes], p: int, seed: int) -> list[Record]:
    X, y, _ = make_independent(100, p, random_state=seed)

    def kept(sizes: Sizes) -> Mask:
        return np.isin(
            np.arange(len(X)),
            _gcs(0.7, sizes).set_params(noise="gaussian").fit(X, y).kept_components_,
        )

    truth, records = kept(_TRUTH), []
    for (r, remark), sizes in readings.items():
        found = kept(sizes)
        values = {
            "Precision": metrics.precision(truth, found),
            "Recall": metrics.recall(truth, found),
        }
        records.append({"r": r, "reading": f"p = {p}{remark}", **values})
    return records


def _overlap_table(
    runner: Runner, readings: dict[tuple[float, str], Sizes], paper: pd.Series
) -> str:
    # The paper does not give p. No criterion takes part, as the threshold is fixed.
    results = runner.run(partial(_overlap, readings), REPLICATES, p=(200, 1000))
    frame = cells(results, ["r"], "reading", "Precision", "Recall", digits=3)
    frame.insert(0, "Paper", paper)
    return markdown(frame)


def table_1(runner: Runner) -> Outputs:
    paper = published.GCS_TABLE_1
    yield "gcs-table-1", _overlap_table(runner, {(r, ""): _subset(r) for r in paper.index}, paper)


def table_2(runner: Runner) -> Outputs:
    paper = published.GCS_TABLE_2
    readings = {(r, ""): _superset(r) for r in paper.index}
    # Definition A2 puts the upper set in the objective as well.
    readings |= {(r, ", both"): (upper, upper) for (r, _), (_, upper) in readings.items()}
    yield "gcs-table-2", _overlap_table(runner, readings, paper)

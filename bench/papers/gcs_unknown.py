"""The GCS paper's comparisons, in which the lower and upper sets come from the data."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from bench.papers import published
from bench.papers.criteria import BIC, CRITERIA, DEFAULT, HALF, SHORT
from bench.papers.gcs_known import REPLICATES, WIDTHS
from bench.papers.real_data import real_data
from bench.papers.report import Outputs, beside, cells, curves, markdown
from bench.papers.scoring import Methods, score
from bench.papers.simulation import Record, Runner
from bench.papers.slope import SortedL1
from corrsel import GCSRegression, PenalizedRegression, PreconditionedRegression
from corrsel.datasets import make_block, make_independent, plant_signals

_DESIGNS = {
    "Independent, strong": partial(make_independent, signal=1),
    "Independent, weak": partial(make_independent, signal=0.2),
    "Block, strong": partial(make_block, signal=1),
    "Block, weak": partial(make_block, signal=0.2),
}
_gcs = partial(GCSRegression, r2_threshold=(0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9))
_METHODS = {
    "GCS": _gcs(),
    "GCS 0.7": _gcs(r2_threshold=0.7),
    "Lasso": PenalizedRegression("lasso"),
    "Elastic net": PenalizedRegression("enet"),
    "Adaptive": PenalizedRegression("adaptive"),
    "SCAD": PenalizedRegression("scad"),
    "MCP": PenalizedRegression("mcp"),
}
_READINGS = {"GCS min": _gcs(span_check="min"), "GCS unscaled": _gcs(standardize=False)}


def _simulated(
    methods: Methods, criteria: Sequence[str], design: str, p: int, seed: int
) -> list[Record]:
    return score(methods, criteria, _DESIGNS[design](100, p, random_state=seed), refit=True)


def _compare(
    runner: Runner, methods: Methods, criteria: Sequence[str], widths: Sequence[int] = WIDTHS
) -> pd.DataFrame:
    replicate = partial(_simulated, methods, criteria)
    return runner.run(replicate, REPLICATES, design=list(_DESIGNS), p=widths)


def figure_5(runner: Runner) -> Outputs:
    results = _compare(runner, _METHODS, (BIC, SHORT, DEFAULT))
    yield "gcs-figure-5", curves(results, "p", "F1", "design")
    widest = _compare(runner, _METHODS | _READINGS, CRITERIA, WIDTHS[-1:])
    yield "gcs-figure-5", markdown(cells(widest, ["design", "criterion"], "method", "F1"))


def figure_a2(runner: Runner) -> Outputs:
    methods = {
        "GCS": _METHODS["GCS"],
        "GCS 0.7": _METHODS["GCS 0.7"],
        "Generalized Puffer": PreconditionedRegression(preconditioner="generalized_puffer"),
        "SLOPE": SortedL1("bh"),
        "OSCAR": SortedL1("oscar"),
    }
    # Near saturation sortedl1 takes ten times as long, so BIC has a bound here.
    results = _compare(runner, methods, (HALF, DEFAULT))
    yield "gcs-figure-a2", curves(results, "p", "F1", "design")


def _semireal(quick: bool, design: str, seed: int) -> list[Record]:
    raw, methods = real_data(design, quick)[0], _METHODS | _READINGS
    X, y, coef = plant_signals(raw, random_state=seed)
    records = score(methods, CRITERIA, (X, y, coef), refit=True)
    # The paper does not say whether its coefficients of 1 apply to standardised columns.
    in_raw_units = score(methods, [BIC], (raw, y + (raw - X) @ coef, coef), refit=True)
    return records + [record | {"criterion": "BIC, raw units"} for record in in_raw_units]


def table_4(runner: Runner) -> Outputs:
    paper = published.GCS_TABLE_4
    results = runner.run(partial(_semireal, runner.quick), 20, design=list(paper.index.unique(0)))
    shown = results[
        results["criterion"].isin([BIC, DEFAULT]) & results["method"].isin(paper.columns)
    ]
    ours = cells(shown, ["design", "criterion"], "method", "F1", digits=3)
    yield "gcs-table-4", markdown(beside(paper, ours))
    means = results.groupby(["criterion", "method", "seed"], sort=False)["F1"].mean().reset_index()
    yield "gcs-table-4-means", markdown(cells(means, ["criterion"], "method", "F1", digits=3))

"""The SPAC talk's experiments."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from bench.papers import published
from bench.papers.criteria import CRITERIA, DEFAULT, HALF, SHORT, fit
from bench.papers.real_data import real_data
from bench.papers.report import Outputs, beside, cells, curves, markdown
from bench.papers.scoring import Methods, score
from bench.papers.simulation import Array, Record, Runner
from corrsel import PCSimple, PenalizedRegression, SPACRegression
from corrsel.datasets import make_exchangeable

_REPLICATES = 100
_MILDER, _STRONGER = (0.3, 0.5, 0.8), (0.5, 0.7, 0.9)
_PENALTIES = {"Lasso": "lasso", "Adaptive": "adaptive", "SCAD": "scad"}
_SPAC_NAMES = ("SPAC-Lasso", "SPAC-adaptive", "SPAC-SCAD")


def _pairs(X: Array, y: Array) -> Methods:
    """Each penalty and its SPAC form. They share the precision diagonal, which is the slow part."""
    diagonal = SPACRegression(noise="gaussian").fit(X, y).precision_diagonal_
    methods = {}
    for (name, penalty), spac_name in zip(_PENALTIES.items(), _SPAC_NAMES, strict=True):
        methods[name] = PenalizedRegression(penalty)
        methods[spac_name] = SPACRegression(penalty, precision=diagonal)
    return methods


def _rates_table(results: pd.DataFrame, talk: pd.DataFrame) -> str:
    ours = cells(results, ["signal", "criterion"], "method", "FNR", "FPR", digits=3)
    return markdown(beside(talk, ours))


def _table_1(signal: float, seed: int) -> list[Record]:
    problem = make_exchangeable(80, 150, correlations=_STRONGER, signal=signal, random_state=seed)
    methods = {name: PenalizedRegression(penalty) for name, penalty in _PENALTIES.items()}
    return score(methods, CRITERIA, problem, refit=False)


def table_1(runner: Runner) -> Outputs:
    results = runner.run(_table_1, _REPLICATES, signal=(0.3, 1.0))
    yield "spac-table-1", _rates_table(results, published.SPAC_TABLE_1)


def _table_2(signal: float, seed: int) -> list[Record]:
    problem = make_exchangeable(correlations=_MILDER, signal=signal, random_state=seed)
    methods = _pairs(*problem[:2]) | {"PC-simple": PCSimple(noise="gaussian")}
    return score(methods, (SHORT, HALF, DEFAULT), problem, refit=False)


def _precisions(signal: float, seed: int) -> list[Record]:
    problem = make_exchangeable(correlations=_MILDER, signal=signal, random_state=seed)
    methods = {f"Ours, {name}": SPACRegression(precision=name) for name in ("nodewise", "ridge")}
    return score(methods, [HALF], problem, refit=False)


def table_2(runner: Runner) -> Outputs:
    talk = pd.Series(published.SPAC_LASSO_ERRORS)
    results = runner.run(_table_2, _REPLICATES, signal=list(talk.index))
    yield "spac-table-2", _rates_table(results, published.SPAC_TABLE_2)
    results = runner.run(_precisions, _REPLICATES, signal=list(talk.index))
    frame = cells(results, ["signal"], "method", "FNR + FPR", digits=3)
    frame.insert(0, "Talk", talk.map("{:.3f}".format))
    yield "spac-lasso", markdown(frame)


def _curve_point(
    correlations: tuple[float, float, float], signal: float, seed: int
) -> list[Record]:
    problem = make_exchangeable(correlations=correlations, signal=signal, random_state=seed)
    return score(_pairs(*problem[:2]), (SHORT, HALF, DEFAULT), problem, refit=False)


def signal_curves(runner: Runner) -> Outputs:
    grid = {"correlations": (_MILDER, _STRONGER), "signal": np.arange(1, 11) / 10}
    results = runner.run(_curve_point, 30, **grid)
    results["title"] = results["correlations"].map("Correlations {}".format)
    yield "spac-curves", curves(results, "signal", "FNR + FPR", "title")


def _split(quick: bool, seed: int) -> list[Record]:
    data = real_data("hapmap", quick)
    X, X_test, y, y_test = train_test_split(*data, test_size=0.1, random_state=seed)
    survivors = PCSimple(noise="gaussian").fit(X, y).get_support()
    methods = _pairs(X, y)
    methods["PC-Lasso"] = PenalizedRegression(penalty_factor=np.where(survivors, 1, np.inf))
    methods["SPAC-Lasso, ridge"] = SPACRegression(precision="ridge")
    methods["Mean only"] = PenalizedRegression(penalty_factor=np.full(X.shape[1], np.inf))
    records = []
    for criterion in CRITERIA:
        for name, method in methods.items():
            model = fit(method, criterion, X, y, refit=False)
            error = np.mean((y_test - model.predict(X_test)) ** 2)
            size = model.get_support().sum()
            records.append({"criterion": criterion, "method": name, "size": size, "error": error})
    return records


def table_3(runner: Runner) -> Outputs:
    results = runner.run(partial(_split, runner.quick), _REPLICATES)
    spread = results.groupby(["criterion", "method"])["size"].std().map("{:.2f}".format)
    parts = {
        "Selected": cells(results, ["criterion"], "method", "size", digits=1),
        "SD of selected": spread.unstack().loc[list(CRITERIA)],
        "Test error": cells(results, ["criterion"], "method", "error", digits=4),
    }
    ours = pd.concat(parts, names=["measure"])
    yield "spac-table-3", markdown(beside(published.SPAC_TABLE_3, ours))

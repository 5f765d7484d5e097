"""The fits of the outcomes benchmark. Each function takes one cell of a table."""

import warnings
from collections import Counter
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import clone
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import corrsel
from bench import peers
from bench.accuracy.designs import Array
from bench.accuracy.methods import SLAB
from bench.outcomes import external
from bench.outcomes.designs import planted, unrelated

OURS = {
    family: {
        SLAB: getattr(corrsel, f"SpikeSlab{kind}")(),
        "Lasso": getattr(corrsel, f"Penalized{kind}")(),
        "MCP": getattr(corrsel, f"Penalized{kind}")("mcp"),
        "GCS": getattr(corrsel, f"GCS{kind}")(),
        "SPAC": getattr(corrsel, f"SPAC{kind}")(),
        "Stability": corrsel.StabilitySelection(),
    }
    for family, kind in (("binomial", "Classifier"), ("cox", "Survival"))
}
REAL = {
    "binomial": ("alon", "golub", "pomeroy", "subramanian", "west", "chowdary"),
    "cox": ("nki70", "sorlie", "vdv"),
}
PREDICTORS = (SLAB, "Lasso", "Lasso, CV, no refit", "glmnet")


def _fit(estimator: Any, X: Any, y: Any) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return clone(estimator).fit(X, y)


def on_signals(method: str, family: str, design: str, seeds: range) -> dict[str, Any]:
    """By seed: F1 under each of the method's rules, and CPU seconds. Spike and slab's sets too."""
    problems, sets = [planted(family, design, seed) for seed in seeds], Counter()
    results = [] if method in OURS[family] else external.selections(method, family, design, seeds)
    for X, y, coef in problems[len(results) :]:
        start = process_time()
        model = _fit(OURS[family][method], X, y)
        results.append((process_time() - start, [model.get_support()]))
        for group in getattr(model, "groups_", []):
            members = group.indices
            effect = np.sign(X[:, members[0]] @ X[:, members]) @ coef[members]
            is_true = bool(coef[members].any())
            sets.update(
                sets=1,
                true=int(is_true),
                covered=int(is_true and group.lower <= effect <= group.upper),
            )
    f1 = [
        [corrsel.metrics.f1(coef, rule > 0) for rule in rules]
        for (_, _, coef), (_, rules) in zip(problems, results, strict=True)
    ]
    return {"f1": np.array(f1), "seconds": np.array([each[0] for each in results]), "sets": sets}


def on_null(family: str, case: str, seeds: range) -> list[float]:
    """The share of fits that are not empty; for stability selection, the names in a fit."""
    problems = (unrelated(family, case, seed) for seed in seeds)
    counts = np.array(
        [
            [_fit(each, X, y).get_support().sum() for each in OURS[family].values()]
            for X, y in problems
        ]
    )
    return [*(counts[:, :-1] > 0).mean(axis=0), counts[:, -1].mean()]


def held_out(method: str, family: str, name: str, seeds: range) -> Array:
    """The mean over the folds of AUC and log loss, or of the concordance."""
    X, y = corrsel.datasets.load(name)
    X = pd.get_dummies(np.log1p(X) if name == "chowdary" else X, drop_first=True).to_numpy(float)
    y = pd.factorize(y, sort=True)[0] if family == "binomial" else y
    kinds = y if family == "binomial" else y["event"]
    splitters = [StratifiedKFold(5, shuffle=True, random_state=seed) for seed in seeds]
    folds = [np.isin(np.arange(len(X)), rows) for cv in splitters for rows, _ in cv.split(X, kinds)]
    if method == "glmnet":
        results = peers.remembered(external.run)(method, family, [(X, y, each) for each in folds])
        predictors = [values for _, values in results]
    else:
        tuned = clone(OURS[family]["Lasso"]).set_params(criterion="cv", refit=False)
        models = [_fit(OURS[family].get(method, tuned), X[train], y[train]) for train in folds]
        predict = "decision_function" if family == "binomial" else "predict"
        pairs = zip(models, folds, strict=True)
        predictors = [getattr(model, predict)(X[~train]) for model, train in pairs]
    pairs = zip(predictors, folds, strict=True)
    if family == "cox":
        return np.array(
            [np.mean([corrsel.metrics.concordance(y[~t], risks) for risks, t in pairs])]
        )
    return np.mean([[roc_auc_score(y[~t], v), log_loss(y[~t], expit(v))] for v, t in pairs], axis=0)


def on_albino() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mice's signals for an albino coat, and the places of the selected markers."""
    X, traits = corrsel.datasets.load("mice")
    model = _fit(corrsel.SpikeSlabClassifier(), X, traits["CoatColour"] == "albino")
    places = corrsel.datasets.positions("mice")
    return model.signals().join(places, on="lead"), places[model.get_support()]

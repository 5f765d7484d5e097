"""Compare methods on one problem with a known answer."""

from collections.abc import Sequence

from sklearn.base import BaseEstimator

from bench.papers.criteria import fit
from bench.papers.simulation import Array, Record
from corrsel import metrics

Methods = dict[str, BaseEstimator]
Problem = tuple[Array, Array, Array]

_METRICS = {
    "Precision": metrics.precision,
    "Recall": metrics.recall,
    "F1": metrics.f1,
    "FNR": metrics.false_negative_rate,
    "FPR": metrics.false_positive_rate,
}


def score(
    methods: Methods, criteria: Sequence[str], problem: Problem, *, refit: bool
) -> list[Record]:
    """One record for each criterion and method."""
    X, y, coef = problem
    records = []
    for criterion in criteria:
        for name, method in methods.items():
            support = fit(method, criterion, X, y, refit=refit).get_support()
            values = {label: metric(coef, support) for label, metric in _METRICS.items()}
            values["FNR + FPR"] = values["FNR"] + values["FPR"]
            records.append({"criterion": criterion, "method": name, **values})
    return records

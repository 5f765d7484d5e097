"""Measure the classifiers and the survival estimators, and renew docs/outcomes.md."""

from collections import Counter
from itertools import product

import numpy as np
from joblib import Parallel, delayed

from bench.accuracy.methods import SLAB
from bench.outcomes import measure
from bench.outcomes.designs import DESIGNS, NULLS
from bench.outcomes.external import PEERS
from bench.pages import Page
from bench.tables import number, table

_TITLES = {"binomial": "Labels", "cox": "Survival"}


def _selection(seeds: range, parallel: Parallel, with_peers: bool) -> str:
    body, notes = [], []
    for family, ours in measure.OURS.items():
        for method in [*ours, *PEERS[family] * with_peers]:
            tasks = (delayed(measure.on_signals)(method, family, each, seeds) for each in DESIGNS)
            cells = parallel(tasks)
            by_rule = np.array([cell["f1"].mean(axis=0) for cell in cells])
            f1 = by_rule[:, by_rule.mean(axis=0).argmax()]
            seconds = np.mean([cell["seconds"] for cell in cells])
            scores = [f"{value:.2f}" for value in (*f1, f1.mean())]
            body.append([_TITLES[family], method, *scores, number(seconds)])
            if method == SLAB:
                sets = sum((cell["sets"] for cell in cells), Counter())
                notes.append(
                    f"{_TITLES[family]}: {sets['true']} of spike and slab's {sets['sets']} sets "
                    f"hold a true variable, and {sets['covered']} of their intervals cover."
                )
    header = ["Outcome", "Method", *DESIGNS, "Mean F1", "CPU seconds"]
    return table(header, body) + "\n\n" + "\n".join(notes)


def _nulls(cases: list[str], seeds: range, parallel: Parallel) -> str:
    cells = list(product(measure.OURS, cases))
    rates = parallel(delayed(measure.on_null)(*cell, seeds) for cell in cells)
    names = [f"{_TITLES[family]}: {case}" for family, case in cells] + ["**Mean**"]
    rows = zip(names, [*rates, np.mean(rates, axis=0)], strict=True)
    body = [[name, *(f"{value:.2f}" for value in row)] for name, row in rows]
    return table(["Case", *measure.OURS["cox"]], body)


def _prediction(seeds: range, parallel: Parallel) -> str:
    body = []
    for family, names in measure.REAL.items():
        cells = product(names, measure.PREDICTORS)
        scores = parallel(delayed(measure.held_out)(m, family, name, seeds) for name, m in cells)
        scores = np.reshape(scores, (len(names), len(measure.PREDICTORS), -1))
        label = "**Mean AUC; log loss**" if family == "binomial" else "**Mean concordance**"
        for name, row in zip([*names, label], [*scores, scores.mean(axis=0)], strict=True):
            body.append([name, *("; ".join(f"{value:.3f}" for value in cell) for cell in row)])
    return table(["Data", *measure.PREDICTORS], body)


def _albino() -> str:
    signals, markers = measure.on_albino()
    body = [
        [
            row.lead,
            row.chromosome,
            f"{row.position / 1e6:.1f}",
            str(row.size),
            f"{row.probability:.2f}",
        ]
        for row in signals.itertuples()
    ]
    chromosomes = ", ".join(markers["chromosome"].unique())
    note = f"The chromosomes of the selected markers: {chromosomes}."
    return table(["Lead", "Chromosome", "Mb", "Size", "Probability"], body) + f"\n\n{note}"


def main() -> None:
    options = Page.parse("outcomes", __doc__, ("selection", "nulls", "prediction", "albino"))
    if options.quick:
        return print(_nulls(["two ancestries"], range(1), Parallel(1)))

    parallel = Parallel(options.jobs)
    tables = {
        "selection": lambda: _selection(options.seeds(12), parallel, not options.trial),
        "nulls": lambda: _nulls(list(NULLS), options.seeds(30), parallel),
        "prediction": lambda: _prediction(options.seeds(3), parallel),
        "albino": _albino,
    }
    options.renew(tables)


if __name__ == "__main__":
    main()

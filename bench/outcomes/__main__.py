"""Measure the classifiers and the survival estimators, and renew docs/outcomes.md."""

import argparse
from collections import Counter
from itertools import product

import numpy as np
from joblib import Parallel, delayed

from bench.accuracy.designs import FIRST_REPORTED_SEED
from bench.accuracy.methods import SLAB
from bench.outcomes import measure
from bench.outcomes.designs import DESIGNS, NULLS
from bench.outcomes.external import PEERS
from bench.tables import number, publish, table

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
    parser = argparse.ArgumentParser(prog="python -m bench.outcomes", description=__doc__)
    parts = ("selection", "nulls", "prediction", "albino")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--jobs", type=int, default=-1, help="processes (default: all cores)")
    parser.add_argument("--trial", type=int, metavar="N", help="only print, for N other seeds")
    parser.add_argument("--quick", action="store_true", help="one small case")
    options = parser.parse_args()
    if options.quick:
        return print(_nulls(["two ancestries"], range(1), Parallel(1)))

    def seeds(count: int) -> range:
        reported = range(FIRST_REPORTED_SEED, FIRST_REPORTED_SEED + count)
        return range(options.trial) if options.trial else reported

    parallel = Parallel(options.jobs)
    tables = {
        "selection": lambda: _selection(seeds(12), parallel, not options.trial),
        "nulls": lambda: _nulls(list(NULLS), seeds(30), parallel),
        "prediction": lambda: _prediction(seeds(3), parallel),
        "albino": _albino,
    }
    for part in options.parts:
        print(text := tables[part](), flush=True)
        if not options.trial:
            publish("outcomes", part, text)


if __name__ == "__main__":
    main()

"""The tables and the figure of the accuracy page."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from bench.accuracy.designs import FAMILIES, Array
from bench.accuracy.methods import OURS, PEERS, SLAB, VARIANTS
from bench.accuracy.prediction import PREDICTORS, RESPONSES
from bench.accuracy.selection import FDR, SLOW_REPLICATES, Results, Scores
from bench.tables import table

_BAYESIAN = (SLAB, "susieR", "millipede")


def by_design(results: Results, family: str) -> str:
    """Spike and slab beside the best of our other methods, and the peers."""

    def row(label: str, designs: Iterable[str]) -> list[str]:
        f1 = {name: _f1(results, designs, name) for name in [*OURS, *PEERS]}
        rival = max(OURS.keys() - {SLAB}, key=lambda name: (f1[name].mean(), name))
        means = (f"{f1[name].mean():.2f}" for name in PEERS)
        slab = _with_error(f1[SLAB]), f"{f1[SLAB][:SLOW_REPLICATES].mean():.2f}"
        return [label, *slab, f"{f1[rival].mean():.2f}, {rival}", *means]

    body = [row(design, [design]) for design in FAMILIES[family]]
    header = ["Design", SLAB, f"On the first {SLOW_REPLICATES}", "Best other of ours", *PEERS]
    return table(header, [*body, row("**Mean**", FAMILIES[family])])


def by_family(results: Results, methods: Iterable[str]) -> str:
    body = [
        [name, *(f"{_f1(results, designs, name).mean():.2f}" for designs in FAMILIES.values())]
        for name in methods
    ]
    return table(["Method", "Real", "Sources", "Others", "Empty on noise"], body)


def calibration(results: Results) -> str:
    def row(method: str, family: str, designs: Iterable[str]) -> list[str]:
        scores = [results[design, method] for design in designs]
        probabilities, truths = _pooled(scores)
        sure = truths[probabilities >= 0.9]
        false, found = np.concatenate([each.discoveries for each in scores]).T
        share = f"{sure.mean():.2f} of {len(sure)}" if len(sure) else "none given"
        rates = (false / np.maximum(found, 1)).mean(), false.sum() / max(found.sum(), 1)
        return [f"{method}, {family}", share, *(f"{rate:.3f}" for rate in rates)]

    groups = FAMILIES | {"**all**": [design for each in FAMILIES.values() for design in each]}
    header = ["Designs", "True, at 0.9 or more", f"FDR at {FDR}", "False share, pooled"]
    body = [row(SLAB, *group) for group in groups.items()]
    return table(header, [*body, *(row(peer, "all", groups["**all**"]) for peer in _BAYESIAN[1:])])


def calibration_figure(results: Results) -> Figure:
    figure = Figure(figsize=(5, 4.2), layout="constrained")
    ax = figure.subplots()
    ax.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    for method in _BAYESIAN:
        probabilities, truths = _pooled([s for (_, name), s in results.items() if name == method])
        edges = pairwise(np.linspace(0, 1 + 1e-9, 11))
        bins = [(probabilities >= low) & (probabilities < high) for low, high in edges]
        points = [(probabilities[each].mean(), truths[each].mean()) for each in bins if each.any()]
        ax.plot(*np.transpose(points), marker="o", label=method)
    ax.set(xlabel="Inclusion probability", ylabel="Share that are signals")
    ax.legend()
    return figure


def warned(results: Results) -> str:
    fits = [scores for (_, name), scores in results.items() if name == SLAB]
    count, total = sum(each.warned for each in fits), sum(len(each.f1) for each in fits)
    return f"Spike and slab warned that its chains disagree in {count} of its {total} fits."


def selection_tables(results: Results) -> dict[str, str]:
    return {
        **{family: by_design(results, family) for family in FAMILIES},
        "methods": by_family(results, [*OURS, *PEERS]),
        "defaults": by_family(results, VARIANTS),
        "calibration": f"{calibration(results)}\n\n{warned(results)}",
    }


def prediction_table(r2: dict[tuple[str, str], Array]) -> str:
    body = [[name, *(_with_error(r2[data, name]) for data in RESPONSES)] for name in PREDICTORS]
    return table(["Method", *RESPONSES], body)


def _f1(results: Results, designs: Iterable[str], method: str) -> Array:
    """By replicate, averaged over the designs."""
    return np.mean([results[design, method].f1 for design in designs], axis=0)


def _pooled(scores: list[Scores]) -> tuple[Array, Array]:
    probabilities = np.concatenate([each.probabilities for each in scores])
    return probabilities, np.concatenate([each.truths for each in scores])


def _with_error(values: Array) -> str:
    return f"{values.mean():.2f} ± {values.std(ddof=1) / np.sqrt(len(values)):.2f}"

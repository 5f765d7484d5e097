"""The fits of the signals benchmark."""

import warnings
from collections import Counter
from typing import Any

import numpy as np

from bench import peers
from bench.accuracy.designs import Array
from bench.accuracy.external import susie
from bench.signals.designs import BLOCKS, DESIGNS
from corrsel import SpikeSlabRegression


def _fit(X: Array, y: Array, seed: int = 0) -> tuple[Any, bool]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return SpikeSlabRegression(random_state=seed).fit(X, y), bool(caught)


def _count_sets(label: str, sets: list[list[int]], coef: Array) -> dict[str, float]:
    true = [members for members in sets if coef[members].any()]
    power = sum(1 / len(members) for members in true)
    return {f"{label} sets": len(sets), f"{label} true": len(true), f"{label} power": power}


def ours(design: str, seeds: range) -> Counter[str]:
    """Totals over the seeds. An interval is judged where its set holds a true variable."""
    totals: Counter[str] = Counter()
    for seed in seeds:
        X, y, coef = DESIGNS[design](random_state=seed)
        model, warned = _fit(X, y)
        for label, groups in ("95%", model.groups_), ("FDR", model.signal_groups(fdr=0.1)):
            totals.update(_count_sets(label, [group.indices for group in groups], coef))
        for group in model.groups_:
            members = group.indices
            effect = np.sign(X[:, members[0]] @ X[:, members]) @ coef[members]
            totals["covered"] += bool(coef[members].any() and group.lower <= effect <= group.upper)
        totals.update(fits=1, warned=warned)
        totals["block sum"] += model.inclusion_probabilities_[: BLOCKS.get(design, 0)].sum()
    return totals


def theirs(design: str, seeds: range) -> Counter[str]:
    return peers.remembered(_theirs)(design, seeds)


def _theirs(design: str, seeds: range) -> Counter[str]:
    problems, totals = [DESIGNS[design](random_state=seed) for seed in seeds], Counter()
    for (_, _, coef), outcome in zip(problems, susie(problems), strict=True):
        totals.update(_count_sets("susieR", outcome.sets, coef))
    return totals


def spread(design: str, seed: int, repeats: int = 6) -> tuple[float, float, bool]:
    """The summed variance of the probabilities between seeds, that stated, and any warning."""
    X, y, _ = DESIGNS[design](random_state=seed)
    models, warned = zip(*(_fit(X, y, repeat) for repeat in range(repeats)), strict=True)
    between = np.var([model.inclusion_probabilities_ for model in models], axis=0, ddof=1)
    stated = np.mean([model.standard_errors_**2 for model in models], axis=0)
    return between.sum(), stated.sum(), any(warned)


def beside_a_giant(seed: int) -> list[int]:
    """How many of five effects of z = 5 are selected: alone, and beside one 300 times as large."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 500))
    y = rng.normal(0.3 * X[:, 1:6].sum(axis=1))
    return [_fit(X, y + giant * X[:, 0])[0].get_support()[1:6].sum() for giant in (0, 100)]


def opposed_pair(seed: int) -> bool:
    """Whether both of two columns at r = 0.95, whose difference matters, are selected."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 20_000))
    X[:, 1] = 0.95 * X[:, 0] + np.sqrt(1 - 0.95**2) * X[:, 1]
    return bool(_fit(X, rng.normal(X[:, :4] @ [3, -3, 1, 1]))[0].get_support()[:2].all())

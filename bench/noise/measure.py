"""The fits of the noise benchmark. Each function takes one cell of a table."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone

import corrsel
from bench.accuracy.designs import MIXED, Array, matrix
from bench.accuracy.methods import OURS, SLAB

ON_NULLS = {name: OURS[name] for name in (SLAB, "GCS", "SPAC", "Lasso", "MCP", "OCS", "Stability")}
ON_NULLS["Lasso, CV"] = corrsel.PenalizedRegression(criterion="cv")
ON_SIGNALS = (SLAB, "GCS", "MCP")
DESIGNS = ("riboflavin", "golub", "alon", "hapmap", "wheat")
_T2_QUARTILE, _NORMAL_QUARTILE = 0.8165, 0.6745
# Student's law on two degrees of freedom has an entropy of 1.960, and the Gaussian of 1.419.
_T2_SPREAD = np.exp(1.960 - 1.419) * _NORMAL_QUARTILE / _T2_QUARTILE


def _fit(estimator: Any, *data: Array) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return clone(estimator).fit(*data)


def on_null(case: Callable[..., tuple[Array, ...]], seeds: range) -> dict[str, float]:
    """The share of fits that are not empty, and two stricter measures."""
    rows = []
    for seed in seeds:
        data = case(np.random.default_rng(seed))
        fits = {name: _fit(estimator, *data) for name, estimator in ON_NULLS.items()}
        row = {name: fit.get_support().any() for name, fit in fits.items()}
        row["Stability"] = fits["Stability"].get_support().sum()
        rows.append(row | {"Above 0.9": fits[SLAB].inclusion_probabilities_.max() > 0.9})
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}


def _wild_rows(rng: np.random.Generator, signal: Array, y: Array) -> Array:
    rows = rng.choice(len(y), round(0.04 * len(y)), replace=False)
    shifts = rng.choice([-1, 1], len(rows)) * rng.uniform(3, 10, len(rows)) * y.std()
    return y + np.bincount(rows, shifts, len(y))


def _t2(scale: float) -> Callable[[np.random.Generator, Array, Array], Array]:
    """The clean noise over the root of a chi-square's mean, so that the draws are paired."""
    return lambda rng, signal, y: (
        signal + scale * (y - signal) / np.sqrt(rng.exponential(size=len(y)))
    )


SPOILERS: dict[str, Callable[[np.random.Generator, Array, Array], Array]] = {
    "clean": lambda rng, signal, y: y,
    "4% wild rows": _wild_rows,
    "t(2), same quartiles": _t2(_NORMAL_QUARTILE / _T2_QUARTILE),
    "Gaussian, same entropy as that": lambda rng, signal, y: signal + _T2_SPREAD * (y - signal),
    "t(2), same scale": _t2(1),
    "y exponentiated": lambda rng, signal, y: np.exp(y / y.std()),
}


def on_signals(design: str, spoiler: str, seeds: range) -> Array:
    """F1, by seed and estimator."""
    scores = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        X, y, coef = corrsel.datasets.plant_signals(matrix(design), signal=MIXED, random_state=rng)
        y = SPOILERS[spoiler](rng, X @ coef, y)
        fits = (_fit(OURS[name], X, y) for name in ON_SIGNALS)
        scores.append([corrsel.metrics.f1(coef, fit.get_support()) for fit in fits])
    return np.array(scores)


def on_mice(trait: str) -> list[str]:
    """What spike and slab and the Lasso find, adjusted for sex."""
    X, traits = corrsel.datasets.load("mice")
    places, known = corrsel.datasets.positions("mice"), traits[f"Biochem.{trait}"].notna()
    X, y = X.assign(male=traits["GENDER"] == "M")[known], traits[f"Biochem.{trait}"][known]
    slab, lasso = (
        _fit(clone(OURS[n]).set_params(covariates="male"), X, y) for n in (SLAB, "Lasso")
    )

    def loci(table: Any) -> str:
        found = places.loc[table.index[table["selected"] & ~table["covariate"]]]
        counts = found["chromosome"].value_counts(sort=False).reindex(found["chromosome"].unique())
        return ", ".join(f"{count} on {chromosome}" for chromosome, count in counts.items())

    leads = places.loc[slab.signals()["lead"]].itertuples(index=False)
    signals = "; ".join(f"{chromosome}: {position / 1e6:.1f}" for chromosome, position in leads)
    return [
        trait,
        str(len(y)),
        slab.noise_.brief,
        signals,
        loci(slab.summary(0)),
        loci(lasso.summary(0)),
    ]


def on_pedigree(seeds: range) -> Array:
    """Whether slab and Lasso select anything, for half-heritable traits of every third mouse."""
    X = corrsel.datasets.load("mice")[0].to_numpy()[::3]
    root = np.linalg.cholesky(_pedigree()[::3, ::3] + np.eye(len(X)))
    traits = (root @ np.random.default_rng(seed).normal(size=len(X)) for seed in seeds)
    return np.array(
        [[_fit(OURS[n], X, y).get_support().any() for n in (SLAB, "Lasso")] for y in traits]
    )


def _pedigree() -> Array:
    """The mice's additive relationships, which `load` does not give."""
    import rdata

    from corrsel.datasets._real import fetch

    with warnings.catch_warnings(action="ignore"):
        return np.asarray(rdata.read_rda(fetch("mice"), default_encoding="utf8")["mice.A"])

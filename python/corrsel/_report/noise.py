"""What a fit found of the noise, in the user's terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from corrsel._input.columns import Columns, abridge
from corrsel._input.outcomes import Classes, Survival
from corrsel._model.adjustment import Adjustment
from corrsel._model.linear_fit import LinearFit
from corrsel._model.noise import Variance
from corrsel._support.native import core
from corrsel._support.types import Array, Mask

_FAMILIES = {Classes: "binomial", Survival: "cox"}
_SCALES = {"binomial": "log odds", "cox": "log hazard"}


@dataclass(frozen=True, eq=False, repr=False)
class Noise:
    """What a fit found of the noise. Printing it gives a few sentences.

    Attributes
    ----------
    outliers : list
        The labels, or else the positions, of the wild rows, which were set aside.
    scale : str
        The scale on which variables were selected, such as ``"y"``, ``"log(y + 0.3)"`` or
        ``"log odds"``.
    family : {"gaussian", "binomial", "cox"}
        The likelihood under which they were.
    background : float
        The share of the noise's variance that is due to related rows or to many tiny effects.
    grouped : float
        The share of the rest that the rows of a group have in common.
    unequal_variances : str or None
        What a row's variance was found to follow, unless that is just what the weights say.
    lost_dof : int
        The degrees of freedom lost to resampled rows, or to covariates regressed out beforehand.
    overstated : list
        Under classes, survival times or a y that is mostly one value, the columns set aside as
        their tie to it rests on so few rows that chance or a slip explains it.
    fitted, residuals : ndarray
        On that scale, in about the units of y, for each row with a positive weight. For classes
        and survival times: the linear predictor, and the cases or events less those expected.
    is_outlier : ndarray of bool
        For the same rows.
    """

    outliers: list[Any]
    scale: str
    background: float
    grouped: float
    unequal_variances: str | None
    lost_dof: int
    overstated: list[Any]
    fitted: Array
    residuals: Array
    is_outlier: Mask
    was_learnt: bool
    family: str
    is_in_units_of_y: bool

    @classmethod
    def describe(cls, noise: Adjustment, columns: Columns, fit: LinearFit) -> "Noise":
        """`fit` is that of the adjustment's y."""
        model, entry, given = noise.model, noise.entry, noise.model.given
        background = model.backgrounds[:, entry.background].sum() / given.dof
        grouped = model.groupings[entry.grouping]
        fitted = fit.predict(given.X)[given.rows]
        family = _FAMILIES.get(type(model.y), "gaussian")
        return cls(
            columns.row_names(given.rows[noise.wild]),
            _SCALES.get(family, str(noise.scale)),
            float(background / (1 + background)),
            float(grouped / (1 + grouped)),
            _follows(model.variances[entry.variance], model.plain is not given)
            if entry.variance
            else None,
            given.dof - model.dof if model.is_flexible else 0,
            columns.names(model.overstated),
            fitted,
            _residuals(noise, fitted),
            ~noise.is_tame,
            model.learns,
            family,
            isinstance(model.reported, np.ndarray),
        )

    @property
    def brief(self) -> str:
        """A few words, for a table."""
        words = "; ".join(short for short, _ in self._findings())
        return words or ("plain" if self.was_learnt else "presumed plain")

    def __repr__(self) -> str:
        sentences = " ".join(sentence for _, sentence in self._findings())
        verb = "looks like" if self.was_learnt else "was presumed to be"
        variance = " with one Gaussian variance" * (self.family == "gaussian")
        return sentences or f"The noise {verb} that of independent rows{variance}."

    def _findings(self) -> list[tuple[str, str]]:
        """Each in a few words, and as a sentence."""
        wild = f"{len(self.outliers)} wild row" + "s" * (len(self.outliers) > 1)
        findings = [
            (self.outliers, wild, f"The fit set aside {wild}: {abridge(self.outliers)}."),
            (
                self.scale != "y" and self.is_in_units_of_y,
                self.scale,
                f"Variables were selected for {self.scale}; coefficients are in the units of y.",
            ),
            (
                self.background,
                f"background {self.background:.0%}",
                f"Related rows or many tiny effects make up {self.background:.0%} of the noise.",
            ),
            (
                self.grouped,
                f"groups {self.grouped:.0%}",
                f"The rows of a group share {self.grouped:.0%} of their noise.",
            ),
            (
                self.unequal_variances,
                "variances relearnt",
                f"A row's variance {self.unequal_variances}.",
            ),
            (
                self.lost_dof,
                f"{self.lost_dof} lost dof",
                f"{self.lost_dof} degrees of freedom are lost: rows were resampled, or covariates "
                "were regressed out beforehand.",
            ),
            (
                self.overstated,
                f"{len(self.overstated)} thin column(s) set aside",
                "Columns whose tie to y could rest only on a few rows were set aside: "
                f"{abridge(self.overstated)}.",
            ),
        ]
        return [(short, sentence) for found, short, sentence in findings if found]


def _residuals(noise: Adjustment, fitted: Array) -> Array:
    model, plain = noise.model, noise.model.plain
    if isinstance(model.reported, np.ndarray):
        return np.asarray(noise.y if noise.entry.scale else model.reported)[plain.rows] - fitted
    family, multipliers = plain.response(model.y).target, plain.multipliers(plain.rows)
    if not isinstance(family, core.Family) or np.isnan(fitted).any():
        return np.full(len(fitted), np.nan)
    return family.evaluate(fitted * multipliers).residual / multipliers


def _follows(variance: Variance, weighted: bool) -> str:
    root = {1: "", 0.5: "the root of "}
    parts = [f"{root[variance.spread_power]}its mean square in X"] if variance.spread_power else []
    if weighted and variance.weight_power:
        parts.append(f"{root[variance.weight_power]}one over its weight")
    return "follows " + ", times ".join(parts) if parts else "does not depend on its weight"

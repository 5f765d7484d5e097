"""One account of the noise, and the data made plain by it, for methods that presume plain noise."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import linalg

from corrsel._input.outcomes import Outcome
from corrsel._model.noise import Entry, NoiseModel
from corrsel._model.scales import Scale
from corrsel._prepare.prepared import Prepared
from corrsel._prepare.response import Response
from corrsel._prepare.rows import split_units
from corrsel._prepare.spectrum import reflect
from corrsel._support.types import Array, Indices, Mask


@dataclass(frozen=True, eq=False)
class Adjustment:
    model: NoiseModel
    entry: Entry = field(default_factory=Entry)
    wild: Indices = field(default_factory=lambda: np.empty(0, dtype=np.intp))  # among those in use

    @property
    def scale(self) -> Scale:
        return self.model.scales[self.entry.scale] if self.entry.scale else Scale()

    @property
    def mixes_rows(self) -> bool:
        return bool(self.entry.grouping or self.entry.background or self._is_projected)

    @cached_property
    def is_tame(self) -> Mask:
        return np.bincount(self.wild, minlength=self.model.given.n) == 0

    @cached_property
    def tame(self) -> Prepared:
        """The data as the user gave them, less the wild rows."""
        given = self.model.given
        if not self.wild.size:
            return given
        return replace(given, rows=given.rows[self.is_tame], given_factors=given.factors)

    @property
    def slope(self) -> float:
        return float(self.scale.slopes(self.model.values[self.is_tame]).mean())

    @cached_property
    def y(self) -> Outcome:
        """On the learnt scale, stretched so that a unit there is on average a unit of y."""
        if not self.entry.scale:
            return self.model.y
        model, y = self.model, np.array(self.model.y)
        y[model.given.rows] = self.scale.forward(model.values) * self.slope
        return y

    def smoothed(self, background: int) -> Array:
        """On the rows in use, what that option of the background is fitted to."""
        model = self.model
        if isinstance(self.y, np.ndarray):
            return self.y[model.given.rows]
        working = model.evidence.working_response(self.entry._replace(background=background))
        return working / model.plain.multipliers(model.plain.rows)

    @cached_property
    def prepared(self) -> Prepared:
        """Rows keep their places, and slopes on the raw columns their meaning."""
        model, given = self.model, self.model.given
        if not model.is_flexible:
            return given
        lost = given.n - model.fixed.shape[1] - model.dof
        if self.mixes_rows:
            adjusted = self._whitened_design()
        elif (
            self.entry.variance or lost or self.wild.size or model.overstated.size or model.reweighs
        ):
            weights = np.zeros(len(given.X))
            weights[given.rows] = model.precisions(model.variances[self.entry.variance])
            adjusted = replace(self.tame, weights=weights)
        else:
            return given
        units = split_units(given)
        return replace(adjusted, given_factors=model.factors, units=units, source=given, lost=lost)

    @cached_property
    def response(self) -> Response:
        return self.model.response if self.is_plain else self.adjust(self.y)

    @property
    def is_plain(self) -> bool:
        return self.prepared is self.model.given and not self.entry.scale

    def without_background(self) -> "Adjustment":
        entry = self.entry._replace(background=0)
        return self if entry == self.entry else replace(self, entry=entry)

    def adjust(self, y: Outcome) -> Response:
        """Any response, on the rows of `prepared`. A family is linearised where rows mix."""
        if self.mixes_rows:
            centred = self.model.plain.response(y).values * np.sqrt(self.model.given.n)
            y = self._in_place(self._whiten(centred[:, None]))[:, 0]
        return self.prepared.response(y)

    @property
    def _is_projected(self) -> bool:
        return self.model.is_flexible and self.model.is_projected

    def _whitened_design(self) -> Prepared:
        plain = self.model.plain
        X = plain.design.dense()
        X *= plain.design.scales * np.sqrt(plain.n)
        # NumPy's products are quicker than the core's.
        X = self._whiten(np.eye(plain.n)) @ X if plain.n < X.shape[1] else self._whiten(X)
        rows = np.sort(plain.rows[self._kept])
        return replace(
            plain,
            X=self._in_place(X),
            weights=np.ones(len(plain.X)),
            rows=rows,
            covariates=rows[:0],
            fit_intercept=False,
        )

    @cached_property
    def _spent(self) -> Array:
        """An orthonormal basis of the whitened wild rows and fixed terms."""
        indicators = np.zeros((self.model.given.n, len(self.wild)))
        indicators[self.wild, np.arange(len(self.wild))] = 1
        terms = np.hstack([indicators, self.model.fixed])
        return np.linalg.qr(self.model.evidence.whiten_rows(self.entry, terms))[0]

    @cached_property
    def _order(self) -> Indices:
        """First the rows that those terms weigh on most, such as the extra copies of a row."""
        if not self._spent.size:
            return np.arange(len(self._spent))
        return linalg.qr(self._spent.T.round(9), mode="r", pivoting=True)[1].astype(np.intp)

    @property
    def _kept(self) -> Indices:
        return self._order[self._spent.shape[1] :]

    def _whiten(self, values: Array) -> Array:
        """Independent rows, one for each of `_kept`.

        Reflections turn the wild rows and the fixed terms onto rows of their own, which are then
        left out. Projecting them away would leave rows that tell of each other across folds.
        """
        values = self.model.evidence.whiten_rows(self.entry, values)[self._order]
        if spent := self._spent.shape[1]:
            values = reflect(linalg.qr(self._spent[self._order], mode="raw")[0], values)
        return self._gain * values[spent:]

    @cached_property
    def _gain(self) -> float:
        """Keeps the size of y, so that an alpha means about the same."""
        y = np.where(self.is_tame, self.model.responses[:, self.entry.scale], 0)[:, None]
        kept = len(self._kept) / len(y)
        return float(
            np.sqrt(kept)
            * np.linalg.norm(y)
            / np.linalg.norm(self.model.evidence.whiten_rows(self.entry, y))
        )

    def _in_place(self, values: Array) -> Array:
        placed = np.zeros((len(self.model.given.X), values.shape[1]))
        placed[self.model.given.rows[self._kept]] = values
        return placed

"""The problem as the sampler sees it: some of the columns, and of tall data fewer rows."""

from dataclasses import dataclass, replace

import numpy as np

from corrsel._model.noise import Entry, NoiseModel, Options
from corrsel._model.supports import start_state
from corrsel._prepare.columns import unit_columns
from corrsel._propose.pilot import Summit
from corrsel._support.native import core
from corrsel._support.types import Array, Indices

# Of y'y. Below it, the float32 correlations could not resolve a z-score of 1 at usual sizes.
_NOISE_FLOOR = 1e-8


@dataclass(frozen=True)
class View:
    columns: Indices  # of X, in the sampler's order
    rows: Indices  # those of the model that the sampler's first rows are
    suspects: Indices  # its rows that may be wild
    X: Array
    options: Options
    variance: int | None = None  # the option that is built into the rows, if one is

    @classmethod
    def of(cls, model: NoiseModel, columns: Indices, suspects: Indices, best: Entry) -> "View":
        # In an order that moving or negating columns cannot change, so neither can the random path.
        sizes = np.abs(model.plain.response(model.y).correlations[columns]).round(12)
        columns = columns[np.argsort(-sizes, kind="stable")]
        X, options = unit_columns(model.plain.design, columns), model.options
        view = cls(columns, np.arange(len(X)), suspects, X, options)
        width = sum(
            each.shape[1] for each in (X, options.responses, options.directions, options.fixed)
        )
        is_tall = len(X) > max(2 * (width + len(suspects)), 1000)
        is_compressible = not best.grouping and options.family is None
        return view._compressed(best.variance) if is_tall and is_compressible else view

    def noise(self) -> core.Noise:
        n = len(self.X)
        design = core.Design(self.X, core.Recipe(np.arange(n), np.ones(n), False, False))
        return core.Noise(design, *self.options, _NOISE_FLOOR)

    def state(self, summit: Summit) -> core.State:
        p, entry = summit.noise.model.given.X.shape[1], summit.noise.entry
        places = np.zeros(p + summit.noise.model.given.n, dtype=np.intp)
        places[np.append(self.columns, p + self.rows)] = np.arange(
            len(self.columns) + len(self.rows)
        )
        if self.variance is not None:
            entry = entry._replace(variance=0, grouping=0)
        return start_state(np.sort(places[summit.terms]), entry)

    def _compressed(self, variance: int) -> "View":
        """The rows that cannot be wild give way to a square root of their products.

        That needs the variances and the grouping to be settled, as so many rows leave them.
        """
        options, own = self.options, self.options.multipliers[:, [variance]]
        blocks = self.X * own, options.responses * own, options.directions, options.fixed * own
        whole = np.hstack(blocks)
        kept, norms = whole[self.suspects], np.linalg.norm(whole, axis=0)
        whole[self.suspects] = 0
        squares, vectors = np.linalg.eigh(whole.T @ whole / np.outer(norms, norms))
        whole = np.vstack([kept, (vectors * np.sqrt(np.maximum(squares, 0))).T * norms])
        ends = np.cumsum([block.shape[1] for block in blocks])
        X, responses, directions, fixed = np.split(whole, ends[:-1], axis=1)
        n, certain = len(whole), np.zeros(1)
        log_priors = [options.log_priors[0], certain, certain, options.log_priors[3]]
        plain = np.ones((n, 1)), np.arange(n), certain
        options = Options(
            responses, *plain, directions, options.backgrounds, log_priors, fixed, options.dof
        )
        return replace(
            self,
            rows=self.suspects,
            suspects=np.arange(len(kept)),
            X=X.copy(),
            options=options,
            variance=variance,
        )

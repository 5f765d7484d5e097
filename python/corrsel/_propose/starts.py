"""Where the sampler looks: its starts, and the columns and rows that it sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from corrsel._model.families import FamilyModel
from corrsel._model.noise import NoiseModel
from corrsel._model.supports import largest_size, search_prior
from corrsel._prepare.partners import find_partners
from corrsel._propose.pilot import Pilot, Summit
from corrsel._propose.precision import rough_variances
from corrsel._propose.screening import strongest
from corrsel._support.types import Array, Indices

# Beyond this many eligible columns the sampler sees only a pool of about half as many.
MOST_COLUMNS = 20_000
# Beyond this many rows, only those with the largest residuals may be wild.
_MOST_ROWS = 256
_MOST_PAIRS = 5


@dataclass(frozen=True)
class Leads:
    starts: list[Summit]  # the best first
    pairs: Indices  # one a row


def find_leads(model: NoiseModel) -> Leads:
    """The pilot's summits, and the supports of MCP and SPAC under its noise."""
    lasso = Pilot(model)
    best = lasso.summits[0]
    pairs = _opposed_pairs(best)
    with_pairs = np.union1d(best.columns, pairs)[: largest_size(model)]
    starts = [lasso.climb(Summit(with_pairs, best.noise)), *lasso.summits]
    # A background can stand in for signals that only fit together, so they are sought without it.
    for noise in dict.fromkeys([best.noise, best.noise.without_background()]):
        others = Pilot(model, "mcp"), Pilot(model, "lasso", rough_variances(model.plain))
        starts += [pilot.path_start(noise) for pilot in others]
    starts = [_within_limit(start) for start in starts]
    if isinstance(model, FamilyModel):  # whose steps through a large model are dear
        starts = [
            start if start.log_posterior else _within_limit(lasso.climb(start)) for start in starts
        ]
    distinct = {start.terms.tobytes(): start for start in starts}
    return Leads(list(distinct.values()), pairs)


def _within_limit(start: Summit) -> Summit:
    """A path or a climb may reach a size that the sampler's prior rules out."""
    return replace(start, columns=start.columns[: largest_size(start.noise.model)])


def _opposed_pairs(summit: Summit) -> Indices:
    """Close columns whose difference fits the residual. Neither gains alone, so steps miss them."""
    model = summit.noise.model
    partners, correlations = find_partners(model.plain)
    products = _products(model, _pulls([summit]))[:, 0]
    gains = (products - correlations * products[partners]) ** 2 / (1 + 1e-6 - correlations**2)
    # The best of the differences has about 2 log p by chance. Looser pairs are found by steps.
    promising = (np.abs(correlations) > 0.7) & (model.dof * gains > 2 * np.log(len(gains)))
    allowed = np.isfinite(model.factors)
    best = strongest(
        gains, np.flatnonzero(promising & allowed & allowed[partners]), 2 * _MOST_PAIRS
    )
    return np.unique(np.sort(np.column_stack([best, partners[best]])), axis=0)


def suspect_rows(model: NoiseModel, starts: Sequence[Summit]) -> Indices:
    rows = np.arange(model.given.n if len(model.log_row_sets) > 1 else 0)
    if len(rows) <= _MOST_ROWS:
        return rows
    pulls = _pulls([starts[0], Summit(rows[:0], starts[0].noise)])
    furthest = strongest(np.abs(pulls).max(axis=1), rows, _MOST_ROWS)
    return np.unique(np.concatenate([furthest, *(start.noise.wild for start in starts)]))


def pool(model: NoiseModel, leads: Leads) -> Indices:
    """The leads' columns, and those that could best join them or take a member's place."""
    models = [Summit(leads.pairs[:0, 0], leads.starts[0].noise)]
    for turn, start in enumerate(leads.starts):
        size = len(start.columns)
        models += [
            start,
            Summit(np.delete(start.columns, [turn % size] if size else []), start.noise),
        ]
    best = leads.starts[0]
    models += [
        Summit(np.delete(best.columns, i), best.noise) for i in range(len(best.columns[:30]))
    ]
    gains = np.abs(_products(model, _pulls(models))).max(axis=1)
    variances = rough_variances(model.plain)
    # Over its residual deviation, a gain favours the columns that shared factors would drown.
    rankings = (gains, MOST_COLUMNS // 4), (gains / np.sqrt(variances), MOST_COLUMNS // 4)
    chosen = [strongest(scores, model.allowed, count) for scores, count in rankings]
    members = [start.columns for start in leads.starts]
    return np.unique(np.concatenate([*chosen, *members, leads.pairs.ravel()]))


def _pulls(summits: Sequence[Summit]) -> Array:
    model = summits[0].noise.model
    prior = search_prior(model)
    return np.column_stack([model.evidence.pull(prior, each.state) for each in summits])


def _products(model: NoiseModel, vectors: Array) -> Array:
    """With the columns at norm 1."""
    design = model.plain.design
    return design.multiply(vectors) / np.where(design.norms > 0, design.norms, 1)[:, None]

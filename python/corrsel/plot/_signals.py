"""Signals: where they lie, and how large their effects are."""

from typing import TYPE_CHECKING

import numpy as np

from corrsel._estimators.spike_slab import SpikeSlab
from corrsel._input.parameters import check_flag, check_integer
from corrsel._input.positions import read_positions
from corrsel._report.signals import Group
from corrsel._support.types import Array, Indices, Table
from corrsel.plot._canvas import (
    AS_TYPED,
    GREY,
    PALETTE,
    add_note,
    check_model,
    name_rows,
    prepare_axes,
    spread_out,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WANTED = "a spike-and-slab estimator"
_GAP = 0.01  # between chromosomes, as a share of the genome
_SHADE = "#F2F2F2"


def signals(
    model: SpikeSlab,
    positions: Table = None,
    *,
    coverage: float = 0.95,
    fdr: float | None = None,
    max_labels: int = 8,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the inclusion probabilities along a genome or a spectrum, with each signal marked.

    A signal's members share a colour, and a line with a tick for each shows the set's probability.

    Parameters
    ----------
    model : fitted spike-and-slab estimator
    positions : array, series or data frame, optional
        A position for each column, such as its wavelength; or a frame with the columns
        ``chromosome`` and ``position``. A pandas index of column names may list them in any order,
        and leave out the covariates. By default the columns are drawn in their order.
    coverage, fdr
        As for :meth:`~corrsel.SpikeSlabRegression.signals`.
    max_labels : int
        The most signals to name, the most probable first.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    check_model(model, SpikeSlab, _WANTED)
    check_integer("max_labels", max_labels, 0)
    groups, result = model.signal_groups(coverage, fdr), model.result_
    places = read_positions(positions, result.columns, result.covariates)
    ax = prepare_axes(ax, (9, 3.4))
    x = places.values
    ax.set_xlabel(places.title, parse_math=False)
    if len(places.chromosomes) > 1:
        x = _lay_out_genome(ax, x, places.codes, places.chromosomes)
    heights = model.inclusion_probabilities_
    # Rasterised, as a genome has too many points for a vector file.
    ax.plot(x, heights, "o", color="#999999", markersize=2.5, mew=0, rasterized=len(x) > 5000)
    for group, color in zip(groups, _colors(groups), strict=True):
        members = x[group.indices]
        ax.vlines(members, 0, heights[group.indices], color=color, linewidth=0.6, alpha=0.5)
        ax.plot(members, heights[group.indices], "o", color=color, markersize=4, mew=0)
        ax.plot(
            np.sort(members),
            np.full(len(members), group.probability),
            "|-",
            color=color,
            lw=0.8,
            ms=9,
            mew=1.5,
        )
    ax.set(ylim=(-0.02, 1.05), ylabel="Inclusion probability")
    ax.set_xmargin(0.01)
    _name_signals(ax, groups[:max_labels], x)
    if not groups:
        add_note(ax, "no signal")
    return ax


def effects(
    model: SpikeSlab,
    *,
    coverage: float = 0.95,
    fdr: float | None = None,
    standardize: bool = False,
    max_signals: int = 30,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw each signal's effect, given that it is in the model, with its 95% interval.

    Parameters
    ----------
    model : fitted spike-and-slab estimator
    coverage, fdr
        As for :meth:`~corrsel.SpikeSlabRegression.signals`.
    standardize : bool
        Whether effects are for a standard deviation of the lead, and not for a unit.
    max_signals : int
        The most rows to draw.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    check_model(model, SpikeSlab, _WANTED)
    check_flag("standardize", standardize)
    check_integer("max_signals", max_signals, 1)
    groups = model.signal_groups(coverage, fdr)
    shown = groups[:max_signals]
    ax = prepare_axes(ax, (6, 1.3 + 0.28 * max(len(shown), 2)))
    ax.axvline(0, color=GREY, linewidth=0.8)
    for row, (group, color) in enumerate(zip(shown, _colors(shown), strict=True)):
        unit = model.result_.deviations[group.indices[0]] if standardize else 1
        ax.hlines(row, group.lower * unit, group.upper * unit, color=color, linewidth=2)
        ax.plot(group.effect * unit, row, "o", color=color)
    name_rows(ax, map(_label, shown))
    outcome = "y" if model.noise_.is_in_units_of_y else model.noise_.scale
    step = "standard deviation" if standardize else "unit"
    ax.set_xlabel(f"Change in {outcome} for a {step}\nof the lead, with 95% interval")
    cut = f"top {len(shown)} of {len(groups)} signals" * (len(shown) < len(groups))
    add_note(ax, cut if groups else "no signal")
    return ax


def _colors(groups: list[Group]) -> list[str]:
    """By position in the table, so that the figures agree."""
    return [PALETTE[i % len(PALETTE)] for i in range(len(groups))]


def _label(group: Group) -> str:
    others = len(group.indices) - 1
    return f"{group.variables[0]}" + f" +{others}" * (others > 0)


def _lay_out_genome(ax: "Axes", positions: Array, codes: Indices, names: list[str]) -> Array:
    """Set the chromosomes end to end, and return each column's place."""
    members = [codes == code for code in range(len(names))]
    firsts = np.array([positions[each].min() for each in members])
    lengths = np.array([positions[each].max() for each in members]) - firsts
    gap = _GAP * lengths.sum() or 1
    starts = np.cumsum(lengths + gap) - lengths - gap
    for start, length in zip(starts[1::2], lengths[1::2], strict=True):
        ax.axvspan(start - gap / 2, start + length + gap / 2, color=_SHADE, linewidth=0)
    ax.set_xticks(starts + lengths / 2, names, **AS_TYPED)
    ax.tick_params(axis="x", length=0)
    ax.set_xlabel("Chromosome")
    return positions + (starts - firsts)[codes]


def _name_signals(ax: "Axes", groups: list[Group], x: Array) -> None:
    """Above the frame, side by side, each joined to its bar."""
    if not groups:
        return
    left, right = ax.get_xlim()
    leads = np.array([x[group.indices[0]] for group in groups])
    letter = (
        0.62 * 0.833 * float(ax.xaxis.label.get_fontsize()) / (ax.bbox.width / ax.figure.dpi * 72)
    )
    width = letter * (2 + max(len(_label(group)) for group in groups))
    is_slanted, order = width * len(groups) > 1, np.argsort(leads)
    places = spread_out((leads[order] - left) / (right - left), 5 * letter if is_slanted else width)
    for i, place in zip(order, places, strict=True):
        leader = {
            "arrowstyle": "-",
            "color": _colors(groups)[i],
            "lw": 0.7,
            "shrinkB": 4,
            "relpos": (0 if is_slanted else 0.5, 0),
        }
        ax.annotate(
            _label(groups[i]),
            (leads[i], groups[i].probability),
            (place, 1.08),
            textcoords="axes fraction",
            arrowprops=leader,
            ha="left" if is_slanted else "center",
            va="bottom",
            rotation=40 * is_slanted,
            **AS_TYPED,
        )

"""The coefficient path."""

from typing import TYPE_CHECKING

import numpy as np

from corrsel._estimators.path_selector import PathSelector
from corrsel._input.columns import Columns
from corrsel._input.parameters import check_integer
from corrsel._propose.screening import strongest
from corrsel._report.path import Path
from corrsel._support.types import Array, Indices
from corrsel.plot._canvas import (
    AS_TYPED,
    GREY,
    PALE,
    PALETTE,
    PATH_ESTIMATOR,
    add_note,
    check_model,
    prepare_axes,
    selection_note,
    spread_out,
    use_alpha_axis,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEADER = {"arrowstyle": "-", "linestyle": ":", "linewidth": 0.8, "relpos": (0, 0.5), "shrinkB": 0}


def path(model: Path | PathSelector, *, max_labels: int = 10, ax: "Axes | None" = None) -> "Axes":
    """Draw each coefficient against alpha, with the leading variables named.

    Parameters
    ----------
    model : Path or fitted estimator with a ``path_``
        A :class:`~corrsel.Path` is drawn on the original scale. An estimator's is drawn per
        standard deviation and without covariates; only selected variables are named, and the
        chosen alpha is a dashed line.
    max_labels : int
        The most variables to name, largest coefficient first. Small axes may hold fewer.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    check_integer("max_labels", max_labels, 0)
    if not isinstance(model, Path):
        check_model(model, PathSelector, f"a Path or {PATH_ESTIMATOR}")
    ax = prepare_axes(ax)
    count = min(max_labels, int(1 / _line_height(ax)))
    if isinstance(model, Path):
        peaks = abs(model.coef).max(axis=1).toarray().ravel()
        _draw(ax, model, np.ones(len(peaks)), strongest(peaks, np.flatnonzero(peaks), count))
        ax.set_ylabel("Coefficient")
        return ax

    result = model.result_
    selected, scales = result.selected, result.deviations.copy()
    scales[result.covariates] = 0
    _draw(ax, model.path_, scales, strongest(np.abs(result.fit.coef * scales), selected, count))
    ax.set_ylabel("Standardised coefficient")
    ax.axvline(model.alpha_, color="black", linestyle="--", linewidth=1, clip_on=False)
    add_note(ax, f"chosen alpha {model.alpha_:.3g}", selection_note(count, len(selected)))
    return ax


def _draw(ax: "Axes", solutions: Path, scales: Array, named: Indices) -> None:
    """Draw the coefficients times `scales`, leaving out those whose scale is 0."""
    alphas, coef = solutions.alphas, solutions.coef
    others = np.setdiff1d(coef.indices[scales[coef.indices] > 0], named)
    marker = "o" if len(alphas) == 1 else ""
    ax.axhline(0, color=GREY, linewidth=0.8, zorder=2.5)
    ax.plot(alphas, coef[others].toarray().T * scales[others], marker=marker, color=PALE, lw=0.8)

    curves = coef[named].toarray() * scales[named, None]
    # A name points at the end of its curve, or at the peak of one that has gone back to zero.
    steps = np.where(curves[:, -1] != 0, -1, np.abs(curves).argmax(axis=1))
    points = np.column_stack([alphas[steps], curves[np.arange(len(named)), steps]])
    # Coloured from the bottom up, so that neighbouring names never share a colour.
    upwards = np.argsort(points[:, 1], kind="stable")
    colors = np.resize(PALETTE, len(named)).tolist()
    for curve, color in zip(curves[upwards], colors, strict=True):
        ax.plot(alphas, curve, marker=marker, color=color, linewidth=1.6)
    ax.set_xmargin(0)
    use_alpha_axis(ax)
    if named.size:
        names = Columns(len(scales), solutions.feature_names).names(named[upwards])
        _name_points(ax, points[upwards], list(map(str, names)), colors)


def _name_points(ax: "Axes", points: Array, names: list[str], colors: list[str]) -> None:
    """Write the names beside the frame, each joined to its point. The lowest comes first."""
    bottom, top = ax.get_ylim()
    heights = spread_out((points[:, 1] - bottom) / (top - bottom), _line_height(ax))
    for name, point, height, color in zip(names, points, heights, colors, strict=True):
        ax.annotate(
            name,
            point,
            (1.07, height),
            textcoords="axes fraction",
            arrowprops=_LEADER | {"color": color},
            annotation_clip=False,
            va="center",
            **AS_TYPED,
        )


def _line_height(ax: "Axes") -> float:
    """Of a name, as a share of the axes, with some slack for a layout that shrinks them."""
    points = ax.bbox.height / ax.figure.dpi * 72
    return 1.2 * float(ax.yaxis.label.get_fontsize()) / points

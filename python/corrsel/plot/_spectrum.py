"""The directions that GCS keeps and removes."""

from typing import TYPE_CHECKING

import numpy as np

from corrsel._estimators.gcs import GCS
from corrsel.plot._canvas import (
    BLUE,
    GREY,
    LEGEND,
    LEGEND_BESIDE,
    VERMILION,
    check_model,
    prepare_axes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The R² curve's left, bottom, width and height, as shares of the axes.
_INSET = (0.56, 0.56, 0.42, 0.42)


def spectrum(model: GCS, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the singular values of X, kept and removed, with the span check's R² in an inset.

    The inset follows the search down to the lowest threshold, and marks where the chosen
    threshold stops it. It is ``ax.child_axes[0]``.

    Parameters
    ----------
    model : fitted GCSRegression
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    check_model(model, GCS, "a GCSRegression")
    ax = prepare_axes(ax)
    values, kept = model.singular_values_, model.kept_components_
    removed = np.setdiff1d(np.arange(len(values)), kept)
    for label, directions, color, marker in (
        ("kept", kept, BLUE, "o"),
        ("removed", removed, VERMILION, "x"),
    ):
        heights, label = values[directions], f"{len(directions)} {label}"
        ax.vlines(directions, 0, heights, color=color, linewidth=0.8, alpha=0.5)
        ax.plot(directions, heights, marker, color=color, markersize=4, label=label)
    # Tall enough that the inset and its labels hide nothing of a flat spectrum.
    beneath = values[len(values) // 3 :].max(initial=0)
    ax.set_ylim(0, max(1.05 * values.max(initial=0), beneath / (_INSET[1] - 0.2)) or 1)
    ax.set(xlabel="Direction", ylabel="Singular value")
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    ax.legend(**LEGEND_BESIDE)
    _draw_span_check(prepare_axes(ax.inset_axes(_INSET)), model, len(removed))
    return ax


def _draw_span_check(ax: "Axes", model: GCS, n_removed: int) -> None:
    r2, threshold = np.append(1, model.removal_r2_), model.r2_threshold_
    ax.plot(r2, color=GREY, linewidth=1)
    ax.plot(r2[: n_removed + 1], color=VERMILION, linewidth=2)
    ax.plot(n_removed, r2[n_removed], "ko", markersize=7, markerfacecolor="none")
    line = ax.axhline(threshold, color="black", ls="--", lw=1, label=f"threshold {threshold:g}")
    ax.legend(handles=[line], loc="lower left", borderaxespad=0, **LEGEND)
    ax.set_ylim(0, 1.08)
    ax.set_xlabel("Directions removed", fontsize="small")
    ax.set_ylabel("Upper set R²", fontsize="small")
    ax.tick_params(labelsize="small")
    ax.locator_params(axis="x", integer=True, min_n_ticks=1, nbins=5)

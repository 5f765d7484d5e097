"""The residuals, with what was found of the noise."""

from typing import TYPE_CHECKING

import numpy as np

from corrsel._estimators.base import Selector
from corrsel._input.parameters import check_integer
from corrsel.plot._canvas import (
    ANY_ESTIMATOR,
    AS_TYPED,
    BLUE,
    GREY,
    VERMILION,
    add_note,
    check_model,
    prepare_axes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def noise(model: Selector, *, max_labels: int = 10, ax: "Axes | None" = None) -> "Axes":
    """Draw the residuals against the fitted values, with the wild rows named.

    Both are on the scale where variables were selected, stretched to about the units of y.

    Parameters
    ----------
    model : fitted estimator
    max_labels : int
        The most wild rows to name, the furthest first.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    check_model(model, Selector, ANY_ESTIMATOR)
    check_integer("max_labels", max_labels, 0)
    found, ax = model.noise_, prepare_axes(ax)
    points, wild = np.column_stack([found.fitted, found.residuals]), found.is_outlier
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.plot(*points[~wild].T, "o", color=BLUE, markersize=4, alpha=0.6, markeredgewidth=0)
    ax.plot(*points[wild].T, "D", color=VERMILION, markersize=5)
    for i in np.argsort(-np.abs(found.residuals[wild]))[:max_labels]:
        ax.annotate(
            str(found.outliers[i]),
            points[wild][i],
            (6, 0),
            textcoords="offset points",
            va="center",
            **AS_TYPED,
        )
    is_own = found.scale == "y" or (found.family != "gaussian" and found.is_in_units_of_y)
    scale = "" if is_own else f", on the scale of {found.scale}"
    ax.set(xlabel=f"Fitted value{scale}", ylabel="Residual")
    ax.margins(x=0.08)
    add_note(ax, f"noise: {found.brief}")
    return ax

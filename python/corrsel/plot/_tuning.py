"""The tuning curve."""

from typing import TYPE_CHECKING

import numpy as np

from corrsel._estimators.path_selector import PathSelector
from corrsel._input.parameters import check_option
from corrsel._support.extras import require
from corrsel.plot._canvas import (
    LEGEND_BESIDE,
    PATH_ESTIMATOR,
    VERMILION,
    check_model,
    prepare_axes,
    use_alpha_axis,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_CRITERIA = {
    "evidence": "Disagreement with the most probable model",
    "ebic": "EBIC, weight {:g}",
    "bic": "BIC",
    "cv": "Cross-validated {error}",
}


def tuning(model: PathSelector, *, x: str = "n_selected", ax: "Axes | None" = None) -> "Axes":
    """Draw the criterion over the candidate models, with a ring around the choice.

    There is one curve for each threshold or strength, up to the bound on size. Under
    ``criterion="cv"``, a band of one standard error surrounds the curve that holds the choice.

    Parameters
    ----------
    model : fitted estimator with a ``tuning_table``
    x : {"n_selected", "alpha"}
        The horizontal axis. Where a curve has several models of one size, it shows their best.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    check_model(model, PathSelector, PATH_ESTIMATOR)
    check_option("x", x, ("n_selected", "alpha"))
    ax = prepare_axes(ax)
    table = model.tuning_table()
    setting = None if table.columns[0] == "alpha" else table.columns[0]
    curves = [(None, table)] if setting is None else list(table.groupby(setting))
    # The settings are ordered, and so are these colours. The palest are left out.
    colors = require("matplotlib", "plot").colormaps["viridis"](np.linspace(0, 0.85, len(curves)))
    for (value, rows), color in zip(curves, colors, strict=True):
        best = rows.loc[rows.groupby(x)["score"].idxmin()]
        label = f"{value:.3g}" if setting else None
        (line,) = ax.plot(best[x], best["score"], ".-", color=color, lw=1, ms=4, label=label)
        if rows["chosen"].any():
            line.set(color=VERMILION, linewidth=2, zorder=3)
            _mark_choice(ax, best, rows[rows["chosen"]], x)

    if setting:
        ax.legend(title=setting, **LEGEND_BESIDE)
    error = "squared error" if "mse" in table else "deviance"
    ax.set_ylabel(_CRITERIA[model.criterion_].format(model.ebic_gamma_, error=error))
    if x == "alpha":
        use_alpha_axis(ax)
    else:
        ax.set_xlabel("Variables selected")
        ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    return ax


def _mark_choice(ax: "Axes", curve: "pd.DataFrame", chosen: "pd.DataFrame", x: str) -> None:
    ax.plot(chosen[x], chosen["score"], "ko", ms=10, mfc="none", mew=1.5, zorder=4)
    if "std_error" in curve:
        low, high = curve["score"] - curve["std_error"], curve["score"] + curve["std_error"]
        ax.fill_between(curve[x], low, high, color=VERMILION, alpha=0.2, linewidth=0)
        # A band has no width where alpha is fixed, so the choice also has a bar.
        ax.errorbar(chosen[x], chosen["score"], chosen["std_error"], color="black", lw=1, zorder=4)

"""The evidence for each variable."""

from typing import TYPE_CHECKING

import numpy as np

from corrsel._estimators.base import Selector
from corrsel._estimators.spike_slab import SpikeSlab
from corrsel._estimators.stability import StabilitySelection
from corrsel._input.parameters import check_integer, check_option
from corrsel.plot._canvas import (
    ANY_ESTIMATOR,
    BLUE,
    GREY,
    LEGEND_BESIDE,
    PALE,
    PALETTE,
    add_note,
    check_model,
    name_rows,
    prepare_axes,
    selection_note,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

# By default the first of these that a summary has is drawn, so a method's own evidence leads.
_AXIS_TITLES = {
    "probability": "Inclusion probability",
    "frequency": "Selection frequency",
    "spac": "Semi-standard partial covariance",
    "min_z": "Smallest absolute z statistic",
    "score": "Absolute correlation with the response",
    "entry_order": "Order of entry into the path",
    "std_coef": "Standardised coefficient",
    "coef": "Coefficient",
    "correlation": "Correlation with the response",
}


def evidence(
    model: Selector,
    *,
    column: str | None = None,
    runners_up: int = 5,
    max_variables: int = 30,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the evidence for the selected variables and the runners-up, in the summary's order.

    Covariates are left out, as they are in every model.

    Parameters
    ----------
    model : fitted estimator
    column : str, optional
        The column of ``model.summary()`` to draw, such as ``"std_coef"``. By default the method's
        own evidence: inclusion probabilities with their sets and Monte Carlo errors, selection
        frequencies with their cutoff, SPAC values, screening scores, or else the order of entry.
    runners_up : int
        How many of the best unselected variables to add.
    max_variables : int
        The most rows to draw.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    check_model(model, Selector, ANY_ESTIMATOR)
    check_integer("max_variables", max_variables, 1)
    table = model.summary(runners_up)
    if "covariate" in table:
        table = table[~table["covariate"].to_numpy()]
    available = [name for name in _AXIS_TITLES if name in table]
    column = available[0] if column is None else column
    check_option("column", column, available)

    shown = table.head(max_variables)
    ax = prepare_axes(ax, (6.4, 1.4 + 0.2 * len(shown)))
    _draw_rows(ax, shown, column)
    if column == "probability" and isinstance(model, SpikeSlab):
        _draw_doubt(ax, shown, model)
    if column in ("probability", "frequency"):
        ax.set_xlim(0, 1)
    if column == "entry_order":
        ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    if column == "frequency" and isinstance(model, StabilitySelection):
        ax.axvline(model.cutoff_, color="black", ls="--", lw=1, label=f"cutoff {model.cutoff_:g}")
    ax.set_xlabel(_AXIS_TITLES[column])
    ax.legend(**LEGEND_BESIDE)
    add_note(ax, selection_note(max_variables, table["selected"].sum()))
    return ax


def _draw_rows(ax: "Axes", table: "pd.DataFrame", column: str) -> None:
    values, selected = table[column].to_numpy(), table["selected"].to_numpy()
    rows = np.arange(len(table))
    ax.axvline(0, color=GREY, linewidth=0.8)
    for label, among, stem, edge, face in (
        ("selected", selected, BLUE, BLUE, BLUE),
        ("not selected", ~selected, PALE, GREY, "white"),
    ):
        ax.hlines(rows[among], 0, values[among], color=stem, linewidth=1.5)
        ax.plot(values[among], rows[among], "o", mec=edge, mfc=face, clip_on=False, label=label)
    name_rows(ax, table.index)


def _draw_doubt(ax: "Axes", table: "pd.DataFrame", model: SpikeSlab) -> None:
    """The probabilities' Monte Carlo errors, and a bar for the set that a variable belongs to."""
    rows, values = np.arange(len(table)), table["probability"].to_numpy()
    errors, groups = 2 * table["mc_error"].to_numpy(), table["group"].to_numpy()
    ax.errorbar(
        values,
        rows,
        xerr=errors,
        fmt="none",
        ecolor="black",
        elinewidth=0.8,
        capsize=2,
        zorder=3,
        label="2 Monte Carlo errors",
    )
    for number in np.unique(groups[~np.isnan(groups)]).astype(int).tolist():
        group, color = model.groups_[number], PALETTE[number % len(PALETTE)]
        label = f"signal {number}: {group.probability:.2f}, set of {len(group.indices)}"
        ax.barh(
            rows[groups == number], group.probability, 0.85, color=color, alpha=0.2, label=label
        )

"""The correlations of selected variables and their stand-ins."""

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from corrsel._estimators.base import Selector
from corrsel._input.data import read_data
from corrsel._input.parameters import check_integer, refuse
from corrsel._prepare.prepared import prepare
from corrsel._report.result import N_STAND_INS, Result
from corrsel._support.types import Array, Indices, Table
from corrsel.plot._canvas import (
    ANY_ESTIMATOR,
    AS_TYPED,
    GREY,
    add_note,
    check_model,
    prepare_axes,
    selection_note,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def correlations(
    model: Selector,
    X: Table,
    *,
    sample_weight: Table = None,
    stand_ins: int = 2,
    max_variables: int = 36,
    ax: "Axes | None" = None,
) -> "Axes":
    """Map the correlations among the selected variables, each followed by its stand-ins.

    Selected variables are named in bold. A stand-in for several of them appears once, after the
    first. As in the summary, correlations are partial, given the covariates.

    Parameters
    ----------
    model : fitted estimator
    X : array, data frame or sparse matrix of shape (n_samples, n_features)
        With the columns that the model was fitted on. A model keeps no data.
    sample_weight : array of shape (n_samples,), optional
    stand_ins : int from 0 to 3
        How many of its closest unselected stand-ins follow each selected variable.
    max_variables : int
        The most rows to draw.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    check_model(model, Selector, ANY_ESTIMATOR)
    check_integer("stand_ins", stand_ins, 0, N_STAND_INS)
    check_integer("max_variables", max_variables, 1)
    result = model.result_
    shown = _arrange(result, stand_ins, max_variables)
    matrix = _correlate(model, X, sample_weight, shown)
    is_selected = np.isin(shown, result.selected)

    names = list(map(str, result.columns.names(shown)))
    side = 2.5 + 0.11 * len(names) + 0.08 * max(map(len, names), default=0)  # inches
    ax = prepare_axes(ax, (side + 0.9, side))
    add_note(ax, selection_note(is_selected.sum(), len(result.selected)))
    _name_cells(ax, names, np.flatnonzero(is_selected))
    if shown.size:
        image = ax.imshow(matrix, cmap="RdBu_r", vmin=-1, vmax=1, interpolation="none")
        title = "Correlation given the covariates" if result.covariates.size else "Correlation"
        bar = ax.inset_axes((1.03, 0, 0.035, 1))
        ax.figure.colorbar(image, cax=bar, label=title, ticks=np.linspace(-1, 1, 5))
    return ax


def _arrange(result: Result, stand_ins: int, limit: int) -> Indices:
    columns = []
    for j in result.ranked(result.selected).tolist():
        others = [k for k, _ in result.stand_ins.get(j, []) if k not in result.selected]
        columns += [j, *others[:stand_ins]]
    return np.fromiter(islice(dict.fromkeys(columns), limit), dtype=np.intp)


def _correlate(model: Selector, X: Table, sample_weight: Table, columns: Indices) -> Array:
    """NaN for a column that does not vary in this X."""
    result = model.result_
    covariates = result.columns.among_given(result.covariates)
    data = read_data(X, sample_weight, covariates=[list(result.columns.levels)])
    result.columns.check_same(data.columns.labels)
    if data.columns.given != model.n_features_in_:
        refuse("The number of columns of X", data.columns.given, str(model.n_features_in_))
    design = prepare(data, covariates, fit_intercept=result.has_intercept).design
    norms = design.norms[columns]
    units = design.columns(columns) / np.where(norms > 0, norms, np.nan)
    return units.T @ units


def _name_cells(ax: "Axes", names: list[str], selected: Indices) -> None:
    ax.set_xticks(range(len(names)), names, rotation=90, color=GREY, **AS_TYPED)
    ax.set_yticks(range(len(names)), names, color=GREY, **AS_TYPED)
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        for position in selected:
            labels[position].set(color="black", fontweight="bold")
    for edge in selected[1:] - 0.5:
        ax.axhline(edge, color="white", linewidth=1.5)
        ax.axvline(edge, color="white", linewidth=1.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)

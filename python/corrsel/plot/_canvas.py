"""What the figures share: their axes, their colours and the check on their estimator."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.isotonic import isotonic_regression
from sklearn.utils.validation import check_is_fitted

from corrsel._support.extras import require
from corrsel._support.types import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart, less a yellow too pale to see.
BLUE, VERMILION = "#0072B2", "#D55E00"
PALETTE = (BLUE, VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
GREY, PALE = "#666666", "#CCCCCC"

# Text properties for column names, in which matplotlib would otherwise read "$" as mathematics.
# Names never go in a legend, which drops those that start with an underscore.
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False, "fontsize": "small"}
LEGEND: dict[str, Any] = {"frameon": False, "fontsize": "small", "title_fontsize": "small"}
LEGEND_BESIDE: dict[str, Any] = LEGEND | {"loc": "upper left", "bbox_to_anchor": (1, 1)}

ANY_ESTIMATOR = "a corrsel estimator"
PATH_ESTIMATOR = "an estimator that chooses from paths, such as PenalizedRegression"


def prepare_axes(ax: "Axes | None", size: tuple[float, float] = (6.4, 4.2)) -> "Axes":
    """The given axes, or those of a new figure of `size` inches, with an open frame."""
    if ax is None:
        ax = require("matplotlib.pyplot", "plot").subplots(figsize=size, layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def use_alpha_axis(ax: "Axes") -> None:
    """A log scale that falls to the right, so that models grow in the direction of reading."""
    ticker = require("matplotlib.ticker", "plot")
    ax.set(xscale="log", xlabel="Penalty strength, alpha")
    ax.xaxis.set_inverted(True)
    largest, smallest = ax.get_xlim()
    digits = [1] if largest > 200 * smallest else [1, 2, 5]
    ax.xaxis.set_major_locator(ticker.LogLocator(subs=digits))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter("")


def name_rows(ax: "Axes", labels: Iterable[object]) -> None:
    """Make a table's rows of the vertical axis, the first at the top."""
    names = list(map(str, labels))
    ax.set_yticks(range(len(names)), names, **AS_TYPED)
    ax.set_ylim(max(len(names), 1) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0, pad=6)
    ax.spines["left"].set_visible(False)


def spread_out(wanted: Array, gap: float) -> Array:
    """The nearest places in [0, 1] that are a gap apart, which solve an isotonic regression."""
    offsets = gap * (np.arange(len(wanted)) + 0.5)
    return (
        isotonic_regression(wanted - offsets, y_min=0, y_max=max(1 - gap * len(wanted), 0))
        + offsets
    )


def check_model(model: object, kind: type, wanted: str) -> None:
    if not isinstance(model, kind):
        raise TypeError(
            f"This figure needs {wanted}; got {type(model).__name__}. From a pipeline or a grid "
            "search, pass the fitted step, as in pipeline[-1] or search.best_estimator_."
        )
    check_is_fitted(model)
    if hasattr(model, "estimators_"):
        raise ValueError(
            "A figure shows one class against the rest. Pass model.estimators_[k], which is the "
            "fit for model.classes_[k]."
        )


def selection_note(shown: int, selected: int) -> str:
    """What a figure must say when it names no selected variable, or only some."""
    if selected == 0:
        return "nothing selected"
    return f"top {shown} of {selected} selected" if shown < selected else ""


def add_note(ax: "Axes", *parts: str) -> None:
    """Write above the frame, on the right, which leaves the usual title to the user."""
    ax.set_title("; ".join(filter(None, parts)), loc="right", fontsize="small", color=GREY)

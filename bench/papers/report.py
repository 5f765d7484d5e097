"""Tables and plots of means with their standard errors."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from bench.tables import table

# A name, then a Markdown table or a plot.
Outputs = Iterator[tuple[str, str | Figure]]


def estimate(mean: float, error: float, digits: int) -> str:
    """The standard error is in units of the last digit, which keeps wide tables readable."""
    return f"{mean:.{digits}f}({error * 10**digits:.0f})"


def cells(
    results: pd.DataFrame, rows: list[str], column: str, *measures: str, digits: int = 2
) -> pd.DataFrame:
    """A frame of text, in the order of the results. Several measures share a cell."""

    def cell(group: pd.DataFrame) -> str:
        return " / ".join(estimate(group[m].mean(), group[m].sem(), digits) for m in measures)

    texts = results.groupby([*rows, column], sort=False)[list(measures)].apply(cell)
    order = texts.index.droplevel(column).unique()
    return texts.unstack(column).reindex(index=order, columns=results[column].unique())


def beside(published: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """Put each published row above those of ours that have the same first label."""
    both = pd.concat([published.rename_axis(ours.index.names), ours])
    return both.loc[ours.index.unique(0), ours.columns]


def markdown(frame: pd.DataFrame) -> str:
    body = frame.reset_index().fillna("").astype(str)
    if frame.index.nlevels > 1:
        body.iloc[:, 0] = body.iloc[:, 0].mask(body.iloc[:, 0].duplicated(), "")
    labels = [name.capitalize() if len(name) > 1 else name for name in frame.index.names]
    return table([*labels, *frame.columns], body.to_numpy().tolist())


def curves(results: pd.DataFrame, x: str, y: str, columns: str, rows: str = "criterion") -> Figure:
    """A line for each method, in a panel for each pair of values of `rows` and `columns`."""
    labels, titles = results[rows].unique(), results[columns].unique()
    figure = Figure((10, 0.8 + 2 * len(labels)), layout="constrained")
    grid = figure.subplots(len(labels), len(titles), sharex=True, sharey=True, squeeze=False)
    for label, row in zip(labels, grid, strict=True):
        row[0].set_ylabel(f"{label}\n{y}")
        for title, axes in zip(titles, row, strict=True):
            shown = results[(results[rows] == label) & (results[columns] == title)]
            lines = shown.groupby("method", sort=False)
            for (method, values), marker in zip(lines, "osD^vPX*", strict=False):
                means = values.groupby(x)[y].agg(["mean", "sem"])
                axes.errorbar(
                    means.index,
                    means["mean"],
                    means["sem"],
                    marker=marker,
                    ms=4,
                    lw=1,
                    label=method,
                )
            axes.grid(color="0.92")
    for title, top, bottom in zip(titles, grid[0], grid[-1], strict=True):
        top.set_title(title, fontsize="medium")
        bottom.set_xlabel(x)
    handles, methods = grid[0, 0].get_legend_handles_labels()
    figure.legend(handles, methods, loc="outside lower center", ncols=len(methods), frameon=False)
    return figure

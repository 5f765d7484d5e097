"""Several fitted selectors side by side."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from corrsel._estimators.base import Selector

if TYPE_CHECKING:
    import pandas as pd


def compare(models: Mapping[str, Selector] | Iterable[Selector]) -> "pd.DataFrame":
    """Show where fitted estimators agree.

    Parameters
    ----------
    models : mapping from label to estimator, or sequence of estimators
        corrsel estimators, all fitted on the same columns.

    Returns
    -------
    pandas.DataFrame
        One row for each variable that any of them selects, one boolean column for each estimator,
        and ``votes``, the number that select it. The rows with the most votes come first.
    """
    import pandas as pd

    if isinstance(models, Selector):
        models = [models]
    labelled = dict(models) if isinstance(models, Mapping) else _label(list(models))
    if not labelled or not all(isinstance(model, Selector) for model in labelled.values()):
        raise ValueError("models must be one or more fitted corrsel estimators.")
    results = [model._parts[0].result_ for model in labelled.values()]
    # An estimator fitted on an array has no labels to show, or to check the others against.
    columns = next((r for r in results if r.columns.labels is not None), results[0]).columns
    for label, result in zip(labelled, results, strict=True):
        if result.columns.given != columns.given:
            raise ValueError(
                f"{label} was fitted on {result.columns.given} columns, and another estimator "
                f"on {columns.given}. Fit them all on the same columns."
            )
        columns.check_same(result.columns.labels)

    supports = np.column_stack([model.get_support() for model in labelled.values()])
    votes = supports.sum(axis=1)
    # Among equal votes, a variable comes earlier the higher the estimators rank it.
    ranks = np.zeros(columns.given)
    for part in (part for model in labelled.values() for part in model._parts):
        rows = part.result_.rows(runners_up=0)
        ranks[rows] += np.arange(len(rows))
    rows = np.flatnonzero(votes)
    rows = rows[np.lexsort((ranks[rows], -votes[rows]))]
    index = pd.Index(columns.names(rows), name="variable", tupleize_cols=False)
    table = pd.DataFrame(supports[rows], index=index, columns=list(labelled))
    table.insert(len(labelled), "votes", votes[rows], allow_duplicates=True)
    return table


def _label(models: list[Selector]) -> dict[str, Selector]:
    names = [type(model).__name__ for model in models]
    counts = Counter(names)
    return {
        name if counts[name] == 1 else f"{name} {names[: i + 1].count(name)}": model
        for i, (name, model) in enumerate(zip(names, models, strict=True))
    }

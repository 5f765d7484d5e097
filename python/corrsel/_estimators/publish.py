"""Gives a fitted estimator's attributes one entry for each of the user's columns.

A fit also has the indicators of categorical covariates, which follow those. `result_` keeps them.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from corrsel._input.columns import Columns

# Every public attribute whose last axis runs over the columns.
_PER_COLUMN = {
    "background_coef_",
    "coef_",
    "coef_draws_",
    "frequencies_",
    "inclusion_probabilities_",
    "precision_diagonal_",
    "scores_",
    "spac_",
    "standard_errors_",
}


def stack_classes(estimator: Any) -> None:
    """Gives the attributes of each class against the rest a first axis of classes."""
    parts = [vars(part) for part in estimator.estimators_]
    for name in (_PER_COLUMN - {"coef_draws_"}) & parts[0].keys():
        setattr(estimator, name, np.vstack([part[name] for part in parts]))
    if "intercept_" in parts[0]:
        estimator.intercept_ = np.concatenate([part["intercept_"] for part in parts])
    estimator.noise_ = [part["noise_"] for part in parts]


def publish(estimator: Any, columns: Columns) -> None:
    import pandas as pd

    attributes = vars(estimator)
    for part in attributes.get("estimators_", []):
        publish(part, columns)
    if "coef_" in attributes and "estimators_" not in attributes:
        attributes["level_effects_"] = {
            name: pd.Series(attributes["coef_"].ravel()[levels.places], levels.labels, name=name)
            for name, levels in zip(
                columns.names(columns.levels), columns.levels.values(), strict=True
            )
        }
    if not columns.levels:
        return
    given = slice(columns.given)
    for name in _PER_COLUMN & attributes.keys():
        values = attributes[name]
        attributes[name] = values[given] if values.ndim == 1 else values[:, given]
    if path := attributes.get("path_"):
        attributes["path_"] = replace(path, coef=path.coef[given])

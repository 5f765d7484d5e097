"""Many responses on one design."""

from collections.abc import Callable
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from corrsel._estimators.base import Selector
from corrsel._estimators.spike_slab import SpikeSlabRegression
from corrsel._input.arrays import check_finite, column_labels, to_floats
from corrsel._input.columns import Columns
from corrsel._input.data import check_rows, read_data
from corrsel._input.parameters import check_flag, check_integer, read_runtime, refuse
from corrsel._prepare.prepared import Prepared
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Table

if TYPE_CHECKING:
    import pandas as pd


def fit_many(
    estimator: Selector,
    X: Table,
    Y: Table,
    *,
    sample_weight: Table = None,
    groups: Table = None,
    runners_up: int = 0,
    signals: bool = False,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> "pd.DataFrame":
    """Fit one estimator to many responses, doing the work on X only once.

    The preparation, the decomposition and the precision diagonal are shared. Each response gets
    exactly the result of ``estimator.fit(X, y)``.

    Parameters
    ----------
    estimator : corrsel estimator
        It is cloned, and is not itself fitted.
    X : array or data frame of shape (n_samples, n_features)
    Y : array or data frame of shape (n_samples, n_responses)
    sample_weight, groups : array of shape (n_samples,), optional
        As for the estimator's ``fit``.
    runners_up : int
        How many unselected variables to list for each response.
    signals : bool
        For spike and slab: return the rows of ``signals(fdr=estimator.fdr)`` in place of the
        summary's, after a column ``signal`` that numbers them, and before ``noise``.
    n_jobs : int, optional
        The number of joblib workers. Each gets one share of the responses, and X once. Under
        ``joblib.parallel_config(backend="dask")`` they are the workers of a Dask cluster.
    verbose : bool
        Whether to show a progress bar.

    Returns
    -------
    pandas.DataFrame
        The rows of every response's ``summary()``, with columns ``response`` and ``variable`` in
        front. A response with nothing selected has no rows, unless ``runners_up`` is positive.
        ``response`` is categorical where its labels are distinct, so counts include the zeros.
    """
    import pandas as pd

    if not isinstance(estimator, Selector):
        refuse("estimator", estimator, "a corrsel estimator")
    check_integer("runners_up", runners_up, 0)
    check_flag("signals", signals)
    if signals and not isinstance(estimator, SpikeSlabRegression):
        refuse("estimator", estimator, "a SpikeSlabRegression, to give signals")
    read_runtime(n_jobs, verbose, 0)  # to refuse bad values before the first fit
    estimator._check_parameters()
    data = read_data(X, sample_weight, groups)
    responses = _read_responses(Y, X, data.X.shape)
    job = (
        estimator,
        data.columns,
        estimator._prepare(data),
        _signals if signals else methodcaller("summary", runners_up),
    )

    with Runtime(verbose=verbose).progress("Responses", len(responses)) as progress:
        # The first fit leaves the work on X with the prepared data, and workers receive it there.
        tables = _fit_share(*job, responses[:1])
        workers = effective_n_jobs(n_jobs)
        shares = np.array_split(responses[1:], workers if workers > 1 else len(responses))
        advance = progress or (lambda _: None)
        advance(1)
        tasks = (delayed(_fit_share)(*job, share) for share in shares if len(share))
        for share_tables in Parallel(n_jobs, batch_size=1, return_as="generator")(tasks):
            tables += share_tables
            advance(len(share_tables))

    labels = column_labels(Y)
    keys = pd.Index(range(len(responses)) if labels is None else list(labels), tupleize_cols=False)
    owners = np.repeat(np.arange(len(keys)), [len(table) for table in tables])
    table = pd.concat([table for table in tables if len(table)] or tables[:1]).reset_index()
    distinct = keys.is_unique and not keys.hasnans
    response = pd.Categorical.from_codes(owners, keys) if distinct else keys[owners]
    table.insert(0, "response", response)
    return table


def _read_responses(Y: Table, X: Table, X_shape: tuple[int, ...]) -> Array:
    """One response a row."""
    values = to_floats("Y", Y)
    if values.ndim != 2 or values.size == 0:
        raise ValueError(f"Y must have one column for each response; got shape {values.shape}.")
    check_rows("Y", Y, values.shape, X, X_shape)
    check_finite("Y", values, Y)
    return np.ascontiguousarray(values.T)


def _signals(model: SpikeSlabRegression) -> "pd.DataFrame":
    return model.signals(fdr=model.fdr).assign(noise=model.noise_.brief)


def _fit_share(
    estimator: Selector,
    columns: Columns,
    prepared: Prepared,
    tabulate: "Callable[[Any], pd.DataFrame]",
    responses: Array,
) -> "list[pd.DataFrame]":
    model = clone(estimator)
    # Copied, as Dask may deliver an array at any alignment.
    return [tabulate(model._fit_prepared(columns, prepared, y)) for y in responses.copy()]

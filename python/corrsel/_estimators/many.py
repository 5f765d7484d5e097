"""Many responses on one design."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import numpy as np
from joblib import effective_n_jobs, parallel_config
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from corrsel._estimators.base import Selector
from corrsel._estimators.spike_slab import SpikeSlabRegression
from corrsel._input.arrays import check_finite, to_floats
from corrsel._input.columns import Columns
from corrsel._input.data import Data, check_rows, read_data
from corrsel._input.frames import column_labels
from corrsel._input.parameters import check_flag, check_integer, read_runtime, refuse
from corrsel._prepare.prepared import Prepared
from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Mask, Table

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

    Each response gets exactly the result of ``estimator.fit(X, y)`` on the rows where it is known.
    Those with the same rows share the preparation, the decomposition and the precision diagonal.

    Parameters
    ----------
    estimator : corrsel estimator
        It is cloned, and is not itself fitted.
    X : array or data frame of shape (n_samples, n_features)
    Y : array or data frame of shape (n_samples, n_responses)
        NaN or null marks a missing value.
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
        front, and last ``n``, the number of samples that it was fitted on. A response with nothing
        selected has no rows, unless ``runners_up`` is positive.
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
    data = read_data(X, sample_weight, groups, estimator._covariate_keys())
    check_finite("X", data.X, X)
    responses, labels = _read_responses(Y, X, data), column_labels(Y)
    keys = pd.Index(range(len(responses)) if labels is None else list(labels), tupleize_cols=False)
    known = ~np.isnan(responses)
    counts = (known & (data.weights > 0)).sum(axis=1)
    if counts.min() < 2:
        raise ValueError(
            f"The response {keys.tolist()[counts.argmin()]!r} is known for {counts.min()} "
            "sample(s); at least 2 are needed. Drop it from Y."
        )
    # Responses with the same rows follow each other, and the fullest come first.
    patterns = np.unique(np.packbits(known, axis=1), axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort((patterns, -counts))
    tabulate = _signals if signals else methodcaller("summary", runners_up)
    data = replace(data, table=None)  # workers need no second copy of X
    job = _Job(estimator, data, tabulate, _Rows.prepare(estimator, data, known[order[0]]))
    found = []
    with Runtime(verbose=verbose).progress("Responses", len(responses)) as progress:
        for each in _run(job, responses[order], effective_n_jobs(n_jobs)):
            found.append(each)
            if progress:
                progress(1)

    tables = [found[i] for i in np.argsort(order)]
    owners = np.repeat(np.arange(len(keys)), [len(table) for table in tables])
    table = pd.concat([table for table in tables if len(table)] or tables[:1]).reset_index()
    distinct = keys.is_unique and not keys.hasnans
    response = pd.Categorical.from_codes(owners, keys) if distinct else keys[owners]
    table.insert(0, "response", response)
    table["n"] = counts[owners]
    return table


def _read_responses(Y: Table, X: Table, data: Data) -> Array:
    """One response a row."""
    values = to_floats("Y", Y)
    if values.ndim != 2 or values.size == 0:
        raise ValueError(f"Y must have one column for each response; got shape {values.shape}.")
    check_rows("Y", Y, values.shape, X, data.shape)
    check_finite("Y", np.where(np.isnan(values), 0, values), Y)
    return np.ascontiguousarray(values.T)


def _signals(model: SpikeSlabRegression) -> "pd.DataFrame":
    return model.signals(fdr=model.fdr).assign(noise=model.noise_.brief)


@dataclass(frozen=True)
class _Rows:
    """The work on X for the responses that are known in these rows."""

    known: Mask
    columns: Columns
    prepared: Prepared

    @classmethod
    def prepare(cls, estimator: Selector, data: Data, known: Mask) -> "_Rows":
        data = data.subset(known)
        return cls(known, data.columns, estimator._prepare(data))


@dataclass(frozen=True)
class _Job:
    estimator: Selector
    data: Data
    tabulate: "Callable[[Any], pd.DataFrame]"
    first: _Rows

    def tables(self, responses: Array) -> "Iterator[pd.DataFrame]":
        model, rows = clone(self.estimator), self.first
        for y in responses:
            known = ~np.isnan(y)
            if not np.array_equal(known, rows.known):
                rows = _Rows.prepare(model, self.data, known)
            yield self.tabulate(model._fit_prepared(rows.columns, rows.prepared, y[known]))


def _run(job: _Job, responses: Array, workers: int) -> "Iterator[pd.DataFrame]":
    if workers == 1:
        yield from job.tables(responses)
        return
    # The first fit leaves the work on X with the prepared data, and workers receive it there.
    yield from job.tables(responses[:1])
    shares = [share for share in np.array_split(responses[1:], workers) if len(share)]
    for tables in Parallel(workers, batch_size=1)(delayed(_fit_share)(job, s) for s in shares):
        yield from tables


def _fit_share(job: _Job, responses: Array) -> "list[pd.DataFrame]":
    with parallel_config("sequential"):  # Dask would offer each fit all the cluster's cores
        return list(job.tables(responses))

"""Many responses on one design."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from joblib import effective_n_jobs, parallel_config
from sklearn.base import clone
from sklearn.utils import gen_even_slices
from sklearn.utils.parallel import Parallel, delayed

from corrsel._estimators.base import Selector
from corrsel._estimators.spike_slab import SpikeSlab
from corrsel._input.arrays import as_table, check_finite, to_floats
from corrsel._input.columns import Columns
from corrsel._input.data import Data, check_rows, read_data
from corrsel._input.frames import column_labels, get_columns
from corrsel._input.outcomes import Outcome, known_part, needed_family
from corrsel._input.parameters import check_flag, check_integer, read_runtime, refuse
from corrsel._prepare.prepared import Prepared
from corrsel._support.runtime import Runtime
from corrsel._support.types import Mask, Table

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
    Y : array or data frame of shape (n_samples, n_responses), or dict
        Numbers or labels, as the estimator takes them; NaN or null marks a missing value. A dict
        maps each name to an outcome, and is the way to give survival times.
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
    if signals and not isinstance(estimator, SpikeSlab):
        refuse("estimator", estimator, "a spike-and-slab estimator, to give signals")
    read_runtime(n_jobs, verbose, 0)  # to refuse bad values before the first fit
    estimator._check_parameters()
    data = read_data(X, sample_weight, groups, estimator._covariate_keys())
    check_finite("X", data.X, X)
    labels, responses = _read_responses(estimator, Y, X, data)
    keys = pd.Index(labels, tupleize_cols=False)
    known = np.array([response.known for response in responses])
    counts = (known & (data.weights > 0)).sum(axis=1)
    # Responses with the same rows follow each other, and the fullest come first.
    patterns = np.unique(np.packbits(known, axis=1), axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort((patterns, -counts))
    tabulate = _signals if signals else methodcaller("summary", runners_up)
    data = replace(data, table=None)  # workers need no second copy of X
    job = _Job(estimator, data, tabulate, _Rows.prepare(estimator, data, known[order[0]]))
    found = []
    with Runtime(verbose=verbose).progress("Responses", len(responses)) as progress:
        for each in _run(job, [responses[i] for i in order], effective_n_jobs(n_jobs)):
            found.append(each)
            if progress:
                progress(1)

    tables = [found[i] for i in np.argsort(order)]
    owners = np.repeat(np.arange(len(keys)), [len(table) for table in tables])
    table = pd.concat([table for table in tables if len(table)] or tables[:1]).reset_index()
    distinct = keys.is_unique and not keys.hasnans
    response = pd.Categorical.from_codes(owners, keys) if distinct else keys[owners]
    table.insert(0, "response", response)
    if "class" in table:  # which would be last if the first response had two classes
        table.insert(2, "class", table.pop("class"))
    table["n"] = counts[owners]
    return table


class _Response(NamedTuple):
    known: Mask
    outcome: Outcome  # on those rows


def _read_responses(
    estimator: Selector, Y: Table, X: Table, data: Data
) -> tuple[list[Any], list[_Response]]:
    """All are read before the first fit, so that a long job cannot end on a bad one."""
    labels, columns = _split(Y)
    responses = []
    for label, column in zip(labels, columns, strict=True):
        check_rows("Y", column, np.shape(column), X, data.shape)
        y, known = known_part(column)
        rows = replace(data, X=data.X[known, :0], weights=data.weights[known])
        if (count := np.count_nonzero(rows.weights)) < 2:
            raise ValueError(
                f"The response {label!r} is known for {count} sample(s); at least 2 are needed. "
                "Drop it from Y."
            )
        if y.ndim == 1 and y.dtype.kind == "f" and (count := np.isinf(np.asarray(y)).sum()):
            raise ValueError(
                f"In the response {label!r} of Y: y has {count} infinite value(s). Correct them, "
                "or mark them as missing with NaN."
            )
        try:
            responses.append(_Response(known, estimator._read_y(y, None, rows)))
        except ValueError as error:
            raise ValueError(f"In the response {label!r} of Y: {error}") from None
    return labels, responses


def _split(Y: Table) -> tuple[list[Any], list[Table]]:
    if isinstance(Y, Mapping) and Y:
        return list(Y), list(Y.values())
    if needed_family(Y) == "cox":
        raise ValueError(
            "Y is one survival outcome. Give a dict from each one's name to its frame."
        )
    Y = as_table("Y", Y)
    if len(Y.shape) != 2 or 0 in Y.shape:
        raise ValueError(f"Y must have one column for each response; got shape {Y.shape}.")
    positions, labels = list(range(Y.shape[1])), column_labels(Y)
    if labels is not None:
        return list(labels), get_columns(Y, positions)
    return positions, list((to_floats("Y", Y) if np.dtype(Y.dtype).kind in "biuf" else Y).T)


def _signals(model: SpikeSlab) -> "pd.DataFrame":
    return model._by_class(lambda part: part.signals(fdr=part.fdr).assign(noise=part.noise_.brief))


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

    def tables(self, responses: list[_Response]) -> "Iterator[pd.DataFrame]":
        model, rows = clone(self.estimator), self.first
        for known, y in responses:
            if not np.array_equal(known, rows.known):
                rows = _Rows.prepare(model, self.data, known)
            yield self.tabulate(model._fit_prepared(rows.columns, rows.prepared, y))


def _run(job: _Job, responses: list[_Response], workers: int) -> "Iterator[pd.DataFrame]":
    if workers == 1 or len(responses) == 1:
        yield from job.tables(responses)
        return
    # The first fit leaves the work on X with the prepared data, and workers receive it there.
    yield from job.tables(responses[:1])
    shares = [responses[1:][part] for part in gen_even_slices(len(responses) - 1, workers)]
    for tables in Parallel(workers, batch_size=1)(delayed(_fit_share)(job, s) for s in shares):
        yield from tables


def _fit_share(job: _Job, responses: list[_Response]) -> "list[pd.DataFrame]":
    with parallel_config("sequential"):  # Dask would offer each fit all the cluster's cores
        return list(job.tables(responses))

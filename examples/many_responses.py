"""Regress 20 variables on the other 480, here and then on a Dask cluster."""

import joblib
from dask.distributed import Client

import corrsel

if __name__ == "__main__":  # worker processes import this file
    table, _, _ = corrsel.datasets.make_factor(n_samples=100, n_features=500)
    Y, X = table[:, :20], table[:, 20:]
    estimator = corrsel.SPACRegression()

    here = corrsel.fit_many(estimator, X, Y)
    print(here.groupby("response", observed=False).size())

    with Client(processes=False, dashboard_address=None), joblib.parallel_config(backend="dask"):
        there = corrsel.fit_many(estimator, X, Y, n_jobs=-1)
    assert there["variable"].equals(here["variable"])

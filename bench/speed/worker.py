"""Time one of calls.py's functions in a process of its own. runner.py has the protocol."""

import sys
import warnings
from pathlib import Path
from time import perf_counter

import numpy as np

from bench.speed import calls


def main(folder: str, call: str, penalty: str, min_runs: str, min_seconds: str, order: str) -> None:
    X, y, alphas = (np.fromfile(Path(folder, name)) for name in ("X", "y", "alphas"))
    X = X.reshape(-1, len(y)).T.copy(order="C" if order == "C" else "F")
    function = getattr(calls, call)
    warnings.simplefilter("ignore")  # The measured violation says who did not converge.

    coefficients = function(X, y, alphas, penalty)  # Imports and compiles, so it is not timed.
    if coefficients is not None:
        coefficients().T.tofile(Path(folder, "coef"))

    seconds: list[float] = []
    while len(seconds) < int(min_runs) or sum(seconds) < float(min_seconds):
        start = perf_counter()
        function(X, y, alphas, penalty)
        seconds.append(perf_counter() - start)
    np.array(seconds).tofile(Path(folder, "seconds"))


if __name__ == "__main__":
    main(*sys.argv[1:])

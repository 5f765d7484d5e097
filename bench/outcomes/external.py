"""The peers. Each result is the CPU seconds of a fit, and its selections or predictions."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np

from bench import peers
from bench.accuracy.designs import Array
from bench.outcomes.designs import planted

PEERS = {
    "binomial": ("glmnet", "abess", "susieR", "millipede"),
    "cox": ("glmnet", "abess", "susieR"),
}
_HERE = Path(__file__).parent


def selections(peer: str, family: str, design: str, seeds: range) -> list[tuple[float, Array]]:
    """One row for each of the peer's rules."""
    return peers.remembered(_selections)(peer, family, design, seeds)


def _selections(peer: str, family: str, design: str, seeds: range) -> list[tuple[float, Array]]:
    problems = [planted(family, design, seed)[:2] for seed in seeds]
    if peer == "abess":
        return [_abess(family, X, y) for X, y in problems]
    results = run(peer, family, [(X, y, np.ones(len(X))) for X, y in problems])
    return [(seconds, marks.reshape(-1, problems[0][0].shape[1])) for seconds, marks in results]


def _abess(family: str, X: Array, y: Any) -> tuple[float, Array]:
    """Under each of two criteria, with up to 15 variables."""
    import abess

    kind = abess.LogisticRegression if family == "binomial" else abess.CoxPHSurvivalAnalysis
    start, y = process_time(), np.asarray(y, dtype=float)
    fits = [kind(support_size=range(16), ic_type=name).fit(X, y) for name in ("ebic", "gic")]
    return (process_time() - start) / 2, np.array([fit.coef_ != 0 for fit in fits])


def run(
    peer: str, family: str, problems: Sequence[tuple[Array, Any, Array]]
) -> list[tuple[float, Array]]:
    """A problem is X, y and a mask of the rows to train on."""
    command: list[object] = [peers.rscript(), "--vanilla", _HERE / "peers.R", peer, family]
    if peer == "millipede":
        command = [peers.millipede_python(), _HERE / "run_millipede.py"]
    with TemporaryDirectory() as folder:
        files = [Path(folder, str(i)) for i in range(len(problems))]
        for file, (X, y, train) in zip(files, problems, strict=True):
            outcome = (y["time"], y["event"]) if family == "cox" else (y, y)
            np.vstack([*outcome, train, X.T]).astype(float).tofile(file)
        arguments = [str(part) for part in [*command, len(problems[0][0]), *files]]
        subprocess.run(arguments, env=os.environ | peers.ONE_THREAD, check=True)
        return [(values[0], values[1:]) for values in map(np.fromfile, files)]

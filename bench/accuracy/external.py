"""The peers. Each runs on a batch of problems, so that another interpreter starts only once."""

import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from scipy.stats import zscore
from sklearn.linear_model import Lasso, LassoCV

from bench import peers
from bench.accuracy.designs import DESIGNS, Array, Problem

Mask = NDArray[np.bool_]
_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Outcome:
    """One selection for each of the method's settings."""

    selections: list[Mask]
    probabilities: Array | None = None
    warned: bool = False
    sets: list[list[int]] = field(default_factory=list)  # credible at 95%


Method = Callable[[list[Problem]], list[Outcome]]


def one_by_one(select: Callable[[Array, Array], Outcome]) -> Method:
    return lambda problems: [select(X, y) for X, y, _ in problems]


def lasso_cv() -> LassoCV:
    """Down to 0.01 of the first alpha, as glmnet goes on wide data."""
    return LassoCV(eps=0.01, cv=5, precompute=False)


def _lasso_cv(X: Array, y: Array) -> Outcome:
    """At the least error, and by the one-standard-error rule."""
    X = np.asfortranarray(zscore(X))
    model = lasso_cv().fit(X, y)
    means = model.mse_path_.mean(axis=1)
    limit = means.min() + model.mse_path_[means.argmin()].std(ddof=1) / np.sqrt(5)
    sparser = Lasso(model.alphas_[means <= limit].max()).fit(X, y)
    return Outcome([np.abs(fit.coef_) > 1e-12 for fit in (model, sparser)])


def _abess(X: Array, y: Array) -> Outcome:
    """Under each of two criteria, with sizes up to n/log n."""
    from abess import LinearRegression

    sizes = range(int(len(y) / np.log(len(y))) + 1)
    models = (LinearRegression(support_size=sizes, ic_type=name) for name in ("ebic", "gic"))
    return Outcome([model.fit(X, y).coef_ != 0 for model in models])


def susie(problems: list[Problem]) -> list[Outcome]:
    """Probabilities of 0.5 or more, the lead of each credible set, and the lead of each effect.

    It is allowed 10 effects, or the true number if that is more.
    """
    effects = max(10, np.count_nonzero(problems[0][2]))
    results = _run([peers.rscript(), "--vanilla", _HERE / "susie.R", effects], problems)
    outcomes = []
    for pip, set_leads, leads, *members in results:
        sets = [np.flatnonzero(each).tolist() for each in members]
        outcomes.append(Outcome([pip >= 0.5, set_leads > 0, leads > 0], pip, sets=sets))
    return outcomes


def _millipede(problems: list[Problem]) -> list[Outcome]:
    """Probabilities from 0.5, 0.3, 0.2 or 0.1."""
    results = _run([peers.millipede_python(), _HERE / "run_millipede.py"], problems)
    return [Outcome([pip >= level for level in (0.5, 0.3, 0.2, 0.1)], pip) for (pip,) in results]


def _run(command: list[object], problems: list[Problem]) -> list[Array]:
    """The command gets the number of rows, and files of doubles that hold y and then X.

    It replaces each file with rows of one value a column.
    """
    with TemporaryDirectory() as folder:
        files = [Path(folder, str(i)) for i in range(len(problems))]
        for file, (X, y, _) in zip(files, problems, strict=True):
            np.vstack([y, X.T]).tofile(file)
        arguments = [str(part) for part in [*command, len(problems[0][1]), *files]]
        subprocess.run(arguments, env=os.environ | peers.ONE_THREAD, check=True)
        pairs = zip(files, problems, strict=True)
        return [np.fromfile(file).reshape(-1, X.shape[1]) for file, (X, _, _) in pairs]


EXTERNAL: dict[str, Method] = {
    "LassoCV": one_by_one(_lasso_cv),
    "abess": one_by_one(_abess),
    "susieR": susie,
    "millipede": _millipede,
}


def run_peer(name: str, design: str, seeds: range) -> list[Outcome]:
    return peers.remembered(_run_peer)(name, design, seeds)


def _run_peer(name: str, design: str, seeds: range) -> list[Outcome]:
    return EXTERNAL[name]([DESIGNS[design](random_state=seed) for seed in seeds])

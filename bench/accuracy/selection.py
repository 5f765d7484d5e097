"""Runs the selectors on the designs, and scores them."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from joblib import Parallel, delayed

from bench.accuracy.designs import DESIGNS, Array
from bench.accuracy.external import EXTERNAL, run_peer
from bench.accuracy.methods import METHODS, VARIANTS
from corrsel import metrics
from corrsel._choose.decisions import by_fdr

FDR = 0.1
# These get only the first seeds.
SLOW, SLOW_REPLICATES = {"millipede", "LassoCV", *VARIANTS} - {"MCP, EBIC, 1"}, 5


@dataclass(frozen=True)
class Scores:
    """One method on one design."""

    f1: Array  # by replicate, under the setting with the best mean; on noise, 1 if empty
    warned: int
    # If the method gives probabilities: those above 0.01 and whether each variable is a signal,
    # and by replicate the numbers of false and of all selections at the target FDR.
    probabilities: Array | None = None
    truths: Array | None = None
    discoveries: Array | None = None


Results = dict[tuple[str, str], Scores]  # by design and method


def score(design: str, method: str, seeds: range) -> Scores:
    seeds = seeds[:SLOW_REPLICATES] if method in SLOW else seeds
    problems = [DESIGNS[design](random_state=seed) for seed in seeds]
    outcomes = run_peer(method, design, seeds) if method in EXTERNAL else METHODS[method](problems)
    truths = np.array([coef != 0 for _, _, coef in problems])
    pairs = zip(truths, outcomes, strict=True)
    f1 = np.array([[metrics.f1(truth, each) for each in fit.selections] for truth, fit in pairs])
    best, warned = f1[:, f1.mean(axis=0).argmax()], sum(fit.warned for fit in outcomes)
    if outcomes[0].probabilities is None:
        return Scores(best, warned)
    probabilities = np.array([fit.probabilities for fit in outcomes])
    found = [truth[by_fdr(each, FDR)] for truth, each in zip(truths, probabilities, strict=True)]
    discoveries = np.array([[(~hits).sum(), len(hits)] for hits in found])
    shown = probabilities > 0.01
    return Scores(best, warned, probabilities[shown], truths[shown], discoveries)


def score_all(designs: list[str], methods: list[str], seeds: range, jobs: int) -> Results:
    cells = list(product(designs, methods))
    tasks = (delayed(score)(design, method, seeds) for design, method in cells)
    return dict(zip(cells, Parallel(jobs, verbose=2)(tasks), strict=True))

"""Unpenalised fits against glm and coxph. r_fits.R makes the numbers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from corrsel import fit_path
from corrsel._support.native import core

R = json.loads((Path(__file__).parent / "r_fits.json").read_text())
R = {name: np.array(values, dtype=float) for name, values in R.items()}
X = R["X"].reshape(3, -1).T
ROWS, COLUMNS, ONES = np.arange(40), np.arange(3), np.ones(40)
UNPENALISED = {"penalty_factor": np.zeros(3)}


def recipe_for(weights, centre=True):
    return core.Recipe(ROWS, np.sqrt(weights / weights.sum()), centre, False)


@pytest.mark.parametrize(
    ("name", "weights", "intercept"),
    [
        ("logistic", ONES, True),
        ("weighted_logistic", R["weight"], True),
        ("logistic_without_intercept", ONES, False),
    ],
)
def test_logistic_agrees_with_glm(name, weights, intercept):
    coef, deviance = R[name][-4:-1], R[name][-1]
    options = {"sample_weight": weights, "fit_intercept": intercept, **UNPENALISED}
    path = fit_path(X, R["label"], family="binomial", **options)
    assert_allclose(path.coef.toarray()[:, 0], coef, atol=1e-8)
    assert_allclose(path.intercept[0], R[name][0] * intercept, atol=1e-8)

    recipe = recipe_for(weights, intercept)
    refit = core.refit(core.Design(X, recipe), core.Family.binomial(recipe, R["label"]), COLUMNS)
    assert_allclose(refit.values, coef, atol=1e-8)
    assert_allclose(refit.deviances * weights.sum(), deviance)


@pytest.mark.parametrize(
    ("name", "weights", "strata"),
    [
        ("cox", ONES, ONES),
        ("cox_with_strata", ONES, R["stratum"]),
        ("weighted_cox_with_strata", R["weight"], R["stratum"]),
    ],
)
def test_cox_agrees_with_coxph(name, weights, strata):
    coef, likelihood_ratio, errors = R[name][:3], R[name][3], R[name][4:]
    y = pd.DataFrame({"time": R["time"], "event": R["event"]})
    path = fit_path(X, y, family="cox", strata=strata, sample_weight=weights, **UNPENALISED)
    assert_allclose(path.coef.toarray()[:, 0], coef, atol=1e-8)
    assert not path.intercept.any()

    recipe = recipe_for(weights)
    design = core.Design(X, recipe)
    family = core.Family.cox(recipe, R["time"], R["event"], strata.astype(int))
    empty, refit = core.refit(design, family, COLUMNS[:0]), core.refit(design, family, COLUMNS)
    assert_allclose(refit.values, coef, atol=1e-8)
    assert_allclose((empty.deviances - refit.deviances) * weights.sum(), likelihood_ratio)
    hessian = family.hessian(design.dense(), refit.values) * weights.sum()
    assert_allclose(np.sqrt(np.diag(np.linalg.inv(hessian))), errors)

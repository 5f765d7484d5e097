"""Every way to write an outcome gives the same path, and every fault is named."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from corrsel import datasets, fit_path
from corrsel._input.outcomes import tell_family

X, NUMBERS, COEF = datasets.make_independent(30, 8, 2)
CASES, SURVIVAL = datasets.draw_labels(X, COEF), datasets.draw_survival(X, COEF)
TEXT = np.array(["control", "tumour"])[CASES]
TIME, EVENT = SURVIVAL["time"].to_numpy(), SURVIVAL["event"].to_numpy()
FOURTH = np.arange(30) == 3


def coefficients(y, family):
    return fit_path(X, y, family=family, alphas=5).coef.toarray()


@pytest.mark.parametrize(
    "y",
    [
        TEXT,
        TEXT.tolist(),
        CASES == 1,
        2.5 * CASES - 1,
        CASES[:, None],
        pd.Series(CASES, dtype="boolean"),
        pd.DataFrame({"status": TEXT}),
        pd.Series(pd.Categorical.from_codes(2 * CASES, ["control", "unused", "patient"])),
        pl.Series(TEXT),
    ],
)
def test_any_two_labels(y):
    assert tell_family(y) == "binomial"
    assert_array_equal(coefficients(y, "binomial"), coefficients(CASES, "binomial"))


def test_the_path_names_its_classes():
    assert fit_path(X, TEXT, family="binomial").classes.tolist() == ["control", "tumour"]


@pytest.mark.parametrize(
    "y",
    [
        np.rec.fromarrays([EVENT, TIME], names="Status,Days"),
        np.rec.fromarrays([TIME, 1.0 * EVENT], names="time,event"),
        SURVIVAL.astype({"event": "Int64"}).assign(site="a"),
        pl.DataFrame({"event": EVENT, "time": TIME}),
    ],
)
def test_any_survival_table(y):
    assert tell_family(y) == "cox"
    assert_array_equal(coefficients(y, "cox"), coefficients(SURVIVAL, "cox"))


@pytest.mark.parametrize("y", [NUMBERS, np.arange(30) % 3, np.ones(30), pd.DataFrame(NUMBERS)])
def test_other_numbers_are_gaussian(y):
    assert tell_family(y) == "gaussian"


@pytest.mark.parametrize(
    ("family", "y", "options", "message"),
    [
        ("binomial", ["a"] * 30, {}, "only one class, 'a'"),
        ("binomial", CASES, {"sample_weight": CASES}, "one class, 1 among the rows with positive"),
        ("binomial", np.arange(30) % 3, {}, "two classes, but y has 3: 0, 1, 2"),
        ("binomial", np.where(FOURTH, np.nan, CASES), {}, "1 missing .* row 3"),
        ("binomial", [*TEXT[:-1], np.nan], {}, "1 missing .* row 29"),
        ("binomial", np.ma.array(CASES, mask=FOURTH), {}, "1 missing .* row 3"),
        ("binomial", CASES[1:], {}, "same number of rows"),
        ("binomial", None, {}, "y is None"),
        ("binomial", CASES, {"strata": CASES}, "strata are for family='cox'"),
        ("gaussian", TEXT, {}, "family='binomial'"),
        ("gaussian", SURVIVAL, {}, "family='cox'"),
        ("poisson", CASES, {}, "family must be one of"),
        ("cox", TIME, {}, "'time' and 'event'"),
        ("cox", SURVIVAL.rename(columns={"event": "dead"}), {}, "got the columns 'time', 'dead'"),
        ("cox", SURVIVAL.assign(event=0), {}, "no events"),
        ("cox", SURVIVAL.assign(event=EVENT + 1), {}, "got 1, 2. Say which code"),
        ("cox", SURVIVAL.assign(event=TEXT), {}, "got 'control', 'tumour'"),
        ("cox", SURVIVAL.assign(event=np.where(FOURTH, np.nan, 1)), {}, "event in y has 1 missing"),
        ("cox", SURVIVAL.assign(time=np.where(FOURTH, -1, TIME)), {}, "1 negative .* row 3"),
        ("cox", SURVIVAL.assign(time=np.where(FOURTH, np.nan, TIME)), {}, "1 missing .* row 3"),
        ("cox", SURVIVAL.assign(time=pd.Timestamp(0)), {}, "days since entry"),
        ("cox", SURVIVAL, {"strata": [None] * 30}, "strata has 30 missing"),
        ("gaussian", NUMBERS, {"alphas": 1}, r"is a count.*alphas=\[1.0\]"),
    ],
)
def test_faults_are_named(family, y, options, message):
    with pytest.raises(ValueError, match=message):
        fit_path(X, y, family=family, **options)


@pytest.mark.parametrize(("family", "y"), [("binomial", pd.Series(TEXT)), ("cox", SURVIVAL)])
def test_rows_in_another_order_are_refused(family, y):
    with pytest.raises(ValueError, match="mismatched"):
        fit_path(pd.DataFrame(X), y[::-1], family=family)

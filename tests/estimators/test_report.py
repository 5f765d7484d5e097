import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError

import corrsel
from helpers.estimators import ALL, SELECTIVE, each, easy_problem, fit

NAMES = ["$5 & $6", "<b>bold</b>", "größe à jeun"]


@pytest.fixture
def frame():
    X, y = easy_problem()
    X = pd.DataFrame(X * np.arange(1, 121), columns=NAMES + [f"g{j}" for j in range(3, 120)])
    return X, y


@each(ALL)
def test_summary_is_ranked_and_named_as_typed(estimator, frame):
    X, y = frame
    model = fit(estimator, X, y, covariates="g7")
    table = model.summary(runners_up=4)
    assert set(table.index[:3]) == set(NAMES)
    assert set(table.index[table.selected]) == set(model.get_feature_names_out())
    assert table.selected.tolist() == [True] * model.get_support().sum() + [False] * 4
    assert table.index[table.covariate].tolist() == ["g7"]
    assert_allclose(table.std_coef, table.coef * X[table.index].std(ddof=0))
    assert_allclose(table.std_coef[NAMES], [2, -1.8, 1.6], rtol=0.25)
    assert "&lt;b&gt;bold" in table.to_html()


@each({name: model for name, model in SELECTIVE.items() if name != "enet"})  # it takes the echo
def test_summary_names_stand_ins_and_copies(estimator, frame):
    X, y = frame
    X["echo"] = -X[NAMES[1]] + 0.7 * X[NAMES[1]].std() * np.random.default_rng(1).normal(size=80)
    X["twin"], X["age again"] = 1 - 3 * X[NAMES[0]], 2 * X.g7
    table = fit(estimator, X, y, covariates="g7").summary()
    assert table.copies[[NAMES[0], "g7"]].tolist() == ["twin", "age again"]
    assert table.stand_ins[NAMES].tolist() == ["", "echo", ""]  # and none at a chance correlation
    r = X[[NAMES[1], "echo", "g7"]].corr().to_numpy()
    partial = (r[0, 1] - r[0, 2] * r[1, 2]) / np.sqrt((1 - r[0, 2] ** 2) * (1 - r[1, 2] ** 2))
    assert table.stand_in_correlation[NAMES[1]] == pytest.approx(partial)


def test_summary_gives_runners_up_when_nothing_is_selected():
    X, y, _ = corrsel.datasets.make_independent(60, 300, 0)
    table = corrsel.GCSRegression().fit(X, y).summary()
    assert (table.selected.sum(), table.entry_order.tolist()) == (0, [1, 2, 3, 4, 5])
    assert table.index[0] == f"x{np.abs(np.corrcoef(y, X.T)[0, 1:]).argmax()}"


def test_stand_ins_may_be_selected_variables():
    X, y, _ = corrsel.datasets.make_block(100, 300, 2, correlation=0.6, signal=2)
    assert corrsel.PenalizedRegression().fit(X, y).summary().stand_ins[["x0", "x1"]].tolist() == [
        "x1",
        "x0",
    ]


def test_summary_needs_a_fit():
    with pytest.raises(NotFittedError):
        corrsel.GCSRegression().summary()


def test_compare_counts_votes(frame):
    models = [corrsel.SureScreening(5), corrsel.SureScreening(1), corrsel.GCSRegression()]
    table = corrsel.compare([model.fit(*frame) for model in models])
    assert list(table) == ["SureScreening 1", "SureScreening 2", "GCSRegression", "votes"]
    assert table.votes.tolist() == [3, 2, 2, 1, 1]
    assert set(table.index[table.GCSRegression]) == set(NAMES)
    reordered = corrsel.PCSimple().fit(frame[0].iloc[:, ::-1], frame[1])
    with pytest.raises(ValueError, match="Misplaced"):
        corrsel.compare({"one": models[0], "other": reordered})


def test_compare_takes_names_from_any_estimator_that_has_them():
    X, y = easy_problem(30, 8)
    frame = pd.DataFrame(X).add_prefix("g")
    plain, named, turned = (corrsel.PCSimple().fit(x, y) for x in (X, frame, frame.iloc[:, ::-1]))
    assert corrsel.compare([plain, named]).index.equals(corrsel.compare(named).index)
    with pytest.raises(ValueError, match="Misplaced"):
        corrsel.compare([plain, named, turned])

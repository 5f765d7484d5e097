"""Awkward inputs, with class labels and survival times."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline

import corrsel
from corrsel import PenalizedClassifier, PenalizedSurvival, SpikeSlabClassifier, fit_many
from corrsel.datasets import draw_labels, draw_survival

RNG, ROWS = np.random.default_rng(0), np.arange(80)
X = RNG.normal(size=(80, 12))
COEF = np.append([2.5, -2], np.zeros(10))
CASES, TIMES = draw_labels(X, COEF), draw_survival(X, COEF / 2)
LABELS = np.where(CASES, "ill", "control")
THREE = np.array(["a", "b", "c"])[(4 * X[:, :3] + RNG.gumbel(size=(80, 3))).argmax(1)]
FRAME = pd.DataFrame(X).add_prefix("x")
SITES = pd.Series(np.array(["u", "v", "w"])[ROWS % 3])

EVERY = pytest.mark.parametrize(
    ("make", "y"),
    [
        pytest.param(getattr(corrsel, name), y, id=f"{name}-{kind}")
        for kind, y in (("Classifier", LABELS), ("Survival", TIMES))
        for name in [method + kind for method in ("SpikeSlab", "Penalized", "GCS", "SPAC")]
        + ["StabilitySelection"]
    ],
)
BOTH = pytest.mark.parametrize(
    ("make", "y"), [(PenalizedClassifier, LABELS), (PenalizedSurvival, TIMES)]
)


def support(model):
    return model.get_support(indices=True).tolist()


@EVERY
def test_one_column_constants_and_a_text_covariate(make, y):
    assert support(make().fit(X[:, :1], y)) == [0]
    assert support(make().fit(np.ones((80, 3)), y)) == []
    assert support(make(covariates=["site"]).fit(FRAME.assign(site=SITES), y)) == [0, 1, 12]


@BOTH
def test_containers(make, y):
    frozen = X.copy()
    frozen.flags.writeable = False
    expected = make().fit(frozen, y).coef_
    for table in X.astype("f4"), X.tolist(), csr_array(X), pl.from_pandas(FRAME), pa.table(FRAME):
        assert_allclose(make().fit(table, y).coef_, expected, atol=1e-5)


def test_a_lasso_without_intercept_or_scaling_is_liblinears():
    options = {"alpha": 0.03, "refit": False, "standardize": False, "fit_intercept": False}
    peer = LogisticRegression(
        l1_ratio=1, C=1 / (80 * 0.03), solver="liblinear", fit_intercept=False, tol=1e-10
    )
    model = PenalizedClassifier(**options).fit(X + 1, LABELS)
    assert_allclose(model.coef_, peer.fit(X + 1, LABELS).coef_, atol=1e-6)


def test_a_covariate_that_separates_the_classes_leaves_nothing_to_select():
    data = np.column_stack([X, CASES])
    model = SpikeSlabClassifier(covariates=[12]).fit(data, LABELS)
    assert support(model) == [12]
    assert_allclose(model.predict_proba(data)[:, 1], CASES, atol=1e-3)


def test_chains_start_within_the_size_limit_when_classes_nearly_separate():
    model = SpikeSlabClassifier().fit(X, THREE == "a", sample_weight=ROWS % 4)
    assert {0, 1, 2} <= set(support(model))


def test_a_pipeline_is_tuned_on_a_survival_frame():
    pipeline = make_pipeline(corrsel.SureScreening(5), PenalizedSurvival())
    search = GridSearchCV(pipeline, {"penalizedsurvival__penalty": ["lasso", "mcp"]}, cv=2)
    assert search.fit(FRAME, TIMES).best_score_ > 0.7


def test_every_class_gets_the_splits_of_a_generator():
    coefs = [
        PenalizedClassifier(criterion="cv", cv=cv).fit(X, THREE).coef_
        for cv in (KFold(3), KFold(3).split(X))
    ]
    assert_array_equal(*coefs)


def test_accuracy_refuses_labels_that_cannot_be_compared():
    model = PenalizedClassifier().fit(FRAME, LABELS)
    with pytest.raises(ValueError, match="none of the classes that were fitted: 'control', 'ill'"):
        model.score(FRAME, CASES)
    with pytest.raises(ValueError, match="y has 40 missing"):
        model.score(FRAME, np.where(ROWS < 40, None, LABELS))
    with pytest.raises(ValueError, match="X and sample_weight have row labels"):
        model.score(FRAME, LABELS, pd.Series(ROWS)[::-1])
    unseen = np.where(ROWS < 20, "other", LABELS)
    assert model.score(FRAME, unseen) == np.mean(model.predict(FRAME) == unseen)


def test_new_strata_are_read_as_in_fit():
    model = PenalizedSurvival().fit(FRAME, TIMES, strata=SITES)
    curves = model.predict_survival(FRAME, strata=SITES)
    assert model.predict_survival(FRAME, strata=SITES.to_frame()).equals(curves)
    with pytest.raises(ValueError, match="X and strata have row labels"):
        model.predict_survival(FRAME, strata=SITES[::-1])


def test_a_stratum_of_no_weight_has_no_baseline():
    kept = SITES != "u"
    model = PenalizedSurvival().fit(FRAME, TIMES, sample_weight=kept, strata=SITES)
    without = PenalizedSurvival().fit(FRAME[kept], TIMES[kept], strata=SITES[kept])
    curves = [each.predict_survival(FRAME[kept], strata=SITES[kept]) for each in (model, without)]
    assert_allclose(*curves)
    with pytest.raises(ValueError, match="not seen in fit"):
        model.predict_survival(FRAME[:1], strata=["u"])


def test_many_signals_of_three_classes():
    table = fit_many(SpikeSlabClassifier(), X, {"two": LABELS, "three": THREE}, signals=True)
    alone = SpikeSlabClassifier().fit(X, THREE).signals()
    assert table.columns[:3].tolist() == ["response", "signal", "class"]
    assert table.loc[table["response"] == "three", "class"].tolist() == alone["class"].tolist()


@pytest.mark.parametrize(
    "y", [pd.Categorical(LABELS, ["ill", "control"]), [np.nan, *LABELS[1:].tolist()]]
)
def test_many_labels_keep_their_order_and_their_gaps(y):
    known = pd.notna(y)
    alone = PenalizedClassifier().fit(X[known], pd.Series(y)[known]).summary(0)
    assert_allclose(fit_many(PenalizedClassifier(), X, {"y": y})["coef"], alone["coef"])


def test_many_names_the_row_of_a_bad_time():
    y = TIMES.assign(time=TIMES["time"].mask(ROWS == 50, -1)).set_axis(ROWS + 100)
    with pytest.raises(ValueError, match=r"negative time.*row 150"):
        fit_many(PenalizedSurvival(), X, {"y": y})

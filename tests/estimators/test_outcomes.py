"""The classifiers and the survival estimators."""

import pickle
from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score

import corrsel
from corrsel import fit_many, fit_path, metrics, plot
from corrsel._input.data import read_data
from corrsel._input.outcomes import Classes
from corrsel._prepare.prepared import prepare
from corrsel._prepare.rows import half_samples, make_folds
from corrsel._support.runtime import Runtime
from corrsel.datasets import draw_labels, draw_survival
from helpers.estimators import each, fit, selected


def methods(kind):
    penalized = getattr(corrsel, f"Penalized{kind}")
    return {
        "lasso": penalized(),
        "mcp": penalized("mcp"),
        "adaptive-ebic": penalized("adaptive", criterion="ebic"),
        "cv": penalized(criterion="cv", cv=3, one_standard_error=True),
        "gcs": getattr(corrsel, f"GCS{kind}")(),
        "spac": getattr(corrsel, f"SPAC{kind}")(),
        "spike-slab": getattr(corrsel, f"SpikeSlab{kind}")(),
    }


CLASSIFIERS, COX_MODELS = methods("Classifier"), methods("Survival")
STABILITY = {"stability": corrsel.StabilitySelection(q=4, cutoff=0.8)}
X = np.random.default_rng(2).normal(size=(200, 60))
COEF = np.append([2, -1.8, 1.6], np.zeros(57))
LABELS, TIMES = draw_labels(X, COEF), draw_survival(X, COEF / 2)
THREE = np.array(["a", "b", "c"])[
    (3 * X[:, :3] + np.random.default_rng(1).gumbel(size=(200, 3))).argmax(1)
]
BOTH = pytest.mark.parametrize(
    ("estimator", "y"),
    [
        pytest.param(estimator, y, id=f"{name}-{kind}")
        for kind, y, estimators in (("labels", LABELS, CLASSIFIERS), ("times", TIMES, COX_MODELS))
        for name, estimator in (estimators | STABILITY).items()
    ],
)


@BOTH
def test_finds_the_signals_however_the_columns_are_held(estimator, y):
    model = fit(estimator, X, y)
    assert model.get_support(indices=True).tolist() == [0, 1, 2]
    assert_array_equal(np.sign(model.summary(0)["coef"].sort_index()), [1, -1, 1])
    assert pickle.loads(pickle.dumps(model)).summary().equals(model.summary())
    awkward = np.column_stack([X[:, 0] * 1e-12, X[:, 1] + 1e9, X[:, 2:], -X[:, 2], np.full(200, 7)])
    assert selected(estimator, awkward, y) == [0, 1, 2]


@BOTH
def test_rows_of_no_weight_are_removed(estimator, y):
    kept = np.arange(200) % 10 > 0
    tables = (
        fit(estimator, X, y, kept * 3.0).summary(0),
        fit(estimator, X[kept], y[kept]).summary(0),
    )
    assert_allclose(*(table["coef"].sort_index() for table in tables), rtol=1e-6)


@BOTH
def test_a_text_covariate_takes_its_stand_ins_effect(estimator, y):
    frame = (
        pd.DataFrame(X)
        .add_prefix("g")
        .assign(site=np.digitize(X[:, 2], np.arange(-3, 4) / 3).astype(str))
    )
    model = fit(
        estimator, frame.assign(g2=frame["site"].astype(int) + X[:, 9] / 10), y, covariates="site"
    )
    assert model.get_feature_names_out().tolist() == ["g0", "g1", "site"]


@BOTH
@pytest.mark.filterwarnings("ignore:The chains disagree")
def test_threads_do_not_change_the_result(estimator, y):
    assert fit(estimator, X, y, n_jobs=2).summary().equals(fit(estimator, X, y).summary())


@pytest.mark.parametrize("y", [LABELS, TIMES], ids=["labels", "times"])
def test_screening_and_every_figure(y):
    assert selected(corrsel.SureScreening(3), X, y) == [0, 1, 2]
    assert {0, 1, 2} <= set(selected(corrsel.SureScreening(6, iterate=True), X, y))
    models = CLASSIFIERS if y is LABELS else COX_MODELS
    slab, gcs = fit(models["spike-slab"], X, y), fit(models["gcs"], X, y, criterion="cv")
    assert ("log odds" if y is LABELS else "log hazard") in plot.effects(slab).get_xlabel()
    assert "deviance" in plot.tuning(gcs).get_ylabel()
    for axes in plot.signals(slab), plot.evidence(slab), plot.noise(slab), plot.path(gcs):
        assert axes.lines
    pytest.importorskip("matplotlib.pyplot").close("all")


@pytest.mark.parametrize(
    "labels",
    [
        np.where(LABELS, "tumour", "normal").tolist(),
        LABELS == 1,
        pd.Categorical.from_codes(LABELS, ["control", "patient"]),
        pl.Series(np.where(LABELS, "y", "n")),
        0.5 + 7 * LABELS,
    ],
)
def test_labels_of_any_type(labels):
    model, plain = (
        corrsel.PenalizedClassifier().fit(X, labels),
        fit(CLASSIFIERS["lasso"], X, LABELS),
    )
    assert_array_equal(model.coef_, plain.coef_)
    assert model.classes_[1] == np.asarray(labels)[LABELS.argmax()]
    assert model.score(X, labels) == np.mean(plain.predict(X) == LABELS)


def test_a_refit_is_all_but_that_of_maximum_likelihood():
    weights = np.linspace(1, 3, 200)
    model = corrsel.PenalizedClassifier(covariates=[5]).fit(X + 3, LABELS, weights)
    columns = X[:, [0, 1, 2, 5]] + 3
    expected = LogisticRegression(C=1e9, tol=1e-10).fit(columns, LABELS, weights)
    assert_allclose(model.coef_[0, [0, 1, 2, 5]], expected.coef_[0], rtol=0.05, atol=0.01)
    assert_allclose(model.predict_proba(X + 3), expected.predict_proba(columns), atol=0.02)


@pytest.mark.parametrize(("family", "y"), [("binomial", LABELS), ("cox", TIMES)])
def test_a_given_alpha_with_covariates_is_that_of_the_path(family, y):
    estimator = (CLASSIFIERS if y is LABELS else COX_MODELS)["lasso"]
    model = fit(estimator, X + 1, y, alpha=0.04, refit=False, covariates=[1, 5])
    path = fit_path(X + 1, y, family=family, alphas=[0.04], penalty_factor={1: 0, 5: 0})
    assert_allclose(model.coef_.ravel(), path.coef.toarray()[:, 0], atol=1e-5)
    assert_allclose(model.path_.intercept[-1], path.intercept[0], atol=1e-5)


@each(CLASSIFIERS)
def test_separation_gives_finite_coefficients_and_room_for_doubt(estimator):
    model = fit(estimator, X[:60], X[:60, 0] > 0)
    assert model.get_support(indices=True).tolist() == [0]
    assert 2 < model.coef_[0, 0] < 15
    assert 0.5 < model.predict_proba(np.eye(60)[:1] / 5)[0, 1] < 0.99


@each({name: CLASSIFIERS[name] for name in ("lasso", "mcp", "gcs", "spike-slab")})
def test_mislabelled_cases_recruit_no_variable(estimator):
    """Among these rare variants, some mark just those rows."""
    slips, labels = np.argsort(X[:, 0])[:2], X[:, 0] > 0
    labels[slips] = True
    rare = np.random.default_rng(0).binomial(2, 0.008, (200, 1000))
    data = np.column_stack([X, rare, np.isin(np.arange(200), slips)])
    model = fit(estimator, data, labels)
    assert model.get_support(indices=True).tolist() == [0]
    assert sorted(model.noise_.outliers) == sorted(slips)


@pytest.mark.parametrize("draw", [draw_labels, draw_survival])
@pytest.mark.parametrize("name", ["lasso", "spike-slab"])
def test_repeated_samples_usually_give_nothing(name, draw):
    estimator, found = (CLASSIFIERS if draw is draw_labels else COX_MODELS)[name], 0
    for seed in range(5):
        rng = np.random.default_rng(seed)
        data = rng.normal(size=(30, 301)).repeat(3, axis=0) + rng.normal(0, 0.3, (90, 301))
        y = draw(rng.normal(size=(30, 1)).repeat(3, axis=0), [6], random_state=rng)
        found += bool(selected(estimator, data, y))
    assert found <= 1


def test_matched_pairs_as_a_covariate_do_not_inflate_the_evidence():
    frame = pd.DataFrame(X[:, 3:]).add_prefix("g").assign(pair=(np.arange(200) // 2).astype(str))
    model = corrsel.PenalizedClassifier(covariates="pair")
    labels = (
        np.random.default_rng(s).permuted(np.tile([0, 1], (100, 1)), axis=1) for s in range(8)
    )
    assert sum(model.fit(frame, each.ravel()).get_support().sum() > 1 for each in labels) <= 1


@each({name: CLASSIFIERS[name] for name in ("lasso", "spike-slab")})
def test_each_of_three_classes_has_its_signature(estimator):
    model = fit(estimator, X, THREE)
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert model.score(X, THREE) > 0.75
    assert_array_equal(model.coef_[1], fit(estimator, X, THREE == "b").coef_[0])
    table = model.summary(0)
    assert table.groupby("class")["coef"].idxmax().to_dict() == {"a": "x0", "b": "x1", "c": "x2"}
    assert set(corrsel.compare([model]).index) == set(table.index)
    with pytest.raises(ValueError, match="estimators_"):
        plot.evidence(model)
    assert not hasattr(model.fit(X, LABELS), "estimators_")


def test_roc_auc_as_a_score():
    labels = pd.Series(pd.Categorical.from_codes(LABELS, ["well", "ill"]))  # not in sorted order
    assert cross_val_score(CLASSIFIERS["lasso"], X, labels, scoring="roc_auc", cv=2).min() > 0.85


@pytest.mark.parametrize("name", ["PenalizedRegression", "GCSRegression", "SpikeSlabRegression"])
def test_a_regression_selects_for_two_values_by_their_odds(name):
    y = 10 + 4.0 * LABELS
    model, line = getattr(corrsel, name)().fit(X, y), LinearRegression().fit(X[:, :3], y)
    assert model.noise_.family == "binomial"
    assert model.get_support(indices=True).tolist() == [0, 1, 2]
    assert_allclose(model.coef_[:3], line.coef_, rtol=0.15 if "Slab" in name else 1e-9)
    assert model.predict(X).mean() == pytest.approx(y.mean())


@pytest.mark.parametrize(
    ("estimator", "y", "message"),
    [
        (corrsel.GCSRegression(), THREE, "GCSClassifier"),
        (corrsel.SpikeSlabRegression(), TIMES, "SpikeSlabSurvival"),
        (corrsel.SPACClassifier(), TIMES, "SPACSurvival"),
        (corrsel.PenalizedSurvival(), THREE, "PenalizedClassifier"),
        (corrsel.PenalizedSurvival(), X[:, 0], "'time' and 'event'"),
        (corrsel.PenalizedClassifier(), X[:, 0], "Regression"),
        (corrsel.PenalizedClassifier(), np.ones(200), "only one class"),
        (corrsel.GCSSurvival(), TIMES.assign(event=False), "no events"),
        (corrsel.GCSSurvival(), TIMES.assign(start=0), "late entry"),
        (corrsel.GCSSurvival(), TIMES.assign(time=-1), "negative time"),
        (corrsel.StabilitySelection(), TIMES.assign(event=1 + TIMES["event"]), "which code"),
    ],
)
def test_the_wrong_outcome_is_named(estimator, y, message):
    with pytest.raises(ValueError, match=message):
        clone(estimator).fit(X, y)


@BOTH
@pytest.mark.filterwarnings("ignore:The chains disagree", "ignore:Models were limited")
def test_a_single_case_or_event(estimator, y):
    is_first = np.arange(200) == 0
    y = is_first if y is LABELS else y.assign(event=is_first)
    assert np.isfinite(fit(estimator, X, y).summary(0)["coef"]).all()


def test_survival_curves_are_those_that_the_times_came_from():
    rng, strata = np.random.default_rng(0), np.repeat(["slow", "fast"], 2000)
    data = rng.normal(2, size=(4000, 3))
    rates = np.exp(data[:, 0] - 2) * np.where(strata == "fast", 3, 1)
    model = corrsel.PenalizedSurvival().fit(
        data, draw_survival(np.log(rates)[:, None], [1]), strata=strata
    )
    curves = model.predict_survival(data[::500], [0, 0.2, 1], strata[::500])
    assert_allclose(curves, np.exp(-np.outer(rates[::500], [0, 0.2, 1])), atol=0.03)
    assert_allclose(model.predict(data), data @ model.coef_)
    with pytest.raises(ValueError, match="not seen in fit"):
        model.predict_survival(data[:1], strata=["new"])


def test_concordance_counts_every_pair():
    y, risks = TIMES.round(1)[:70], X[:70, 0].round()
    rows = zip(y["time"], y["event"], risks, strict=True)
    pairs = [
        (np.sign(a[2] - b[2]) + 1) / 2
        for a, b in permutations(rows, 2)
        if a[1] and (a[0] < b[0] or (a[0] == b[0] and not b[1]))
    ]
    assert metrics.concordance(y, risks) == pytest.approx(np.mean(pairs))
    structured = TIMES[["event", "time"]].to_records(index=False)
    model = fit(COX_MODELS["lasso"], X, structured)
    assert model.score(X, TIMES) == metrics.concordance(structured, X @ model.coef_) > 0.75


def test_folds_and_halves_share_out_the_cases():
    prepared, y = prepare(read_data(X)), Classes(np.arange(2), (np.arange(200) < 10).astype(int))
    assert {y.codes[test].sum() for _, test in make_folds(5, prepared, y, Runtime())} == {2}
    assert {y.codes[half].sum() for half in half_samples(prepared, y, 20, Runtime())} == {5}


def test_many_outcomes_each_on_its_own_rows():
    known = np.arange(200) >= 20
    Y = pd.DataFrame({"ill": np.where(known, np.where(LABELS, "y", "n"), None), "type": THREE})
    table = fit_many(CLASSIFIERS["lasso"], X, Y).set_index("response")
    alone = fit(CLASSIFIERS["lasso"], X[known], LABELS[known]).summary(0)
    assert_allclose(table.loc["ill", "coef"], alone["coef"])
    assert set(table.loc["type", "class"]) == {"a", "b", "c"}
    Y = {"death": TIMES, "relapse": TIMES.assign(time=TIMES["time"].where(known))}
    table = fit_many(COX_MODELS["spike-slab"], X, Y, signals=True)
    assert table.groupby("response", observed=True)["n"].agg(list).tolist() == [
        [200] * 3,
        [180] * 3,
    ]


def test_probabilities_follow_from_the_coefficients():
    model = fit(CLASSIFIERS["spike-slab"], X, LABELS)
    assert_allclose(model.predict_proba(X)[:, 1], expit(X @ model.coef_[0] + model.intercept_))


def test_a_marker_that_all_but_is_a_two_valued_y_has_an_effect_near_its_contrast():
    marker = (X[:80, 0] > 0) * 1.0
    y = np.where(np.arange(80) < 3, 1 - marker, marker)
    signal = corrsel.SpikeSlabRegression().fit(np.column_stack([marker, X[:80, 1:]]), y).groups_[0]
    contrast = y[marker == 1].mean() - y[marker == 0].mean()
    assert signal.effect == pytest.approx(contrast, rel=0.15)
    assert signal.lower < contrast < signal.upper


@pytest.mark.parametrize("criterion", ["evidence", "cv"])
def test_few_columns_are_not_all_selected(criterion):
    sizes = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        data = rng.normal(size=(60, 12))
        y = draw_survival(data[:, :3], [1, -1, 1], random_state=rng)
        sizes.append(len(selected(COX_MODELS["lasso"], data, y, criterion=criterion)))
    assert 3 <= np.mean(sizes) < 5
    assert max(sizes) < 10

"""Text and categorical covariates, against indicators made by hand."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import corrsel
from helpers.estimators import ALL, each, easy_problem, fit

GENES, Y = easy_problem(90, 20)
RNG = np.random.default_rng(0)
X = pd.DataFrame(GENES).add_prefix("g")
X.insert(5, "sex", RNG.choice(["m", "f"], 90))
X.insert(9, "cage", pd.Categorical(RNG.choice(list("ABCD"), 90), list("ZDCBA")))
Y = Y + 2 * (X.sex == "m").to_numpy() + 3 * (X.cage == "B").to_numpy()
NAMED = ["sex", "cage"]
DUMMIES = pd.get_dummies(X).drop(columns=["sex_f", "cage_Z", "cage_D"])
GENE_NAMES = DUMMIES.columns[:20]


@each(ALL)
def test_equals_indicators_made_by_hand(estimator):
    before = X.copy()
    model = fit(estimator, X, Y, covariates=NAMED)
    expected = fit(estimator, DUMMIES, Y, covariates=DUMMIES.columns[20:])
    assert X.equals(before)
    genes = [name for name in expected.get_feature_names_out() if name in GENE_NAMES]
    assert sorted(model.summary(0).index) == sorted(genes + NAMED)
    assert_array_equal(model.transform(X), X.loc[:, model.get_support()])
    assert model.n_features_in_ == len(model.feature_names_in_) == 22
    # The fit had 27 columns.
    for name, value in vars(model).items():
        assert 27 not in getattr(getattr(value, "coef", value), "shape", ()), name
    if hasattr(model, "predict"):
        assert_allclose(model.predict(X[:3]), expected.predict(DUMMIES[:3]), atol=0.02)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_effects_are_those_of_least_squares(fit_intercept):
    model = corrsel.PenalizedRegression(covariates=NAMED, fit_intercept=fit_intercept).fit(X, Y)
    design = DUMMIES[["g0", "g1", "g2", "sex_m", "cage_C", "cage_B", "cage_A"]].assign(one=1)
    truth = np.linalg.lstsq(design.to_numpy(float), Y, rcond=None)[0]
    assert_allclose(model.predict(X), design.to_numpy(float) @ truth)
    if fit_intercept:
        assert model.level_effects_["cage"].index.tolist() == list("DCBA")
        assert_allclose(model.level_effects_["cage"], [0, *truth[4:7]])
        assert_allclose(model.level_effects_["sex"][["f", "m"]], [0, truth[3]])
        assert_allclose(model.coef_[[5, 9]], [truth[3], 0])
        assert_allclose(model.summary().coef[NAMED], [truth[3], np.nan])


TEXT = X.astype({"cage": object, "sex": object})
CONTAINERS = {
    "objects": TEXT,
    "numbered": X.assign(cage=X.cage.cat.rename_categories(range(5))),
    "array": TEXT.to_numpy(),
    "list": TEXT.to_numpy().tolist(),
    "polars": pl.from_pandas(X),
    "enum": pl.from_pandas(TEXT).cast({"cage": pl.Enum(list("ZDCBA"))}),
    "Arrow": pa.table(X),
    "pandas on Arrow": pa.table(X).to_pandas(types_mapper=pd.ArrowDtype),
}


@pytest.mark.parametrize("table", CONTAINERS.values(), ids=CONTAINERS)
def test_any_container(table):
    model = corrsel.PenalizedRegression(covariates=[5, 9])
    expected = model.fit(X, Y).predict(X)
    assert_allclose(model.fit(table, Y).predict(table[:2]), expected[:2])
    assert_array_equal(model.transform(table)[:, :4], X[["g0", "g1", "g2", "sex"]])


@pytest.mark.parametrize("make", [pd.DataFrame, pl.from_pandas, pa.table])
def test_unseen_and_missing_levels(make):
    model = corrsel.PenalizedRegression(covariates=NAMED).fit(make(X), Y)
    with pytest.raises(ValueError, match=r"'cage' has the level.* 'Z', not seen in fit"):
        model.predict(make(X.assign(cage="Z")))
    gaps = make(X.assign(sex=X.sex.mask(X.index == 7)))
    for run in model.predict, lambda table: model.fit(table, Y):
        with pytest.raises(ValueError, match=r"1 missing level.* row 7, column 'sex'"):
            run(gaps)
    with pytest.raises(ValueError, match=r"Column 'cage' .* Encode it.* covariates"):
        model.set_params(covariates="sex").fit(make(X), Y)


def test_a_level_without_weight_is_unseen():
    kept = (X.cage != "D").to_numpy()
    model = corrsel.PenalizedRegression(covariates=NAMED)
    expected = model.fit(X[kept], Y[kept]).level_effects_["cage"]
    assert_allclose(model.fit(X, Y, sample_weight=kept).level_effects_["cage"], expected)
    with pytest.raises(ValueError, match="'D', not seen"):
        model.predict(X)


def test_intervals_comparisons_and_figures():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    bayes = corrsel.SpikeSlabRegression(covariates=NAMED).fit(X, Y)
    by_hand = corrsel.SpikeSlabRegression(covariates=DUMMIES.columns[20:]).fit(DUMMIES, Y)
    assert_allclose(bayes.predict_interval(X), by_hand.predict_interval(DUMMIES), atol=0.1)
    gcs = corrsel.GCSRegression(covariates=NAMED, penalty_factor=np.ones(22)).fit(X, Y)
    inner = corrsel.PenalizedRegression(covariates="cage")
    stable = corrsel.StabilitySelection(inner, covariates="sex", n_pairs=5).fit(X, Y)
    votes = corrsel.compare([bayes, gcs, stable]).votes
    assert votes.to_dict() == dict.fromkeys(["g0", "g1", "g2", *NAMED], 3)
    for positions in None, np.arange(20), np.arange(22), pd.Series(range(20), GENE_NAMES):
        corrsel.plot.signals(bayes, positions)
    for draw in "path", "tuning", "evidence", "noise", "spectrum":
        getattr(corrsel.plot, draw)(gcs)
    corrsel.plot.effects(bayes, standardize=True)
    drawn = corrsel.plot.correlations(bayes, X, stand_ins=0).images[0].get_array()
    fixed = DUMMIES.iloc[:, 20:].assign(one=1).to_numpy(float)
    left = GENES[:, :3] - fixed @ np.linalg.lstsq(fixed, GENES[:, :3], rcond=None)[0]
    assert_allclose(np.sort(drawn.data, axis=None), np.sort(np.corrcoef(left.T), axis=None))
    pyplot.close("all")

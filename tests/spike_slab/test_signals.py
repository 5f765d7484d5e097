import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from bench.signals.designs import tight_block
from corrsel import PenalizedRegression, SpikeSlabRegression, fit_many
from corrsel.datasets import make_autoregressive, make_independent

COLUMNS = ["lead", "variables", "size", "probability", "purity", "effect", "lower", "upper"]


@pytest.fixture(scope="module")
def study():
    """Three near-copies of one cause, and two correlated causes."""
    X = make_independent(80, 100)[0]
    X[:, 1:3] = X[:, :1] * [1, -1] + 0.01 * X[:, 1:3]
    X[:, 11] += X[:, 10]
    y = X[:, 0] + 2 * X[:, 10] + X[:, 11] + 0.5 * np.random.default_rng(1).standard_normal(80)
    X = pd.DataFrame(X).add_prefix("gene")
    return X, y, SpikeSlabRegression().fit(X, y)


def test_stand_ins_are_one_signal_and_partners_are_two(study):
    X, _, model = study
    table = model.signals()
    assert list(table) == COLUMNS
    assert sorted(map(sorted, table.variables)) == [
        ["gene0", "gene1", "gene2"],
        ["gene10"],
        ["gene11"],
    ]
    row = table.iloc[2]
    assert (row["size"], row.lead) == (3, row.variables[0])
    assert row.purity == pytest.approx(X[row.variables].corr().abs().min(axis=None), abs=1e-5)
    assert [group.variables for group in model.groups_] == table.variables.tolist()
    assert set(model.summary().query("group == 2").index) == set(row.variables)


def test_an_effect_is_that_of_least_squares_given_the_signal(study):
    X, y, model = study
    table, summary = model.signals(), model.summary()
    design = np.column_stack([X[table.lead], np.ones(80)])
    coef, (rss,), *_ = np.linalg.lstsq(design, y, rcond=None)
    errors = np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * rss / 76)[:3]
    assert_allclose(table.effect, coef[:3], atol=0.03)
    assert_allclose(table.upper - table.lower, 2 * 1.99 * errors, rtol=0.15)
    lead = summary.loc[table.lead[2]]
    assert lead.lower < coef[2] < lead.upper
    assert abs(lead.averaged_coef) < 0.6 * abs(lead.coef)


def test_effects_are_in_the_units_of_x_and_y(study):
    X, y, model = study
    changed = SpikeSlabRegression().fit(X / 10, 7 + 100 * y).signals()
    bounds = ["effect", "lower", "upper"]
    assert_allclose(changed[bounds], 1000 * model.signals()[bounds], rtol=1e-3)


def test_on_a_log_scale_an_effect_is_the_average_change_in_y():
    X, log_y, _ = make_independent(300, 50, 1, signal=0.5, noise=0.5)
    (signal,) = SpikeSlabRegression().fit(X, np.exp(log_y)).groups_
    assert signal.lower < 0.5 * np.exp(log_y).mean() < signal.upper < 1.4 * signal.lower


def test_exact_copies_share_equally_and_all_belong():
    X, y, _ = make_independent(60, 40, 1, signal=2)
    model = SpikeSlabRegression().fit(np.column_stack([X, -X[:, 0], 3 * X[:, 0]]), y)
    assert_allclose(model.inclusion_probabilities_[[0, 40, 41]], 1 / 3, atol=1e-3)
    assert model.signals().variables.tolist() == [["x0", "x40", "x41"]]


@pytest.mark.parametrize("size", [15, 200])
def test_one_cause_in_a_tight_block(size):
    sums, covers = [], []
    for seed in range(6):
        X, y, _ = tight_block(size, seed)
        model = SpikeSlabRegression().fit(X, y)
        sums.append(model.inclusion_probabilities_[:size].sum())
        # The likelihood of each column as the one cause.
        chances = (1 - (y @ X / len(y) / y.std()) ** 2) ** (-(len(y) - 1) / 2)
        covers += [chances[group.indices].sum() / chances.sum() for group in model.groups_]
    assert 0.95 < np.mean(sums) < 1.2
    assert len(covers) == 6
    assert 0.94 < np.mean(covers) < 0.99


@pytest.mark.parametrize("fdr", [0.05, 0.2])
def test_sets_at_a_rate_are_disjoint_sharper_and_within_it(fdr):
    X, y, _ = make_autoregressive(
        100, 200, 6, correlation=0.95, signal=[1, -1, 0.8, -0.8, 0.6, -0.6]
    )
    model = SpikeSlabRegression(fdr=fdr).fit(X, y)
    table, usual = model.signals(fdr=fdr), model.signals()
    assert table.variables.explode().is_unique
    assert 1 - table.probability.mean() <= fdr
    assert (
        (table.probability / table["size"]).sum() >= (usual.probability / usual["size"]).sum() > 0
    )
    assert [group.variables for group in model.groups_] == table.variables.tolist()
    for group in model.groups_:
        held = (model.coef_draws_[:, group.indices] != 0).sum(axis=1) > 0
        assert held.mean() == pytest.approx(group.probability, abs=0.05)


def test_no_signal_gives_an_empty_table():
    X = make_independent(50, 100)[0]
    for y in np.ones(50), np.random.default_rng(1).normal(size=50):
        model = SpikeSlabRegression().fit(X, y)
        assert (list(model.signals()), len(model.signals(fdr=0.1))) == (COLUMNS, 0)
        assert np.isfinite(model.predict_interval(X)).all()


@pytest.mark.parametrize("kind", ["gaussian", "heavy tails", "multiplicative", "dense"])
def test_prediction_intervals_cover_new_rows(kind):
    covered = []
    for seed in range(4):
        signals = {"n_signals": 150, "signal": 0.15} if kind == "dense" else {"n_signals": 3}
        X, y, _ = make_independent(700, 150, **signals, random_state=seed)
        y += np.random.default_rng(seed).standard_t(2, 700) * (kind == "heavy tails")
        y = np.exp(y / 2) if kind == "multiplicative" else y
        lower, upper = SpikeSlabRegression().fit(X[:100], y[:100]).predict_interval(X[100:], 0.9).T
        covered.append(np.mean((lower < y[100:]) & (y[100:] < upper)))
    assert 0.86 < np.mean(covered) < 0.96


def test_a_fitted_model_keeps_its_signals_and_not_x():
    X, y, _ = make_independent(3000, 100, 2)
    model = SpikeSlabRegression().fit(X, y)
    stored = pickle.dumps(model)
    assert len(stored) < X.nbytes / 5
    assert_frame_equal(pickle.loads(stored).signals(0.9), model.signals(0.9))


def test_fit_many_gives_the_signals_of_each_response(study):
    X, y, model = study
    table = fit_many(SpikeSlabRegression(), X, pd.DataFrame({"a": y, "b": 1.0}), signals=True)
    assert table.response.value_counts(sort=False).tolist() == [3, 0]
    assert_frame_equal(table.set_index("signal")[COLUMNS], model.signals(), check_index_type=False)
    with pytest.raises(ValueError, match="spike-and-slab estimator, to give signals"):
        fit_many(PenalizedRegression(), X, y[:, None], signals=True)


@pytest.mark.parametrize("options", [{"coverage": 95}, {"fdr": 0}])
def test_refuses_bad_levels(study, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        study[2].signals(**options)

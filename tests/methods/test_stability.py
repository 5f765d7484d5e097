import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Lasso
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from corrsel import PenalizedRegression, StabilitySelection, SureScreening, datasets, fit_path
from corrsel._input.data import read_data
from corrsel._prepare.prepared import prepare
from corrsel._prepare.rows import half_samples
from corrsel._propose.error_bounds import ASSUMPTIONS, votes_needed
from corrsel._support.runtime import Runtime
from helpers.estimators import easy_problem, selected

# From R's stabs, for 50 pairs: no assumption, unimodal, r-concave.
STABS = {
    (100, 5, 0.6): (1.25, 0.6578947, 0.2605329),
    (100, 10, 0.6): (5, 2.631579, 1.141338),
    (1000, 30, 0.8): (1.5, 0.741, 0.150),
}


def fitted(p, n=60, **parameters):
    X, y, _ = datasets.make_independent(n, p, 1)
    return StabilitySelection(**parameters).fit(X, y)


@pytest.mark.parametrize(("p", "q", "cutoff"), STABS)
def test_bounds_match_stabs(p, q, cutoff):
    ours = [fitted(p, q=q, cutoff=cutoff, assumption=name).pfer_ for name in ASSUMPTIONS]
    assert_allclose(ours, STABS[p, q, cutoff], atol=5e-4 if p == 1000 else 1e-5)


@pytest.mark.parametrize("assumption", ASSUMPTIONS)
def test_any_two_give_the_third(assumption):
    pfer = fitted(200, q=9, cutoff=0.7, assumption=assumption).pfer_
    assert fitted(200, cutoff=0.7, pfer=pfer, assumption=assumption).q_ == 9
    assert fitted(200, q=9, pfer=pfer, assumption=assumption).cutoff_ == 0.7


@pytest.mark.parametrize(
    ("n", "p", "q"), [(100, 1000, 19), (100, 50, 10), (24, 900, 6), (60, 9, 4)]
)
def test_default_q(n, p, q):
    assert fitted(p, n).q_ == q


def test_no_assumption_where_the_unimodal_condition_fails():
    model = fitted(20, q=10)
    assert (model.assumption_, model.pfer_) == ("none", pytest.approx(25))


def test_cutoff_is_not_lost_to_rounding():
    assert votes_needed(0.55, 100) == 55


def test_false_selections_stay_within_the_tightest_bound():
    model, false = StabilitySelection(q=10, assumption="r-concave"), []
    for seed in range(60):
        X, y, _ = datasets.make_independent(60, 100, 2, random_state=seed)
        false.append(model.fit(X, y).get_support()[2:].sum())
    assert 0 < np.mean(false) <= model.pfer_


def test_each_half_is_prepared_afresh_and_stops_before_q():
    X, y, _ = datasets.make_autoregressive(41, 90)
    weights = np.random.default_rng(0).uniform(0.5, 2, 41)
    halves = np.array(list(half_samples(prepare(read_data(X)), X[:, 0], 10, Runtime())))
    assert all(len(np.union1d(a, b)) == 40 for a, b in halves.reshape(10, 2, 20))
    options = {"alphas": 199, "alpha_min_ratio": 1e-4, "max_features": 5, "penalty_factor": {3: 0}}
    paths = [fit_path(X[h], y[h], sample_weight=weights[h], **options) for h in halves]
    expected = np.mean([path.coef.toarray()[:, -1] != 0 for path in paths], axis=0)
    model = StabilitySelection(q=5, n_pairs=10, covariates=3).fit(X, y, weights)
    assert_array_equal(model.frequencies_, expected)


WRAPPED = {
    "corrsel": PenalizedRegression("mcp"),
    "selector": SelectKBest(f_regression, k=6),
    "linear model": Lasso(0.4),
    "pipeline": make_pipeline(StandardScaler(), Lasso(0.4)),
    "screened": make_pipeline(SureScreening(), PenalizedRegression()),
}


@pytest.mark.parametrize("estimator", WRAPPED.values(), ids=WRAPPED)
def test_around_another_selector_a_bound_needs_a_limit(estimator):
    X, y = easy_problem()
    model = StabilitySelection(estimator, n_pairs=10, cutoff=0.8, covariates=9).fit(X, y)
    assert model.get_support(True).tolist() == [0, 1, 2, 9]
    assert model.pfer_ is None
    limited = model.set_params(q=2).fit(X, y)
    assert limited.frequencies_.sum() == pytest.approx(3)
    assert limited.pfer_ < 0.1


def test_the_wrapped_estimators_covariates_hold():
    model = StabilitySelection(SureScreening(3, covariates=5), n_pairs=5, covariates=9)
    assert selected(model, *easy_problem()) == [0, 1, 2, 5, 9]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"q": 5, "cutoff": 0.7, "pfer": 1}, "at most two"),
        ({"pfer": 1e-9}, "pfer must be at least 0.0"),
        ({"q": 60, "pfer": 0.01}, "pfer must be at least"),
        ({"q": 500}, "q must be an integer from 1 to 100"),
        ({"estimator": KNeighborsRegressor()}, "SelectFromModel"),
    ],
)
def test_impossible_settings(parameters, message):
    with pytest.raises(ValueError, match=message):
        fitted(100, **parameters)


@pytest.mark.parametrize("shape", [(200, 1000, 25), (4000, 10, 7)])
def test_a_default_q_below_the_number_of_signals_is_reported(shape):
    with pytest.warns(UserWarning, match="Give a larger q"):
        StabilitySelection(n_pairs=2).fit(*datasets.make_independent(*shape)[:2])


def test_covariates_that_use_up_a_half_are_reported():
    X, y, _ = datasets.make_independent(60, 100, 1)
    with pytest.warns(UserWarning, match="leave a half only 1 degrees"):
        StabilitySelection(covariates=range(50, 78), n_pairs=2).fit(X, y)


@pytest.mark.parametrize("p", [1, 2, 3, 5, 10, 20, 50, 200, 3000])
@pytest.mark.filterwarnings("ignore:.*Give a larger q")
def test_the_default_bound_is_at_most_one(p):
    assert fitted(p).pfer_ <= 1
    assert fitted(p + 1, cutoff=0.9).pfer_ <= 1


def test_five_strong_signals_among_20_columns():
    for seed in range(5):
        X, y, _ = datasets.make_independent(100, 20, 5, random_state=seed)
        assert selected(StabilitySelection(), X, y)[:5] == [0, 1, 2, 3, 4]


def test_the_summary_shows_a_split_vote():
    X, y = easy_problem(p=300)
    X[:, 10:18] = X[:, [0]] + 0.25 * X[:, 10:18]
    model = StabilitySelection(q=4).fit(X[:, 1:], y + np.random.default_rng(1).normal(size=80))
    split = model.summary().query("split_with != ''")
    assert len(split) > 1
    assert set(split.index) <= {f"x{j}" for j in range(9, 17)}
    assert split.frequency.max() < model.cutoff_ <= split.with_stand_ins.min()


@pytest.mark.parametrize("given", [True, False])
def test_halves_keep_groups_and_repeats_together(given):
    X, groups = datasets.make_independent(63, 30)[0], np.arange(63) // 3
    data = read_data(X, groups=groups) if given else read_data(X[groups])
    for half in half_samples(prepare(data), data.weights, 5, Runtime()):
        assert np.bincount(groups[half])[groups[half]].tolist() == [3] * 30

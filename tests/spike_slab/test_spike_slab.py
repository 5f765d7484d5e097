import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning

from bench.signals.measure import beside_a_giant
from corrsel import SpikeSlabRegression, SureScreening
from corrsel._model import priors
from corrsel._propose import sampler as posterior
from corrsel._propose import starts as search
from corrsel._propose.view import View
from corrsel.datasets import (
    make_autoregressive,
    make_exchangeable,
    make_factor,
    make_independent,
)
from corrsel.metrics import f1


def mean_f1(problems):
    return np.mean([f1(b, SpikeSlabRegression().fit(X, y).get_support()) for X, y, b in problems])


@pytest.fixture(scope="module")
def uncertain():
    return make_autoregressive(60, 300, 5, signal=[2, -1.5, 1, -0.7, 0.5])[:2]


def test_finds_25_strong_signals():
    X, y, coef = make_independent(200, 1000, 25)
    model = SpikeSlabRegression().fit(X, y)
    assert_array_equal(model.get_support(), coef != 0)
    assert np.abs(model.coef_ - coef).max() < 0.3


def test_noise_usually_gives_an_empty_selection():
    assert mean_f1(make_independent(50, 300, 0, random_state=seed) for seed in range(20)) >= 0.85


def test_a_giant_does_not_hide_small_effects():
    assert np.ptp(np.sum([beside_a_giant(seed) for seed in range(3)], axis=0)) <= 1


def test_finds_an_opposed_pair():
    X, y, _ = make_independent(150, 4000, 2)
    X[:, 3] = 0.95 * X[:, 2] + np.sqrt(1 - 0.95**2) * X[:, 3]
    model = SpikeSlabRegression().fit(X, y + 3 * X[:, 2] - 3 * X[:, 3])
    assert model.inclusion_probabilities_[:4].min() > 0.99


def test_small_effects_at_large_n():
    X, y, _ = make_independent(20_000, 30, 3, signal=0.05)
    assert sorted(SpikeSlabRegression().fit(X, y).signals().lead) == ["x0", "x1", "x2"]


def test_compressing_tall_data_keeps_the_posterior(monkeypatch):
    X, y, _ = make_independent(1500, 20, 3, signal=0.09)
    y[7], weights = 30, np.random.default_rng(0).lognormal(size=1500)
    compressed = SpikeSlabRegression().fit(X, y, weights)
    monkeypatch.setattr(View, "_compressed", lambda self, variance: self)
    whole = SpikeSlabRegression().fit(X, y, weights)
    assert_allclose(compressed.inclusion_probabilities_, whole.inclusion_probabilities_, atol=0.05)
    assert_allclose(compressed.coef_, whole.coef_, atol=0.01)
    assert str(compressed.noise_) == str(whole.noise_)
    assert whole.noise_.outliers == [7]


def test_the_stated_error_is_the_spread_between_seeds(uncertain):
    models = [
        SpikeSlabRegression(max_sweeps=100, random_state=seed).fit(*uncertain) for seed in range(12)
    ]
    between = np.var([model.inclusion_probabilities_ for model in models], axis=0, ddof=1)
    stated = np.mean([model.standard_errors_**2 for model in models], axis=0)
    assert 0.5 < np.sqrt(between.sum() / stated.sum()) < 1.3


def test_learns_whether_spac_presumes_rightly():
    X, y, coef = make_exchangeable(80, 150, correlations=(0.5, 0.7, 0.9))
    model = SpikeSlabRegression().fit(X, y)
    assert f1(coef, model.get_support()) > 0.9
    assert model.spac_probability_ > 0.95
    model.fit(X, y - X @ coef + 4 * X[:, 50] - 4 * X[:, 60])
    assert model.get_support(indices=True).tolist() == [50, 60]
    assert model.spac_probability_ < 0.05


def test_an_exact_sum_gives_its_terms_and_no_more():
    X = make_autoregressive(40, 500)[0]
    model = SpikeSlabRegression().fit(X, X[:, 7] + 0.01 * X[:, 300])
    assert model.get_support(indices=True).tolist() == [7, 300]


def test_an_exact_fit_is_not_spread_over_the_columns_of_a_low_rank_matrix():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((80, 5)) @ rng.standard_normal((5, 300))
    model = SpikeSlabRegression(tol=0.5).fit(X, X[:, 0] + X[:, 1])
    assert model.inclusion_probabilities_.sum() < 10


def test_threads_do_not_change_the_answer_and_the_seed_does(uncertain):
    one, three, other = (
        SpikeSlabRegression(n_jobs=n_jobs, random_state=seed).fit(*uncertain)
        for n_jobs, seed in [(1, 0), (3, 0), (1, 1)]
    )
    assert_array_equal(one.inclusion_probabilities_, three.inclusion_probabilities_)
    assert_array_equal(one.coef_, three.coef_)
    gap = np.abs(one.inclusion_probabilities_ - other.inclusion_probabilities_).max()
    assert 0 < gap < 0.15


def test_moving_negating_and_rescaling_columns_changes_nothing(uncertain):
    X, y = uncertain
    rng = np.random.default_rng(0)
    order, scales = rng.permutation(300), rng.choice([-1e3, -1, 1e-6, 7], 300)
    plain = SpikeSlabRegression().fit(X, y)
    changed = SpikeSlabRegression().fit(X[:, order] * scales, -5 * y)
    assert_allclose(
        changed.inclusion_probabilities_, plain.inclusion_probabilities_[order], atol=1e-4
    )
    assert_allclose(changed.coef_ * scales / -5, plain.coef_[order], atol=1e-4)


@pytest.mark.parametrize("fdr", [0.05, 0.3])
def test_fdr_selects_as_many_as_its_bound_allows(uncertain, fdr):
    model = SpikeSlabRegression(fdr=fdr).fit(*uncertain)
    chances, selected = 1 - model.inclusion_probabilities_, model.get_support()
    assert model.expected_false_ == pytest.approx(chances[selected].sum())
    assert model.expected_false_ <= fdr * selected.sum()
    assert model.expected_false_ + chances[~selected].min() > fdr * (selected.sum() + 1)


def test_a_covariate_is_certain_and_hides_its_proxy():
    X, y, _ = make_independent(80, 100, 2, signal=[3, 1])
    X[:, 5] = X[:, 0] + 0.3 * X[:, 5]
    model = SpikeSlabRegression(covariates=[0]).fit(X, y)
    assert model.get_support(indices=True).tolist() == [0, 1]
    assert model.inclusion_probabilities_[0] == 1
    assert_allclose(model.coef_[:2], [3, 1], atol=0.4)


def test_tall_data_give_the_least_squares_fit():
    X, y, coef = make_autoregressive(5000, 40, 4, signal=[3, -1, 0.5, -0.3])
    model = SpikeSlabRegression().fit(X, y)
    assert_array_equal(model.get_support(), coef != 0)
    fit = np.linalg.lstsq(X[:, coef != 0], y, rcond=None)[0]
    assert_allclose(model.coef_[coef != 0], fit, atol=0.02)


def test_stops_when_steady_or_at_the_bound(uncertain):
    steady = SpikeSlabRegression(tol=0.03, max_sweeps=10_000).fit(*uncertain)
    assert steady.standard_errors_.max() <= 0.03
    assert steady.n_sweeps_ < 10_000
    assert SpikeSlabRegression(tol=0, max_sweeps=200).fit(*uncertain).n_sweeps_ == 200


def test_warns_when_chains_disagree(uncertain, monkeypatch):
    monkeypatch.setattr(posterior, "DISAGREEMENT", 0.02)
    with pytest.warns(ConvergenceWarning, match="chains disagree after 20 sweeps"):
        SpikeSlabRegression(max_sweeps=20).fit(*uncertain)


def test_warns_when_the_size_limit_binds(monkeypatch):
    monkeypatch.setattr(priors, "MOST_COLUMNS", 3)
    with pytest.warns(ConvergenceWarning, match="limit of 3 variables"):
        SpikeSlabRegression().fit(*make_independent(100, 50)[:2])


@pytest.mark.parametrize("options", [{"fdr": 1}, {"tol": -1}, {"max_sweeps": 0}])
def test_refuses_bad_parameters(uncertain, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        SpikeSlabRegression(**options).fit(*uncertain)


def test_a_pool_of_very_many_columns_holds_signals_that_screening_misses():
    X, y, coef = make_factor(120, search.MOST_COLUMNS + 5000, 4, signal=[2, -2, 1.5, -1.5])
    assert not SureScreening(1000).fit(X, y).get_support()[:4].all()
    assert f1(coef, SpikeSlabRegression().fit(X, y).get_support()) == 1

"""Lemma 1 and Theorem 1 of Miyazaki and Fujisawa (2026), against the solver itself."""

import numpy as np
import pytest
from scipy.linalg import orth

from corrsel import GCSRegression, PenalizedRegression, fit_path
from corrsel.datasets import make_autoregressive
from corrsel.diagnostics import irrepresentable_value, sign_recovery
from corrsel.metrics import sign_correctness


@pytest.mark.parametrize("standardize", [True, False])
def test_lemma_1_predicts_the_solver_at_every_alpha(standardize):
    outcomes = set()
    for seed in range(10):
        X, y, coef = make_autoregressive(
            60, 150, 3, correlation=0.5, signal=[1, -1, 0.6], noise=0.5, random_state=seed
        )
        X = X * np.linspace(0.7, 1.5, 150) + 0.1
        alphas = np.geomspace(1, 0.03, 20)
        path = fit_path(X, y, alphas=alphas, standardize=standardize, fit_intercept=standardize)
        for alpha, solution in zip(alphas, path.coef.toarray().T, strict=True):
            recovery = sign_recovery(X, y, coef, alpha, standardize=standardize)
            assert bool(recovery) == sign_correctness(coef, solution)
            outcomes.add((recovery.largest_outside_gradient < 1, recovery.smallest_signed_coef > 0))
    assert outcomes >= {(True, True), (True, False), (False, True)}


@pytest.mark.parametrize("alpha", [0.2, 0.25])
def test_theorem_1_gcs_recovers_signs_more_often_than_the_lasso(alpha):
    # The signals load on only the last 20 of 60 left singular vectors, so Condition 1 can hold.
    rng = np.random.default_rng(0)
    left, right = orth(rng.standard_normal((60, 60))), rng.standard_normal((120, 60))
    right[:3] *= np.repeat([0, 10], [40, 20])
    singular_values = np.r_[np.linspace(16, 12, 40), np.linspace(8, 6, 20)]
    X = left * singular_values @ np.linalg.qr(right).Q.T
    coef = np.r_[1.0, -1, 1, np.zeros(117)]
    assert irrepresentable_value(coef, X=X, standardize=False) < 1  # Condition 2

    options = {"alpha": alpha, "refit": False, "standardize": False, "fit_intercept": False}
    lasso = PenalizedRegression(**options)
    gcs = GCSRegression(lower_set=range(3), upper_set=range(3), r2_threshold=1 - 1e-9, **options)
    recovered = np.array(
        [
            [sign_correctness(coef, model.fit(X, y).coef_) for model in (lasso, gcs)]
            for y in X @ coef + 0.7 * rng.standard_normal((150, 60))
        ]
    )
    kept = np.linalg.svd(X).U[:, gcs.kept_components_]
    assert np.allclose(kept @ kept.T @ X[:, :3], X[:, :3])  # Condition 1
    gains = np.diff(recovered.astype(float))
    assert gains.mean() > 3 * gains.std() / np.sqrt(len(gains))

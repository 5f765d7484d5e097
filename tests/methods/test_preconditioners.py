import numpy as np
import pytest
from numpy.testing import assert_allclose

from corrsel import PreconditionedRegression, datasets
from helpers import reference

GAINS = {
    ("ocs", 3): lambda values: np.arange(len(values)) >= 3,
    ("puffer", None): lambda values: 1 / values,
    ("generalized_puffer", 20): lambda values: (values**2 + 20) ** -0.5,
}


@pytest.mark.parametrize(("name", "strength"), GAINS)
@pytest.mark.parametrize("shape", [(25, 40), (40, 12)])
def test_solves_the_preconditioned_problem(shape, name, strength):
    X, y, _ = datasets.make_block(*shape, correlation=0.5)
    X, y = reference.standardize(X), y - y.mean()
    U = reference.left_vectors(X)
    F = U * GAINS[name, strength](np.linalg.norm(U.T @ X, axis=1)) @ U.T
    alpha = 0.3 * np.abs(F @ y @ F @ X).max() / len(y)
    options = {"alpha": alpha, "refit": False, "standardize": False}
    model = PreconditionedRegression(preconditioner=name, strength=strength, **options).fit(X, y)
    expected = reference.coordinate_descent(F @ X, F @ y, np.full(shape[1], alpha))
    assert expected.any()
    assert_allclose(model.coef_, expected, atol=1e-8)


def test_the_criterion_drops_the_common_factors():
    X, y, coef = datasets.make_factor(100, 500, n_factors=3, communality=0.9, signal=3)
    model = PreconditionedRegression().fit(X, y)
    assert model.strength_ >= 2
    assert model.get_support(True).tolist() == np.flatnonzero(coef).tolist()

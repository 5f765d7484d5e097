import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning

from corrsel import PCSimple, SureScreening, datasets
from helpers import reference
from helpers.estimators import selected, shuffled


@pytest.mark.parametrize("shape", [(50, 300), (200, 60)])
def test_sis_keeps_the_most_correlated(shape):
    X, y, _ = datasets.make_autoregressive(*shape)
    model = SureScreening(noise="gaussian").fit(X, y)
    scores = np.abs(np.corrcoef(y, X.T)[0, 1:])
    assert_allclose(model.scores_, scores)
    count = int(shape[0] / np.log(shape[0]))
    assert model.get_support(True).tolist() == sorted(np.argsort(-scores)[:count])


def test_iteration_finds_a_variable_that_is_uncorrelated_with_y():
    rng = np.random.default_rng(0)
    factor = rng.standard_normal((100, 1))
    X = np.column_stack([factor, (factor + rng.standard_normal((100, 799))) / np.sqrt(2)])
    y = 5 * X[:, 1:4].sum(axis=1) - 15 / np.sqrt(2) * X[:, 0] + rng.standard_normal(100)
    assert 0 not in selected(SureScreening(), X, y)
    kept = selected(SureScreening(iterate=True), X, y)
    assert (kept[:4], len(kept)) == ([0, 1, 2, 3], 21)


@pytest.mark.parametrize("significance", [0.05, 0.3])
@pytest.mark.parametrize("seed", range(4))
def test_pc_simple_equals_the_naive_version_in_any_column_order(seed, significance):
    X, y, _ = datasets.make_autoregressive(70, 30, correlation=0.6, random_state=seed)
    expected, order = reference.pc_simple(X, y, significance), shuffled(30)
    assert len(expected) > 2
    assert selected(PCSimple(significance), X, y) == expected
    assert sorted(order[selected(PCSimple(significance), X[:, order], y)]) == expected


def test_pc_simple_says_when_the_work_is_too_much():
    X, y, _ = datasets.make_block(400, 60, 40, correlation=0.5, noise=0.1)
    with pytest.warns(ConvergenceWarning, match="used up max_tests at order"):
        assert selected(PCSimple(max_tests=10**5), X, y)[:40] == list(range(40))

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

from corrsel.datasets import draw_labels, draw_survival, make_independent

X, _, COEF = make_independent(20_000, 3, 2, signal=[1, -0.5])


def test_labels_follow_the_logistic_model_at_the_given_prevalence():
    y = draw_labels(X + 5, COEF, prevalence=0.2)
    assert y.mean() == pytest.approx(0.2, abs=0.01)
    assert_allclose(LogisticRegression().fit(X, y).coef_[0], COEF, atol=0.06)


@pytest.mark.parametrize("censoring", [0, 0.8])
def test_events_come_at_the_given_hazards(censoring):
    y = draw_survival(X, COEF, censoring=censoring)
    assert y["event"].mean() == pytest.approx(1 - censoring, abs=0.01)
    exposure = y["time"] * np.exp(X @ COEF)
    for rows in X[:, 0] > 0, X[:, 0] < 0:
        assert y["event"][rows].sum() == pytest.approx(exposure[rows].sum(), rel=0.1)


@pytest.mark.parametrize("draw", [draw_labels, draw_survival])
def test_the_seed_decides_the_outcome(draw):
    assert_array_equal(draw(X[:50], COEF), draw(X[:50], COEF, random_state=0))
    assert not np.array_equal(draw(X[:50], COEF), draw(X[:50], COEF, random_state=1))


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="prevalence"):
        draw_labels(X, COEF, prevalence=1)
    with pytest.raises(ValueError, match="censoring"):
        draw_survival(X, COEF, censoring=1)
    with pytest.raises(ValueError, match="2 values, but X has 3 columns"):
        draw_labels(X, COEF[:2])

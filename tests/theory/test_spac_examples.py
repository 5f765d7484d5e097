"""The mediator example and Table 2 of the SPAC talk."""

import numpy as np
import pytest

from corrsel import SPACRegression
from corrsel.datasets import make_exchangeable
from corrsel.metrics import false_negative_rate, false_positive_rate


@pytest.mark.parametrize("direct_effect", [0, 1])
def test_a_cause_is_selected_beside_its_mediator_only_for_a_direct_effect(direct_effect):
    cause, mediator_noise, noise = np.random.default_rng(0).standard_normal((3, 20000))
    mediator = cause + mediator_noise
    y = direct_effect * cause + mediator + noise
    assert np.corrcoef(cause, y)[0, 1] > 0.5  # so correlation cannot tell the two cases apart

    model = SPACRegression().fit(np.column_stack([cause, mediator]), y)
    assert model.get_support().tolist() == [bool(direct_effect), True]
    # A SPAC is the coefficient times the column's standard deviation given the other column.
    assert model.spac_ == pytest.approx([direct_effect * np.sqrt(1 / 2), 1], abs=0.03)


@pytest.mark.parametrize(
    ("signal", "published"), [(0.3, 0.150 + 0.031), (0.5, 0.019 + 0.035), (0.8, 0.000 + 0.035)]
)
def test_table_2_spac_lasso_makes_at_most_half_the_published_errors(signal, published):
    model = SPACRegression(criterion="bic", refit=False, max_features=50)
    errors = []
    for seed in range(30):
        X, y, coef = make_exchangeable(signal=signal, random_state=seed)
        estimate = model.fit(X, y).coef_
        errors.append(false_negative_rate(coef, estimate) + false_positive_rate(coef, estimate))
    assert np.mean(errors) <= published / 2

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_array
from sklearn import metrics as reference

from corrsel import metrics

RATES = [
    metrics.precision,
    metrics.recall,
    metrics.f1,
    metrics.false_negative_rate,
    metrics.false_positive_rate,
]


@pytest.mark.parametrize("as_mask", [False, True])
def test_rates_match_scikit_learn(as_mask):
    rng = np.random.default_rng(0)
    relevant, selected = rng.random((2, 200)) < [[0.2], [0.4]]
    truth = relevant * rng.standard_normal(200)
    estimate = selected if as_mask else selected * rng.standard_normal(200) * 1e-300
    confusion = reference.confusion_matrix(relevant, selected, normalize="true")
    expected = [
        reference.precision_score(relevant, selected),
        reference.recall_score(relevant, selected),
        reference.f1_score(relevant, selected),
        confusion[1, 0],
        confusion[0, 1],
    ]
    assert [rate(truth, estimate) for rate in RATES] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("truth", "estimate", "expected"),
    [
        ([False, False], [False, False], [1, 1, 1, 0, 0]),
        ([True, False], [False, False], [1, 0, 0, 1, 0]),
        ([False, False], [True, False], [0, 1, 0, 0, 0.5]),
        ([True, True], [True, True], [1, 1, 1, 0, 0]),
    ],
)
def test_conventions_for_empty_sets(truth, estimate, expected):
    assert [rate(truth, estimate) for rate in RATES] == expected


@pytest.mark.parametrize(
    ("estimate", "expected"),
    [
        ([0.1, -9.0, -0.0], True),
        ([0.1, 9.0, 0.0], False),
        ([0.1, 0.0, 0.0], False),
        ([0.1, -9.0, 1e-20], False),
    ],
)
def test_sign_correctness(estimate, expected):
    assert metrics.sign_correctness([2.0, -1.0, 0.0], estimate) is expected


def test_masks_have_no_signs():
    with pytest.raises(TypeError, match="mask has no signs"):
        metrics.sign_correctness([1.0, 0.0], [True, False])


@pytest.mark.parametrize("metric", [*RATES, metrics.sign_correctness])
@pytest.mark.parametrize(
    ("estimate", "error", "message"),
    [
        ([0, 2], TypeError, "indices or names"),
        (["a", "b"], TypeError, "indices or names"),
        ([1.0], ValueError, "2 entries and estimate has 1"),
        ([[1.0, 0.0]], ValueError, r"shape \(1, 2\)"),
        ([1.0, np.nan], ValueError, "NaN"),
        (pd.Series({"b": 0.0, "a": 1.0}), ValueError, "different labels"),
    ],
)
def test_ambiguous_input_is_refused(metric, estimate, error, message):
    with pytest.raises(error, match=message):
        metric(pd.Series({"a": 1.0, "b": 0.0}), estimate)


def test_a_sparse_column_of_a_path():
    coef = csc_array(np.array([[0.0, 1.0], [0.0, 0.0], [0.0, -2.0]]))
    assert metrics.f1([True, False, True], coef[:, [1]]) == 1

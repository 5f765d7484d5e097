import numpy as np
import pytest

from corrsel.datasets import load
from helpers.data import real_data


@pytest.mark.parametrize(
    ("name", "shape", "first_column", "response"),
    [
        ("alon", (62, 2000), "X1", None),
        ("eye", (120, 18975), "x0", "TRIM32"),
        ("gasoline", (60, 401), "900 nm", "octane"),
        ("golub", (72, 3571), "x.1", None),
        ("hapmap", (210, 3220), "GI_10047103-S", "CCT8"),
        ("pomeroy", (60, 7128), "AFFX-BioB-5-at", None),
        ("riboflavin", (71, 4088), "AADK_at", "log_production_rate"),
        ("subramanian", (50, 10100), "TACC2", None),
        ("west", (49, 7129), "x0", None),
        ("wheat", (599, 1279), "wPt.0538", "yield"),
    ],
)
def test_shapes_and_names(name, shape, first_column, response):
    X, y = real_data(name)
    assert X.shape == shape
    assert X.columns[0] == first_column
    assert X.columns.is_unique
    assert {type(column) for column in X.columns} == {str}
    assert np.isfinite(X.to_numpy()).all()
    if response is None:
        assert y is None
    else:
        assert y.name == response
        assert y.index.equals(X.index)
        assert np.isfinite(y).all()


def test_values_match_those_that_r_reads():
    X, y = real_data("riboflavin")
    assert X.loc[1, "YXLD_at"] == pytest.approx(11.6725863)
    assert y[1] == pytest.approx(-6.9478624)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"riboflavin.*got 'iris'"):
        load("iris")

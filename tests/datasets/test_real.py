import numpy as np
import pytest

from corrsel.datasets import load, positions
from helpers.data import real_data


@pytest.mark.parametrize(
    ("name", "shape", "first_column", "response"),
    [
        ("alon", (62, 2000), "X1", "tissue"),
        ("chowdary", (104, 22283), "1007_s_at", "tissue"),
        ("eye", (120, 18975), "x0", "TRIM32"),
        ("gasoline", (60, 401), "900 nm", "octane"),
        ("golub", (72, 3571), "x.1", "leukaemia_type"),
        ("hapmap", (210, 3220), "GI_10047103-S", "CCT8"),
        ("locus", (574, 1002), "x0", "trait"),
        ("pomeroy", (60, 7128), "AFFX-BioB-5-at", "outcome"),
        ("riboflavin", (71, 4088), "AADK_at", "log_production_rate"),
        ("subramanian", (50, 10100), "TACC2", "p53"),
        ("west", (49, 7129), "x0", "status"),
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
    assert y.name == response
    assert y.index.equals(X.index)
    assert y.notna().all()


@pytest.mark.parametrize(
    ("name", "shape", "events"),
    [("nki70", (144, 75), 48), ("sorlie", (115, 549), 38), ("vdv", (78, 4705), 34)],
)
def test_survival_sets_give_time_and_event(name, shape, events):
    X, y = real_data(name)
    assert X.shape == shape
    assert y.dtypes.to_dict() == {"time": float, "event": bool}
    assert y["event"].sum() == events


def test_clinical_columns_keep_their_categories():
    X, _ = real_data("nki70")
    assert list(X.select_dtypes("category")) == ["Diam", "N", "ER", "Grade"]


def test_the_mice_keep_their_gaps_and_their_albino_gene_is_on_chromosome_7():
    X, traits = real_data("mice")
    assert X.shape == (1814, 10346)
    assert traits["Biochem.HDL"].count() == 1594
    assert traits["Biochem.ALT"].min() > 0  # R marks a missing integer by the most negative one
    albino = traits["CoatColour"] == "albino"
    best = ((albino - albino.mean()) @ X / X.std()).abs().idxmax()
    assert positions("mice").loc[best, "chromosome"] == "7"


def test_positions_are_indexed_by_column():
    spectrum, locus = real_data("gasoline")[0], real_data("locus")[0]
    assert [f"{nm} nm" for nm in positions("gasoline")["position"]] == list(spectrum)
    assert positions("locus").index.equals(locus.columns)
    assert positions("locus").loc["x0"].tolist() == ["8", 38854423]
    with pytest.raises(ValueError, match=r"'mice'; got 'eye'"):
        positions("eye")


def test_values_match_those_that_r_reads():
    X, y = real_data("riboflavin")
    assert X.loc[1, "YXLD_at"] == pytest.approx(11.6725863)
    assert y[1] == pytest.approx(-6.9478624)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"riboflavin.*got 'iris'"):
        load("iris")

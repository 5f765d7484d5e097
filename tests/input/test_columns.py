"""Columns given by name, index or mask."""

import numpy as np
import pandas as pd
import pytest

import corrsel
from helpers.estimators import easy_problem

X, Y = easy_problem(30, 80)
FRAME = pd.DataFrame(X).add_prefix("g")


def covariates(frame, keys):
    return corrsel.SureScreening(covariates=keys).fit(frame, Y).summary().query("covariate").index


@pytest.mark.parametrize(
    "values",
    [20 + np.arange(30) % 25, pd.Series(np.arange(30) % 2), (np.arange(80) == 7).astype(int)],
    ids=["ages", "sexes", "mask of 0 and 1"],
)
def test_values_are_not_taken_for_indices(values):
    with pytest.raises(ValueError, match="add it to X and name it"):
        covariates(FRAME, values)


def test_a_selector_and_its_wrapper_may_share_covariates():
    inner = corrsel.SureScreening(covariates=[7, 8])
    model = corrsel.StabilitySelection(inner, covariates=[7, 8], n_pairs=1).fit(X, Y)
    assert model.get_support()[[7, 8]].all()


def test_a_labelled_mask_goes_by_its_labels():
    mask = pd.Series(FRAME.columns == "g7", FRAME.columns)
    for keys in mask, mask.sort_index(), mask.reset_index(drop=True):
        assert covariates(FRAME, keys).tolist() == ["g7"]


def test_wavelengths_as_labels():
    assert covariates(FRAME.set_axis(900 + np.arange(80) / 2, axis=1), 903.5).tolist() == [903.5]


def test_row_numbers_as_text_in_the_same_order_are_accepted():
    numbers = np.arange(1, 31)
    model = corrsel.PCSimple().fit(FRAME.set_axis(numbers.astype(str)), pd.Series(Y, numbers))
    assert model.get_support()[0]

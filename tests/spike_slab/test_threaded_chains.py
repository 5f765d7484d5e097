"""Chains share caches. This run is short enough for ThreadSanitizer to follow."""

import pytest
from numpy.testing import assert_array_equal

from corrsel import SpikeSlabRegression
from corrsel.datasets import make_block


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_chains_draw_the_same_on_any_number_of_threads():
    X, y, _ = make_block(30, 40)
    y[0] += 10
    alone, together = (SpikeSlabRegression(max_sweeps=80, n_jobs=n).fit(X, y) for n in (1, 4))
    assert_array_equal(alone.sigma_draws_, together.sigma_draws_)

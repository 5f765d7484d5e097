import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import corrsel
from corrsel import plot
from helpers.estimators import easy_problem

plt = pytest.importorskip("matplotlib.pyplot")
NAMES = ["$a_{b$", *(f"m{j}" for j in range(1, 120))]
PLACES = pd.DataFrame(
    {"chromosome": np.resize(["X", "10", "2"], 120), "position": np.arange(120) * 10.0}, NAMES
)


@pytest.fixture(autouse=True)
def draw_and_close():
    yield
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()
    plt.close("all")


@pytest.fixture(scope="module")
def model():
    X, y = easy_problem()
    X[:, 5], y[7] = X[:, 2], 50
    X = pd.DataFrame(X, columns=NAMES).assign(age=np.arange(80.0)).rename(index="s{}".format)
    return corrsel.SpikeSlabRegression(covariates="age").fit(X, y)


def labels(ax):
    return {text.get_text(): text.xy for text in ax.texts}


def test_signals_lie_on_their_chromosomes_in_natural_order(model):
    ax = plot.signals(model, PLACES[::-1])
    assert [text.get_text() for text in ax.get_xticklabels()] == ["2", "10", "X"]
    found = labels(ax)
    assert sorted(found, key=found.get) == ["m2 +1", "m1", NAMES[0]]


@pytest.mark.parametrize("hold", [np.array, list, pl.Series, lambda v: pd.Series(v, NAMES)[::-1]])
def test_signals_along_a_spectrum(model, hold):
    assert labels(plot.signals(model, hold(900.0 + 2 * np.arange(120))))["m1"] == (902, 1)


@pytest.mark.parametrize(
    ("positions", "message"),
    [
        (PLACES[1:], "no row for the columns"),
        (np.arange(7), "a row for each"),
        (PLACES.rename(columns={"position": "bp"}), "a column 'position'"),
        (PLACES.assign(position=np.nan), "missing values"),
    ],
)
def test_unusable_positions(model, positions, message):
    with pytest.raises(ValueError, match=message):
        plot.signals(model, positions)


def test_effects_are_the_tables_intervals(model):
    ends = [each.get_segments()[0][:, 0] for each in plot.effects(model).collections]
    assert_allclose(ends, model.signals()[["lower", "upper"]])


def test_evidence_shows_sets_and_errors(model):
    legend = [text.get_text() for text in plot.evidence(model).get_legend().get_texts()]
    assert {"2 Monte Carlo errors", "signal 2: 1.00, set of 2"} <= set(legend)


def test_noise_names_the_wild_row(model):
    assert labels(plot.noise(model))["s7"][1] > 40


@pytest.mark.parametrize("draw", [plot.signals, plot.effects, plot.noise])
def test_an_empty_model_is_drawn(draw):
    ax = draw(corrsel.SpikeSlabRegression().fit(easy_problem()[0], np.ones(80)))
    assert ax.get_title("right") in {"no signal", "noise: plain"}

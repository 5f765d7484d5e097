import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Lasso

import corrsel
from corrsel import plot

matplotlib = pytest.importorskip("matplotlib")
plt = pytest.importorskip("matplotlib.pyplot")
matplotlib.use("agg")

AWKWARD_NAMES = [r"$\no_such_symbol$", "<b>bold</b>", "_hidden", "two words", "Größe é"]
ESTIMATORS = [
    corrsel.GCSRegression(),
    corrsel.PenalizedRegression(criterion="cv", cv=3),
    corrsel.PreconditionedRegression(alpha=0.2),
    corrsel.SPACRegression(),
    corrsel.SpikeSlabRegression(),
    corrsel.StabilitySelection(),
    corrsel.SureScreening(),
    corrsel.PCSimple(),
]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def data():
    """The five signals are the first columns, and have the awkward names."""
    X, y, _ = corrsel.datasets.make_independent(150, 40, noise=0.3)
    names = AWKWARD_NAMES + [f"g{j}" for j in range(5, 40)]
    return pd.DataFrame(X * np.arange(1, 41), columns=names), y


def rendered(ax):
    ax.figure.draw_without_rendering()
    return ax


def names_on(ax):
    """The annotations of a path, or else the rows of the other figures."""
    return [text.get_text() for text in ax.texts or ax.get_yticklabels()]


def lines(ax, **properties):
    return [x for x in ax.lines if all(plt.getp(x, k) == v for k, v in properties.items())]


def every_figure(model, X):
    yield plot.evidence(model)
    yield plot.correlations(model, X)
    if hasattr(model, "path_"):
        yield plot.path(model)
        yield plot.tuning(model)
    if isinstance(model, corrsel.GCSRegression):
        yield plot.spectrum(model)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda model: type(model).__name__)
@pytest.mark.parametrize("constant_y", [False, True])
def test_every_figure_draws_for_every_estimator(data, estimator, constant_y):
    X, y = data
    model = clone(estimator).fit(X, np.ones_like(y) if constant_y else y)
    notes = [rendered(ax).get_title("right") for ax in every_figure(model, X)]
    assert (notes[0] == "nothing selected") == constant_y


def test_figures_draw_when_no_column_varies(data):
    X, y = data
    for ax in every_figure(corrsel.GCSRegression().fit(0 * X, y), 0 * X):
        rendered(ax)


def test_draws_on_the_given_axes_and_opens_no_figure(data):
    model = corrsel.GCSRegression().fit(*data)
    axes = matplotlib.figure.Figure(figsize=(20, 4)).subplots(1, 5)
    for draw, ax in zip([plot.path, plot.tuning, plot.evidence, plot.spectrum], axes, strict=False):
        assert draw(model, ax=ax) is ax
    assert plot.correlations(model, data[0], ax=axes[4]) is axes[4]
    assert not plt.get_fignums()


@pytest.mark.parametrize("first", [AWKWARD_NAMES, [50, 40, 30, 20, 10], ["a", "a", "b", "b", "a"]])
def test_names_appear_as_typed(data, first):
    X, y = data
    X.columns = first + list(range(100, 135))
    model = corrsel.PenalizedRegression().fit(X, y)
    for ax in (
        plot.path(model),
        plot.path(corrsel.fit_path(X, y), max_labels=5),
        plot.evidence(model, runners_up=0),
        plot.correlations(model, X, stand_ins=0),
    ):
        # Read as mathematics, the first awkward name would fail to render.
        assert sorted(names_on(rendered(ax))) == sorted(map(str, first))


def test_path_names_point_at_their_standardised_coefficients(data):
    X, y = data
    model = corrsel.PenalizedRegression(covariates=["g7"]).fit(X, y)
    ax = plot.path(model)
    ends = X.std(ddof=0) * model.path_.coef.toarray()[:, -1]
    assert {t.get_text(): t.xy[1] for t in ax.texts} == pytest.approx(dict(ends[AWKWARD_NAMES]))
    assert lines(ax, linestyle="--")[0].get_xdata()[0] == model.alpha_
    assert not np.isclose([line.get_ydata()[-1] for line in ax.lines], ends["g7"]).any()


def test_path_name_points_at_the_peak_of_a_variable_that_leaves(data):
    X, y = data
    X["proxy"] = y + np.random.default_rng(0).normal(scale=1.5, size=len(y))
    path = corrsel.fit_path(X, y, "mcp", max_features=6)
    curve = path.coef.toarray()[-1]
    assert curve[-1] == 0
    (label,) = (text for text in plot.path(path).texts if text.get_text() == "proxy")
    assert tuple(label.xy) == (path.alphas[curve.argmax()], curve.max())


@pytest.mark.parametrize("height", [2, 5])
def test_hundreds_selected_are_cut_to_names_that_do_not_collide(height):
    X, y, _ = corrsel.datasets.make_independent(400, 250)
    model = corrsel.PenalizedRegression(alpha=0.003).fit(X, y)
    count = model.get_support().sum()
    assert count > 200
    ax = plt.subplots(figsize=(6, height), layout="constrained")[1]
    rendered(plot.path(model, max_labels=1000, ax=ax))
    # An annotation's own extent would include its leader line.
    boxes = [matplotlib.text.Text.get_window_extent(text) for text in ax.texts]
    assert len(boxes) > 5
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert ax.get_title("right").endswith(f"top {len(boxes)} of {count} selected")
    assert plot.evidence(model).get_title("right") == f"top 30 of {count} selected"
    assert len(names_on(plot.correlations(model, X))) == 36


@pytest.mark.parametrize("x", ["n_selected", "alpha"])
@pytest.mark.parametrize("criterion", ["ebic", "cv"])
def test_tuning_has_a_curve_for_each_threshold_and_rings_the_choice(data, x, criterion):
    model = corrsel.GCSRegression(r2_threshold=[0.5, 0.8, 1], criterion=criterion).fit(*data)
    ax, table = rendered(plot.tuning(model, x=x)), model.tuning_table()
    assert [text.get_text() for text in ax.get_legend().texts] == ["0.5", "0.8", "1"]
    for threshold, rows in table.groupby("r2_threshold"):
        assert lines(ax, label=f"{threshold:g}")[0].get_ydata().min() == rows["score"].min()
    (ring,) = lines(ax, marker="o")
    np.testing.assert_array_equal(ring.get_xydata(), table.loc[table["chosen"], [x, "score"]])
    assert bool(ax.collections) == (criterion == "cv")
    assert ax.get_ylabel().startswith({"ebic": "EBIC", "cv": "Cross-validated"}[criterion])


def test_tuning_bar_spans_one_standard_error(data):
    model = corrsel.PenalizedRegression(criterion="cv").fit(*data)
    chosen = model.tuning_table().query("chosen").iloc[0]
    (bar,) = plot.tuning(model).collections[-1].get_segments()
    assert bar[:, 1] == pytest.approx(chosen["score"] + np.array([-1, 1]) * chosen["std_error"])


def test_evidence_shows_frequencies_and_their_cutoff_without_covariates(data):
    model = corrsel.StabilitySelection(cutoff=0.9, covariates="g7").fit(*data)
    ax, table = plot.evidence(model), model.summary().drop("g7")
    assert names_on(ax) == table.index.tolist()
    for label, rows in ("selected", table["selected"]), ("not selected", ~table["selected"]):
        expected = np.column_stack([table["frequency"][rows], np.flatnonzero(rows)])
        np.testing.assert_array_equal(lines(ax, label=label)[0].get_xydata(), expected)
    assert lines(ax, label="cutoff 0.9")[0].get_xdata()[0] == 0.9


@pytest.mark.parametrize(
    ("estimator", "column", "drawn"),
    [
        (corrsel.SpikeSlabRegression, None, "probability"),
        (corrsel.SPACRegression, None, "spac"),
        (corrsel.SPACRegression, "std_coef", "std_coef"),
    ],
)
def test_evidence_draws_the_methods_own_column_unless_told_another(data, estimator, column, drawn):
    model = estimator().fit(*data)
    (dots,) = lines(plot.evidence(model, column=column), label="selected")
    np.testing.assert_array_equal(dots.get_xdata(), model.summary(0)[drawn])


def test_spectrum_parts_the_directions_and_stops_above_the_threshold(data):
    model = corrsel.GCSRegression(r2_threshold=0.7).fit(*data)
    ax = plot.spectrum(model)
    kept, removed = lines(ax, marker="o")[0], lines(ax, marker="x")[0]
    np.testing.assert_array_equal(kept.get_ydata(), model.singular_values_[model.kept_components_])
    assert sorted([*kept.get_xdata(), *removed.get_xdata()]) == list(range(40))
    ((count, r2),) = lines(ax.child_axes[0], marker="o")[0].get_xydata()
    assert count == len(removed.get_xdata()) > 0
    assert r2 == model.removal_r2_[int(count) - 1] > 0.7


def test_correlations_are_weighted_and_partial(data):
    X, y = data
    weights, first = np.random.default_rng(0).uniform(0.5, 2, len(y)), X["Größe é"]
    X = X.assign(echo=np.random.default_rng(1).normal(first, first.std()))
    model = corrsel.PenalizedRegression(covariates="g7").fit(X, y, weights)
    ax = plot.correlations(model, X, sample_weight=weights)
    names = names_on(ax)
    covariance = np.cov(X[[*names, "g7"]].T, aweights=weights)
    partial = covariance - np.outer(covariance[-1], covariance[-1]) / covariance[-1, -1]
    scale = np.sqrt(np.diag(partial)[:-1])
    np.testing.assert_allclose(ax.images[0].get_array(), partial[:-1, :-1] / np.outer(scale, scale))

    table = model.summary(0).drop("g7")
    assert names[:2] == [table.index[0], table["stand_ins"].iloc[0]] == [names[0], "echo"]
    bold = [text.get_text() for text in ax.get_yticklabels() if text.get_fontweight() == "bold"]
    assert bold == table.index.tolist()


def test_correlations_refuse_other_columns(data):
    X, y = data
    model = corrsel.PenalizedRegression().fit(X, y)
    with pytest.raises(ValueError, match="Missing: 'g9'"):
        plot.correlations(model, X.drop(columns="g9"))
    with pytest.raises(ValueError, match="columns of X must be 40; got 39"):
        plot.correlations(model, X.to_numpy()[:, 1:])


@pytest.mark.parametrize(
    ("draw", "model", "error", "message"),
    [
        (plot.path, corrsel.SureScreening(), TypeError, "needs a Path or.*got SureScreening"),
        (plot.tuning, corrsel.StabilitySelection(), TypeError, "chooses from paths"),
        (plot.spectrum, corrsel.SPACRegression(), TypeError, "needs a GCSRegression"),
        (plot.evidence, Lasso(), TypeError, "needs a corrsel estimator; got Lasso"),
        (plot.evidence, corrsel.GCSRegression(), NotFittedError, "not fitted"),
    ],
)
def test_wrong_estimator_is_refused_before_a_figure_opens(draw, model, error, message):
    with pytest.raises(error, match=message):
        draw(model)
    assert not plt.get_fignums()


def test_unknown_column_is_refused(data):
    with pytest.raises(ValueError, match="column must be one of 'entry_order'"):
        plot.evidence(corrsel.PenalizedRegression().fit(*data), column="frequency")


def test_says_what_to_install_without_matplotlib(data, monkeypatch):
    model = corrsel.PenalizedRegression().fit(*data)
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match=r'needs matplotlib.*pip install "\.\[plot\]"'):
        plot.path(model)

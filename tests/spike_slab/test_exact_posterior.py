"""The sampler against enumeration, on grids that are cut down to keep that quick."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp
from scipy.stats import norm

from corrsel import SpikeSlabRegression
from corrsel._model import kinship, noise, priors, scales
from corrsel._model.supports import search_prior
from corrsel._propose.sampler import sample
from corrsel._support.native import core
from corrsel._support.runtime import Runtime
from corrsel.datasets import (
    draw_labels,
    draw_survival,
    make_autoregressive,
    make_block,
    make_exchangeable,
    make_independent,
)
from helpers.enumeration import Enumeration
from helpers.laplace import LaplaceEnumeration, likelihood

PROBLEMS = {
    "noise": make_independent(30, 5, 0),
    "one column": make_independent(12, 1, 1, signal=0.5),
    "mixed sizes": make_autoregressive(30, 6, 3, signal=[4, -0.6, 0.3]),
    "near-copies": make_block(25, 6, 4, correlation=0.97, signal=0.3),
    "less predictable": make_exchangeable(30, 6, 3, signal=0.5),
}


@pytest.fixture(autouse=True)
def small_grids(monkeypatch):
    monkeypatch.setattr(priors, "WIDTHS", np.array([12.0, 600.0]))
    monkeypatch.setattr(priors, "MOST_WILD_ROWS", 1)
    monkeypatch.setattr(scales, "_SHIFTS", np.array([0.5]))
    monkeypatch.setattr(scales, "_BENDS", (2,))
    monkeypatch.setattr(noise, "_GROUPINGS", np.array([0, 2.0]))
    monkeypatch.setattr(noise, "_POWERS", (1,))
    monkeypatch.setattr(kinship, "_STEP", 30.0)


def long_run(X, y):
    return SpikeSlabRegression(noise="gaussian", tol=0, max_sweeps=6000).fit(X, y)


@pytest.mark.parametrize("name", PROBLEMS)
def test_probabilities_and_coefficients(name):
    X, y, _ = PROBLEMS[name]
    exact, model = Enumeration(X, y, noise="gaussian"), long_run(X, y)
    assert_allclose(model.inclusion_probabilities_, exact.probabilities[: X.shape[1]], atol=0.015)
    assert_allclose(model.coef_, exact.coef, atol=0.015)
    assert_allclose(model.coef_draws_.mean(axis=0), exact.coef, atol=0.03)


def assert_samples_the_noise_exactly(exact, sweeps=8000):
    posterior, p = sample(exact.model, 0, sweeps, Runtime()), exact.X.shape[1]
    assert_allclose(posterior.probabilities[:p], exact.probabilities[:p], atol=0.02)
    assert_allclose(posterior.wild_probabilities, exact.probabilities[p:], atol=0.02)
    entries = np.array([each[0] for each in exact.whitenings])
    shares = [exact.joint.sum(axis=(0, 1))]
    shares += [np.bincount(part, exact.joint.sum(axis=(1, 2))) for part in entries.T]
    for drawn, expected in zip(posterior.entries.T, shares, strict=True):
        assert_allclose(
            np.bincount(drawn, minlength=len(expected)) / len(drawn), expected, atol=0.025
        )
    return shares


def test_every_part_of_the_noise_at_once():
    rng, groups = np.random.default_rng(0), np.arange(14) // 2
    X = rng.normal(size=(14, 4)) * rng.lognormal(0, 0.5, (14, 1))
    y = np.exp(
        0.3 * (0.7 * X[:, 0] + X[:, 3] + rng.normal(size=7)[groups] + 0.7 * rng.normal(size=14))
    )
    y[3] -= 0.5
    exact = Enumeration(X, y, rng.lognormal(0, 0.5, 14), groups, covariates=[3], rows=1)
    shares = assert_samples_the_noise_exactly(exact)
    # The problem is one in which every part is in doubt.
    assert all(0.03 < each[0] < 0.97 for each in shares)
    assert 0.05 < exact.probabilities[3:].sum() < 0.95


def test_wide_data_with_lost_degrees_of_freedom(monkeypatch):
    monkeypatch.setattr(priors, "MOST_COLUMNS", 2)
    monkeypatch.setattr(priors, "MOST_WILD_ROWS", 0)
    rng = np.random.default_rng(0)
    data, basis = rng.normal(size=(14, 17)), np.linalg.qr(np.vander(rng.normal(size=14), 4))[0]
    data[:, 0] += 1.2 * data[:, 1]
    data -= basis @ (basis.T @ data)
    exact = Enumeration(data[:, 1:], data[:, 0])
    assert exact.observed.shape[1] == 10
    with pytest.warns(UserWarning, match="limit of 2 variables"):
        assert_samples_the_noise_exactly(exact)


@pytest.mark.parametrize("seed", [1, 2])
def test_distant_modes_get_their_exact_weights(seed, monkeypatch):
    """y is nearly the sum of the first three columns, and as nearly that of the next three."""
    monkeypatch.setattr(priors, "WIDTHS", np.array([12.0, 1e6]))
    rng = np.random.default_rng(seed)
    X, signal = rng.standard_normal((30, 6)), 2 * rng.standard_normal(30)
    for block in X[:, :3], X[:, 3:]:
        block += ((signal - block.sum(axis=1)) / 3)[:, None]
    X += 1e-4 * rng.standard_normal((30, 6))
    y = signal + 0.01 * rng.standard_normal(30)
    expected = Enumeration(X, y, noise="gaussian").probabilities[:6]
    assert 0.1 < expected[0] < 0.9
    assert_allclose(long_run(X, y).inclusion_probabilities_, expected, atol=0.04)


def test_selection_has_the_highest_expected_f1_of_all_sets():
    X, y, _ = PROBLEMS["mixed sizes"]
    exact = Enumeration(X, y, noise="gaussian")
    supports = exact.states[:, :6]
    chosen = np.vstack([supports, long_run(X, y).get_support()]).astype(float)
    totals = chosen.sum(axis=1)[:, None] + supports.sum(axis=1)
    scores = 2 * chosen @ supports.T / np.maximum(totals, 1) @ exact.weights
    assert scores[-1] > scores.max() - 0.005


FAMILIES = pytest.mark.parametrize("draw", [draw_labels, draw_survival])


@FAMILIES
def test_a_family(draw, monkeypatch):
    monkeypatch.setattr(priors, "WIDTHS", np.array([12.0, 50.0, 200.0]))
    X, _, coef = make_autoregressive(50, 4, 2, signal=[1.5, -0.6], random_state=1)
    X[:, 3] = X[:, np.abs(coef).argmax()] + 0.3 * X[:, 3] ** 3
    exact = LaplaceEnumeration(X, draw(X, coef, random_state=2), noise="gaussian")
    assert np.count_nonzero((exact.probabilities > 0.1) & (exact.probabilities < 0.9)) >= 2
    assert_samples_the_noise_exactly(exact, 4000)


@FAMILIES
@pytest.mark.parametrize("part", ["groups", "background", "wild rows"])
def test_the_noise_of_a_family(draw, part, monkeypatch):
    monkeypatch.setattr(priors, "WIDTHS", np.array([12.0, 50.0, 200.0]))
    monkeypatch.setattr(priors, "MOST_SLIPS", int(part == "wild rows"))
    monkeypatch.setattr(priors, "PLAIN_SHARE", 0.6)
    rng, groups = np.random.default_rng(1), np.arange(24) // 3
    X = rng.normal(size=(24, 3 if part == "background" else 2))
    if part != "background":
        monkeypatch.setattr(kinship.Kinship, "backgrounds", lambda self: self.shared[:, None] * 0)
    y = draw(np.column_stack([X[:, 0], rng.normal(size=8)[groups]]), [1.5, 1.5])
    exact = LaplaceEnumeration(X, y, groups if part == "groups" else None, rows=priors.MOST_SLIPS)
    shares = assert_samples_the_noise_exactly(exact, 4000)
    doubts = {"groups": shares[2][0], "background": shares[3][0]}
    assert 0.05 < doubts.get(part, exact.probabilities[2:].sum()) < 0.95


@FAMILIES
@pytest.mark.parametrize(
    ("kind", "error"), [("ordinary", 0.05), ("rare", 0.4), ("separating", 0.3)]
)
def test_laplaces_evidence_is_close_to_quadrature(draw, kind, error, monkeypatch):
    monkeypatch.setattr(priors, "WIDTHS", np.array([12.0, 50.0, 200.0]))
    x = np.random.default_rng(0).normal(size=60)
    x = (x > 1.3) * 1.0 if kind == "rare" else x
    y = draw(x[:, None], [{"ordinary": 0.8, "rare": 3, "separating": 30}[kind]])
    exact = LaplaceEnumeration(x[:, None], y, noise="gaussian")

    def loss(slope):
        return minimize_scalar(lambda a: likelihood(y, a + slope * x)[0] + (a / 1e4) ** 2).fun

    deviation = np.sqrt(200 / 60 / exact.unit) / x.std()
    slopes = np.linspace(-2, 8, 400) * deviation
    logs = norm.logpdf(slopes, 0, deviation) - [loss(slope) for slope in slopes]
    expected = logsumexp(logs) + np.log(slopes[1] - slopes[0]) + loss(0)
    states = (core.State(np.arange(size), noise.Entry(), 2) for size in (0, 1))
    empty, full = (exact.model.evidence.mode(search_prior(exact.model), each)[2] for each in states)
    assert full - empty == pytest.approx(expected, abs=error)

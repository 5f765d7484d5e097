"""No call from Python can make the core read or write out of bounds."""

from functools import partial

import numpy as np
import pytest

from corrsel._input.data import read_data
from corrsel._model.noise import Entry, NoiseModel
from corrsel._model.supports import sampler_prior
from corrsel._prepare.prepared import prepare
from corrsel._support.native import core

X = np.random.default_rng(0).standard_normal((10, 4))
ROWS, ONES, FACTORS = np.arange(10), np.ones(10), np.ones(4)
RECIPE = core.Recipe(ROWS, ONES, True, True)
DESIGN = core.Design(X, RECIPE)
LASSO, GRID = core.Penalty.elastic_net(1, 0), core.Grid(np.array([1, 0.1]), True, False, 9)
PATH = core.solve_path(DESIGN, X[:, 0], LASSO, FACTORS, GRID, 1e-7)
CONSTRAINT = core.Constraint(np.ones((3, 1)), False, 0.5)
LABELS = ROWS % 2.0
FAMILY = core.Family.binomial(RECIPE, LABELS)
HALF = core.Recipe(ROWS[:5], ONES[:5], True, True)


def solve_paths(families, recipes):
    return core.solve_paths(X, families, recipes, LASSO, FACTORS, GRID, 1e-7, 1, None)


CALLS = {
    "no rows": lambda: core.Design(X, core.Recipe(ROWS[:0], ONES[:0], True, True)),
    "row too high": lambda: core.Design(X, core.Recipe(ROWS + 1, ONES, True, True)),
    "row past 32 bits": lambda: core.Design(X, core.Recipe(ROWS + 2**32, ONES, True, True)),
    "few multipliers": lambda: core.Design(X, core.Recipe(ROWS, ONES[1:], True, True)),
    "negative covariate": lambda: core.Design(X, core.Recipe(ROWS, ONES, True, True, [-1])),
    "few norms": lambda: core.Design(X, core.Recipe(ROWS, ONES, False, True, [], ONES[:2])),
    "strided X": lambda: core.Design(X[:, ::2], RECIPE),
    "vector X": lambda: core.Design(ONES, RECIPE),
    "short response": lambda: DESIGN.response(ONES[1:]),
    "column too high": lambda: DESIGN.columns(np.array([4])),
    "short vectors": lambda: DESIGN.multiply(np.ones((9, 1))),
    "zero alpha": lambda: core.Grid(np.zeros(1), False, False, 1),
    "rising alphas": lambda: core.Grid(np.array([1.0, 2]), False, False, 1),
    "concavity": lambda: core.Penalty.scad(np.nan),
    "short y": lambda: core.solve_path(DESIGN, ONES[1:], LASSO, FACTORS, GRID, 1e-7),
    "NaN factor": lambda: core.solve_path(DESIGN, ONES, LASSO, FACTORS * np.nan, GRID, 1e-7),
    "few factors": lambda: core.solve_paths(X, ONES, [RECIPE], LASSO, ONES, GRID, 1e-7, 1, None),
    "foreign path": lambda: core.score_path(core.Design(X[:, :1].copy(), RECIPE), ONES, PATH, True),
    "few labels": lambda: core.Family.binomial(RECIPE, LABELS[1:]),
    "one class": lambda: core.Family.binomial(RECIPE, ONES),
    "NaN time": lambda: core.Family.cox(RECIPE, ONES * np.nan, LABELS, ROWS),
    "event of 2": lambda: core.Family.cox(RECIPE, ONES, 2 * LABELS, ROWS),
    "few strata": lambda: core.Family.cox(RECIPE, ONES, LABELS, ROWS[1:]),
    "short columns": lambda: FAMILY.hessian(X[1:], FACTORS),
    "short predictor": lambda: FAMILY.evaluate(X[1:, 0]),
    "foreign family": lambda: core.refit(core.Design(X, HALF), FAMILY, ROWS[:1]),
    "foreign covariates": lambda: FAMILY.given(core.Design(X, HALF)),
    "few families": lambda: solve_paths([FAMILY], [RECIPE, RECIPE]),
    "family of other rows": lambda: solve_paths([FAMILY], [HALF]),
    "node too high": lambda: core.nodewise_mse(DESIGN, np.array([4]), FACTORS, 0.5, 1, None),
    "few variances": lambda: core.search_max(ONES, X, CONSTRAINT),
    "few directions": lambda: core.search_trace(ONES[:2], np.eye(2), CONSTRAINT),
    "short basis": lambda: core.search_eigenvalue(ONES, X[1:], CONSTRAINT),
    "few flags": lambda: core.closest_columns(DESIGN, np.array([0]), ONES, 1),
    "order too high": lambda: core.partial_correlations(X, ONES, 4, 0.1, 10),
}
REFUSAL = r"must|need|range|another|more|too high|rules out|may not"


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_refused(call):
    with pytest.raises(ValueError, match=REFUSAL):
        call()


MODEL = NoiseModel(prepare(read_data(X, None)), X[:, 0] + LABELS, learns=True)
PRIOR = sampler_prior(MODEL, FACTORS, np.arange(4))


def state(*terms, width=0, **entry):
    return core.State(np.array(terms), Entry(**entry), width)


# Each function, with valid arguments.
VALID = {
    "Noise": (partial(core.Noise, MODEL.plain.design), MODEL.options._asdict() | {"floor": 1e-8}),
    "Prior": (
        core.Prior,
        {
            "widths": ONES[:2],
            "log_shared_widths": [-ONES[:2]] * 2,
            "own_width": 0.1,
            "profiles": np.ones((2, 4)),
            "log_column_sets": -np.ones((2, 3)),
            "log_row_sets": -ONES[:2],
        },
    ),
    "climb": (MODEL.evidence.climb, {"prior": PRIOR, "state": state(0), "grow": True}),
    "pull": (MODEL.evidence.pull, {"prior": PRIOR, "state": state(0)}),
    "whiten_rows": (MODEL.evidence.whiten_rows, {"entry": Entry(), "values": X}),
    "sample_posterior": (
        partial(core.sample_posterior, MODEL.evidence),
        {
            "prior": PRIOR,
            "rows": ROWS[:2],
            "starts": [state(0, 4)],  # column 0 and row 0
            "pairs": [state(1, 2)],
            "tolerances": ONES[:1],
            "seed": 0,
            "threads": 1,
            "progress": None,
        },
    ),
    "grow_nests": (core.grow_nests, {"units": X, "probabilities": FACTORS, "draws": [[0], [3]]}),
}
BAD_STATES = [state(-1), state(14), state(0, 0), state(0, width=99), state(*range(4, 14))]
BAD_STATES += [state(0, **{part: option}) for part in Entry._fields for option in (-1, 99)]
# For an argument, values to put in its place, or functions that spoil the valid one.
BY_ROW = [lambda values: values[1:], lambda values: values * np.nan]
SPOILS = {
    "Noise": {
        "responses": [*BY_ROW, np.ones((10, 0))],
        "multipliers": [*BY_ROW, np.ones((10, 99))],
        "groups": [ROWS[1:], ROWS + 1, ROWS - 1],
        "groupings": [ONES[:0], lambda values: values - 1],
        "directions": [*BY_ROW, lambda values: values[:, 1:]],
        "backgrounds": [*BY_ROW, lambda values: values[:, 1:]],
        "log_priors": [lambda parts: [part[1:] for part in parts]],
        "fixed": [*BY_ROW, np.eye(10)],
        "dof": [0],
        "floor": [0, 1],
    },
    "Prior": {
        "widths": BY_ROW,
        "log_shared_widths": [[ONES[:2], ONES[:1]]],
        "own_width": [0, 1],
        "profiles": BY_ROW,
        "log_column_sets": [*BY_ROW, np.ones((2, 0))],
        "log_row_sets": [ONES[:0]],
    },
    "climb": {"state": BAD_STATES},
    "pull": {"state": BAD_STATES},
    "whiten_rows": {"entry": [Entry(background=99)], "values": [X[1:]]},
    "sample_posterior": {
        "prior": [sampler_prior(MODEL, FACTORS, np.arange(3))],
        "rows": [[0, 10], [-1, 0], [1, 0], [0, 0], [1]],
        "starts": [[], *([each] for each in BAD_STATES)],
        "pairs": [[state(1, 14)], [state(1, 13)]],
        "tolerances": [ONES[:0]],
    },
    "grow_nests": {"probabilities": [ONES], "draws": [[], [[4]], [[-1]]]},
}


@pytest.mark.parametrize(
    ("name", "argument"), [(name, argument) for name in SPOILS for argument in SPOILS[name]]
)
def test_one_spoilt_argument_of_the_model_or_the_sampler_is_refused(name, argument):
    function, valid = VALID[name]
    function(*valid.values())
    for spoil in SPOILS[name][argument]:
        spoilt = valid | {argument: spoil(valid[argument]) if callable(spoil) else spoil}
        with pytest.raises(ValueError, match=REFUSAL):
            function(*spoilt.values())

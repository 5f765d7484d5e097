"""The interface of the _core_<instruction set> modules. The headers in cpp/ document it."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from corrsel._support.types import Array, Indices

COPY_DISTANCE: float
EXACT_FIT: float
NODES_PER_TASK: int

class Recipe:
    def __init__(
        self,
        rows: Indices,
        multipliers: Array,
        centre: bool,
        standardize: bool,
        covariates: Sequence[int] = ...,
        former_norms: Array | None = None,
    ) -> None: ...

class Design:
    means: Array
    deviations: Array
    scales: Array
    norms: Array
    independent_covariates: list[int]
    def __init__(self, X: Array, recipe: Recipe) -> None: ...
    def response(self, y: Array, /) -> tuple[Array, float]: ...
    def columns(self, columns: Indices, /) -> Array: ...
    def dense(self) -> Array: ...
    def rough_units(self) -> NDArray[np.float32]: ...
    def multiply(self, vectors: Array, /) -> Array: ...
    def copy_labels(self) -> Indices: ...

class Penalty:
    @staticmethod
    def elastic_net(l1: float, ridge: float) -> Penalty: ...
    @staticmethod
    def scad(concavity: float, /) -> Penalty: ...
    @staticmethod
    def mcp(concavity: float, /) -> Penalty: ...

class Family:
    @staticmethod
    def binomial(recipe: Recipe, labels: Array, /) -> Family: ...
    @staticmethod
    def cox(recipe: Recipe, times: Array, events: Array, strata: Indices, /) -> Family: ...
    def given(self, design: Design, /) -> Family: ...
    def evaluate(self, fitted: Array, /) -> Evaluation: ...
    def hessian(self, columns: Array, coef: Array, /) -> Array: ...

class Evaluation:
    deviance: float
    intercept: float
    mean_curvature: float
    fitted: Array
    residual: Array

class Grid:
    def __init__(
        self,
        alphas: Array,
        relative: bool,
        trace: bool,
        max_features: int,
        open_ended: bool = False,
    ) -> None: ...

class Path:
    alphas: Array
    starts: Indices
    indices: Indices
    values: Array
    intercepts: Array
    deviances: Array
    mse: Array  # the deviances, by their name under least squares
    unconverged: list[int]
    cut_off: bool

class Constraint:
    def __init__(self, loadings: Array, use_minimum: bool, threshold: float) -> None: ...

def solve_path(
    design: Design,
    y: Array | Family,
    penalty: Penalty,
    factors: Array,
    grid: Grid,
    tolerance: float,
    /,
) -> Path: ...
def solve_paths(
    X: Array,
    y: Array | Sequence[Family],
    recipes: Sequence[Recipe],
    penalty: Penalty,
    factors: Array,
    grid: Grid,
    tolerance: float,
    threads: int,
    progress: Callable[[int], object] | None,
    /,
) -> list[Path]: ...
def score_path(
    design: Design, y: Array | Family, path: Path, refit: bool, ridge: float = 0
) -> Path: ...
def refit(design: Design, y: Array | Family, support: Indices, ridge: float = 0) -> Path: ...
def nodewise_mse(
    design: Design,
    nodes: Indices,
    factors: Array,
    level: float,
    threads: int,
    progress: Callable[[int], object] | None,
    /,
) -> Array: ...
def search_max(
    variances: Array, downdates: Array, constraint: Constraint, /
) -> tuple[Indices, Array]: ...
def search_trace(
    squares: Array, lower_basis: Array, constraint: Constraint, /
) -> tuple[Indices, Array]: ...
def search_determinant(
    squares: Array, lower_basis: Array, constraint: Constraint, /
) -> tuple[Indices, Array]: ...
def search_eigenvalue(
    squares: Array, lower_basis: Array, constraint: Constraint, /
) -> tuple[Indices, Array]: ...
def closest_columns(
    design: Design, columns: Indices, eligible: Array, count: int, /
) -> list[list[int]]: ...
def likely_partners(design: Design, eligible: Array, /) -> Indices: ...
def partial_correlations(
    columns: Array, y: Array, order: int, threshold: float, max_tests: int, /
) -> tuple[Array, int, bool]: ...
def for_each(
    count: int,
    task: Callable[[int], object],
    threads: int,
    progress: Callable[[int], object] | None,
    /,
) -> None: ...

CHAINS: int
SWEEPS_PER_ROUND: int

DILUTION_RIDGE: float

class State:
    terms: Indices
    entry: list[int]
    def __init__(self, terms: Indices, entry: Sequence[int], width: int, /) -> None: ...

class Prior:
    def __init__(
        self,
        widths: Array,
        log_shared_widths: Sequence[Array],
        own_width: float,
        profiles: Array,
        log_column_sets: Array,
        log_row_sets: Array,
        /,
    ) -> None: ...

class Noise:
    def __init__(
        self,
        design: Design,
        responses: Array,
        multipliers: Array,
        groups: Indices,
        groupings: Array,
        directions: Array,
        backgrounds: Array,
        log_priors: Sequence[Array],
        fixed: Array,
        dof: int,
        family: Family | None,
        observations: float,
        floor: float,
        /,
    ) -> None: ...
    def climb(self, prior: Prior, start: State, grow: bool, /) -> tuple[State, float]: ...
    def pull(self, prior: Prior, state: State, /) -> Array: ...
    def mode(self, prior: Prior, state: State, /) -> tuple[Array, float, float]: ...
    def working_response(self, entry: Sequence[int], /) -> Array: ...
    def whiten_rows(self, entry: Sequence[int], values: Array, /) -> Array: ...

def log_symmetric_polynomials(weights: Array, degree: int, /) -> Array: ...

class Samples:
    probabilities: Array
    standard_errors: Array
    rounds: int
    starts: Indices
    terms: Indices
    entries: Indices
    profiles: Indices
    means: Array
    coefficients: Array
    sigmas: Array
    response_gains: Array
    curvatures: Array

def sample_posterior(
    noise: Noise,
    prior: Prior,
    rows: Indices,
    starts: Sequence[State],
    pairs: Sequence[State],
    tolerances: Array,
    seed: int,
    threads: int,
    progress: Callable[[int], object] | None,
    /,
) -> Samples: ...

LEAST_COVER: float

class Nest:
    members: list[int]
    covers: list[float]
    purities: list[float]

def grow_nests(
    units: Array, probabilities: Array, draws: Sequence[Sequence[int]], /
) -> list[Nest]: ...

"""Checks on parameters. Every message names the parameter, its value and what is allowed."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np
from joblib import cpu_count, effective_n_jobs
from sklearn.utils import check_random_state

from corrsel._support.runtime import Runtime
from corrsel._support.types import Array, Seed


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    raise ValueError(f"{name} must be {allowed}; got {value!r}.")


def check_option(name: str, value: object, options: Collection[str]) -> None:
    if not (isinstance(value, str) and value in options):
        refuse(name, value, "one of " + ", ".join(map(repr, options)))


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        refuse(name, value, "True or False")


def check_integer(name: str, value: Any, low: int, high: float = math.inf) -> None:
    if isinstance(value, bool) or not (isinstance(value, Integral) and low <= int(value) <= high):
        bounds = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        refuse(name, value, f"an integer {bounds}")


def check_number(name: str, value: Any, interval: str) -> None:
    """`interval` is written as in mathematics, such as "(0, 1]" or "[0, inf)"."""
    if isinstance(value, bool) or not (isinstance(value, Real) and _inside(value, interval)):
        refuse(name, value, f"a number in {interval}")


def as_numbers(name: str, value: Any, interval: str) -> Array:
    """Return one number or a sequence of them as a vector, all inside `interval`."""
    values = np.atleast_1d(value)
    if values.ndim != 1 or values.size == 0 or values.dtype.kind not in "iuf":
        refuse(name, value, f"one or more numbers in {interval}")
    outside = ~_inside(values, interval)
    if outside.any():
        refuse(name, values[outside][0].item(), f"made of numbers in {interval}")
    return values.astype(np.float64)


def _inside(value: Any, interval: str) -> Any:
    low, high = map(float, interval[1:-1].split(","))
    above = value >= low if interval[0] == "[" else value > low
    below = value <= high if interval[-1] == "]" else value < high
    return above & below


def read_runtime(n_jobs: int | None, verbose: bool | int, random_state: Seed) -> Runtime:
    """Read scikit-learn's usual parameters. A negative `n_jobs` counts back from all cores."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        refuse("n_jobs", n_jobs, "a positive integer, -1 for all cores, or None")
    # joblib's parallel_config may count the cores of a whole cluster.
    threads = n_jobs or effective_n_jobs(None)
    if n_jobs is None and threads > 1:
        threads = min(threads, cpu_count())
    if threads < 0:
        threads = max(1, cpu_count() + 1 + threads)
    if random_state is None:
        random_state = check_random_state(None)  # NumPy's global state
    if isinstance(random_state, np.random.Generator | np.random.RandomState):
        random_state = int(random_state.random() * 2**53)
    check_integer("random_state", random_state, 0)
    return Runtime(min(threads, 1024), bool(verbose), int(random_state))

import numpy as np
import pytest
from sklearn.linear_model import lasso_path

from bench import peers
from bench.speed.inputs import Problem, make_problem
from bench.speed.optimality import worst_violation
from bench.speed.report import Row, format_suite
from bench.speed.runner import Effort, Solver, Timing, measure
from bench.speed.suites import Suite

# corrsel's own environment has scikit-learn, so this needs no peers.
LARS = Solver("lars", "corrsel", "sklearn_lars_path", order="C")


@pytest.mark.parametrize(
    ("penalty", "solution"),
    [
        ("lasso", [0, -0.5, 1.5, 4]),
        ("scad", [0, -0.5, (2.7 * 2.5 - 3.7) / 1.7, 5]),
        ("mcp", [0, -0.75, 2.25, 5]),
    ],
)
def test_violation_is_zero_only_at_the_thresholded_solution(penalty, solution):
    alpha = 0.1
    X = 2 * np.eye(4)  # orthonormal columns, for which each penalty has a closed form
    y = X @ [0.5, -1.5, 2.5, 5] * alpha

    def violation(coef):
        return worst_violation(X, y, np.array([alpha]), alpha * np.c_[coef], penalty)

    assert violation(solution) < 1e-12
    assert violation(np.add(solution, [0, 0, 0, 0.25])) == pytest.approx(0.25)
    assert violation(np.multiply(solution, [1, 0, 1, 1])) == pytest.approx(0.5)


def test_the_grid_starts_at_the_last_empty_model():
    problem = make_problem("block")
    alphas = problem.alphas[0] * np.array([1, 0.999])
    _, coef, _ = lasso_path(problem.X, problem.y, alphas=alphas, tol=1e-12)
    assert (np.abs(coef) > 1e-12).any(axis=0).tolist() == [False, True]


def test_a_path_survives_the_trip_to_a_worker_and_back():
    timing = measure(LARS, make_problem("independent"), "lasso", Effort(1, 0, 600))
    assert timing.violation < 1e-6
    assert timing.unsolved == 0


def test_a_solver_past_the_time_limit_has_no_timing():
    assert measure(LARS, make_problem("independent"), "lasso", Effort(1, np.inf, 0.01)) is None


def test_speedups_are_against_the_fastest_peer_and_the_fastest_finisher():
    solvers = (Solver("ours", "corrsel", ""), Solver("a", "r", ""), Solver("b", "python", ""))

    def row(name, n_features, *timings):
        problem = Problem(name, np.empty((2, n_features)), np.empty(2), np.empty(0))
        return Row(problem, dict(zip(solvers, timings, strict=True)))

    rows = [
        row("first", 20, Timing(1), Timing(2, 0.03, unsolved=5), Timing(9)),
        row("second", 30, Timing(1), None, Timing(8)),
        row("narrow", 2, Timing(2), Timing(1), Timing(3)),
    ]
    table = format_suite(Suite("Title", (), solvers), rows)
    assert "| first, 2 x 20 | 1000 | 2000 (3e-02, 5 unsolved) | 9000 |" in table
    assert "| second, 2 x 30 | 1000 | time limit | 8000 |" in table
    assert "| **Geometric mean, wide** | 4x | 8.49x |" in table
    assert "| **Geometric mean, all** | 2x | 3.3x |" in table


def test_a_failed_installation_leaves_nothing_behind(monkeypatch, tmp_path):
    def fail_halfway(*_, **__):
        (tmp_path / "python").mkdir()
        raise OSError("disk full")

    monkeypatch.setattr(peers, "FOLDER", tmp_path)
    monkeypatch.setattr(peers.subprocess, "run", fail_halfway)
    with pytest.raises(OSError, match="disk full"):
        peers.python()
    assert not (tmp_path / "python").exists()

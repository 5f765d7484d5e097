"""Markdown tables of timings and speed-ups."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import geometric_mean

from bench.speed.inputs import Problem
from bench.speed.runner import Solver, Timing
from bench.speed.suites import Suite
from bench.tables import number, table

LEGEND = """\
Milliseconds on one thread, best of the repeats. In brackets: the worst violation of the optimality
conditions as a fraction of alpha, then any alphas left unsolved. A speed-up is the peer's time over
corrsel's, however inexact the peer; a finisher is a peer that solved every alpha. Held-out inputs
are marked *, and wide ones have p >= 10n."""


@dataclass(frozen=True)
class Row:
    """Every solver's timing on one problem; None where it ran into the time limit."""

    problem: Problem
    timings: dict[Solver, Timing | None]


_GROUPS: dict[str, Callable[[Problem], bool]] = {
    "all": lambda problem: True,
    "wide": lambda problem: problem.is_wide,
    "wide and held out": lambda problem: problem.is_wide and problem.is_held_out,
}


def format_suite(suite: Suite, rows: list[Row]) -> str:
    """Return a suite's heading, its timings and, if peers and corrsel both ran, the speed-ups."""
    header = ["Input", *(solver.name for solver in suite.solvers)]
    body = [[_label(row.problem), *map(format_timing, row.timings.values())] for row in rows]
    parts = [f"### {suite.title}", table(header, body)]
    if comparisons := _comparisons(suite):
        parts.append(_speedup_table(comparisons, rows))
    return "\n\n".join(parts)


def format_timing(timing: Timing | None) -> str:
    """Return one cell of the table."""
    if timing is None:
        return "time limit"
    milliseconds = number(1000 * timing.seconds)
    if timing.violation is None:
        return milliseconds
    unsolved = f", {timing.unsolved} unsolved" if timing.unsolved else ""
    return f"{milliseconds} ({timing.violation:.0e}{unsolved})"


_Rivals = Callable[[Solver, Timing], bool]
_Comparisons = dict[str, tuple[Solver, _Rivals]]


def _comparisons(suite: Suite) -> _Comparisons:
    def only(peer: Solver) -> _Rivals:
        return lambda solver, _: solver == peer

    peers = [solver for solver in suite.solvers if solver.is_peer]
    rivals: dict[str, _Rivals] = {
        "fastest peer": lambda solver, _: solver.is_peer,
        # pycasso stops at a saturated fit, and has no option to go on.
        "fastest finisher": lambda solver, timing: solver.is_peer and not timing.unsolved,
    }
    if suite.against_each_peer:
        rivals = {peer.name: only(peer) for peer in peers}
    return {
        f"{ours.name} against {name}": (ours, is_rival)
        for name, is_rival in rivals.items()
        for ours in suite.solvers
        if peers and not ours.is_peer
    }


def _speedup_table(comparisons: _Comparisons, rows: list[Row]) -> str:
    def line(label: str, members: list[Row]) -> list[str]:
        return [label, *(_mean_speedup(members, *pair) for pair in comparisons.values())]

    body = [line(_label(row.problem), [row]) for row in rows]
    previous: list[str] = []
    for group, contains in _GROUPS.items():
        members = [row for row in rows if contains(row.problem)]
        names = [row.problem.name for row in members]
        if len(members) > 1 and names != previous:
            body.append(line(f"**Geometric mean, {group}**", members))
        previous = names
    return table(["Speed-up", *comparisons], body)


def _mean_speedup(rows: list[Row], ours: Solver, is_rival: _Rivals) -> str:
    speedups = []
    for row in rows:
        peer_seconds = [
            timing.seconds
            for solver, timing in row.timings.items()
            if timing and is_rival(solver, timing)
        ]
        our_timing = row.timings[ours]
        if our_timing is None or not peer_seconds:
            return "unknown"
        speedups.append(min(peer_seconds) / our_timing.seconds)
    return f"{number(geometric_mean(speedups))}x"


def _label(problem: Problem) -> str:
    mark = "*" if problem.is_held_out else ""
    return f"{problem.name}{mark}, {problem.X.shape[0]} x {problem.X.shape[1]}"

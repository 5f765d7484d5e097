"""Time corrsel beside its peers, and print Markdown tables.

Peers are installed under bench/.peers/ on first use, and real data sets are downloaded.
"""

import argparse
import sys
from dataclasses import replace

from bench import peers
from bench.speed.inputs import make_problem
from bench.speed.report import LEGEND, Row, format_suite, format_timing
from bench.speed.runner import Effort, measure
from bench.speed.suites import SUITES, Suite
from bench.tables import publish

_INPUTS = dict.fromkeys(name for suite in SUITES.values() for name in suite.inputs)
_SOLVERS = {solver.name: solver for suite in SUITES.values() for solver in suite.solvers}


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.speed", description=__doc__)
    for flag, names in (("--suites", SUITES), ("--inputs", _INPUTS), ("--solvers", _SOLVERS)):
        parser.add_argument(
            flag, nargs="+", choices=names, default=list(names), metavar="NAME", help="%(choices)s"
        )
    parser.add_argument("--no-peers", action="store_true", help="time corrsel alone")
    parser.add_argument("--repeats", type=int, default=5, help="least timed runs (default: 5)")
    parser.add_argument(
        "--min-seconds", type=float, default=0.5, help="least time to repeat for (default: 0.5)"
    )
    parser.add_argument(
        "--time-limit", type=float, default=90, help="seconds for a solver's process (default: 90)"
    )
    parser.add_argument(
        "--quick", action="store_true", help="corrsel alone on one small input, with no downloads"
    )
    parser.add_argument("--publish", action="store_true", help="renew the tables of docs/speed.md")
    if parser.parse_args().quick:
        solvers = ["corrsel", "corrsel-F"]
        parser.set_defaults(solvers=solvers, inputs=["independent"], repeats=1, min_seconds=0)
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def _narrow(suite: Suite, options: argparse.Namespace) -> Suite:
    solvers = [solver for solver in suite.solvers if not (options.no_peers and solver.is_peer)]
    return replace(
        suite,
        inputs=tuple(name for name in suite.inputs if name in options.inputs),
        solvers=tuple(solver for solver in solvers if solver.name in options.solvers),
    )


def _run_row(suite: Suite, name: str, effort: Effort) -> Row:
    """Run all solvers on one input before the next, so that a change of load affects all alike."""
    row = Row(make_problem(name, suite.family), {})
    for solver in suite.solvers:
        row.timings[solver] = timing = measure(solver, row.problem, suite.penalty, effort)
        print(f"{suite.title}, {name}, {solver.name}: {format_timing(timing)}", file=sys.stderr)
    return row


def main() -> None:
    options = _parse_options()
    effort = Effort(options.repeats, options.min_seconds, options.time_limit)
    narrowed = {key: _narrow(SUITES[key], options) for key in options.suites}
    suites = {key: suite for key, suite in narrowed.items() if suite.inputs and suite.solvers}
    if not suites:
        sys.exit("None of those suites has one of those inputs and one of those solvers.")

    print(LEGEND)
    if any(solver.is_peer for suite in suites.values() for solver in suite.solvers):
        print(f"\nPeers: {', '.join(peers.R_PACKAGES + peers.PYTHON_PACKAGES)}.")
    for key, suite in suites.items():
        text = format_suite(suite, [_run_row(suite, name, effort) for name in suite.inputs])
        print(f"\n{text}", flush=True)
        if options.publish:
            publish("speed", key, text)


if __name__ == "__main__":
    main()

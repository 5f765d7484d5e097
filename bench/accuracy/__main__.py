"""Compare corrsel's selections and predictions with its peers', and renew docs/accuracy.md.

Peers are installed under bench/.peers/ on first use, and real data sets are downloaded.
"""

import argparse

from bench import peers
from bench.accuracy import report
from bench.accuracy.designs import DESIGNS, FIRST_REPORTED_SEED
from bench.accuracy.external import EXTERNAL
from bench.accuracy.methods import METHODS
from bench.accuracy.prediction import predict_all
from bench.accuracy.selection import score_all
from bench.tables import DOCS, publish, table

_REPLICATES = 20
_SPLITS = 2
_NAMES = [*METHODS, *EXTERNAL]


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.accuracy", description=__doc__)
    parser.add_argument("--jobs", type=int, default=-1, help="processes (default: all cores)")
    trial = parser.add_argument_group("a trial, on seeds for development, which only prints F1")
    trial.add_argument("--designs", nargs="+", choices=DESIGNS, metavar="NAME", help="%(choices)s")
    trial.add_argument("--methods", nargs="+", choices=_NAMES, metavar="NAME", help="%(choices)s")
    trial.add_argument("--replicates", type=int, default=20, help="(default: 20)")
    trial.add_argument("--quick", action="store_true", help="one small design, with no R")
    if parser.parse_args().quick:
        methods = [*METHODS, "LassoCV", "abess"]
        parser.set_defaults(designs=["exchangeable, 0.8"], methods=methods, replicates=2, jobs=1)
    return parser.parse_args()


def _try(designs: list[str], methods: list[str], replicates: int, jobs: int) -> None:
    results = score_all(designs, methods, range(replicates), jobs)
    body = [[d, *(f"{results[d, method].f1.mean():.2f}" for method in methods)] for d in designs]
    print(table(["Design", *methods], body))


def _renew_the_page(jobs: int) -> None:
    peers.rscript()  # installed here, or the processes would race to do it
    peers.millipede_python()
    seeds = range(FIRST_REPORTED_SEED, FIRST_REPORTED_SEED + _REPLICATES)
    results = score_all(list(DESIGNS), _NAMES, seeds, jobs)
    tables = report.selection_tables(results)
    tables["prediction"] = report.prediction_table(predict_all(seeds[:_SPLITS], jobs))
    for name, text in tables.items():
        publish("accuracy", name, text)
    report.calibration_figure(results).savefig(DOCS / "generated" / "calibration.png", dpi=110)


def main() -> None:
    options = _parse_options()
    if options.designs or options.methods:
        designs, methods = options.designs or list(DESIGNS), options.methods or _NAMES
        _try(designs, methods, options.replicates, options.jobs)
    else:
        _renew_the_page(options.jobs)


if __name__ == "__main__":
    main()

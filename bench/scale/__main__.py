"""Measure corrsel alone, with one BLAS thread, and print Markdown. Needs Linux and 5 GB."""

import argparse
import warnings

from threadpoolctl import threadpool_limits

from bench.scale import interfaces, sizes
from bench.scale.measure import Effort
from bench.tables import publish

_PARTS = {
    part.__name__: part
    for part in (
        interfaces.estimators,
        interfaces.many_responses,
        interfaces.repeated_fits,
        interfaces.import_time,
        sizes.threads,
        sizes.columns,
        sizes.nodewise,
        sizes.components,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.scale", description=__doc__)
    parser.add_argument(
        "--parts", nargs="+", choices=_PARTS, default=_PARTS, metavar="NAME", help="%(choices)s"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="on small inputs, once each")
    mode.add_argument("--publish", action="store_true", help="renew the tables of docs/speed.md")
    options = parser.parse_args()
    effort = Effort(100, 1, 0) if options.quick else Effort()
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        for name in options.parts:
            text = _PARTS[name](effort)
            print(f"{text}\n", flush=True)
            if options.publish:
                publish("speed", name, text)


if __name__ == "__main__":
    main()

"""Rerun the experiments of the GCS paper and the SPAC talk, and renew docs/papers.md.

Real data sets are downloaded on first use.
"""

import argparse
import sys
import time
from io import BytesIO

from matplotlib.figure import Figure
from PIL import Image

from bench.papers import gcs_known, gcs_unknown, spac
from bench.papers.simulation import Runner
from bench.tables import DOCS, publish

EXPERIMENTS = {
    "gcs-figure-2": gcs_known.figure_2,
    "gcs-figure-3": gcs_known.figure_3,
    "gcs-figure-4": gcs_known.figure_4,
    "gcs-figure-5": gcs_unknown.figure_5,
    "gcs-figure-a1": gcs_known.figure_a1,
    "gcs-figure-a2": gcs_unknown.figure_a2,
    "gcs-table-1": gcs_known.table_1,
    "gcs-table-2": gcs_known.table_2,
    "gcs-table-4": gcs_unknown.table_4,
    "spac-table-1": spac.table_1,
    "spac-table-2": spac.table_2,
    "spac-table-3": spac.table_3,
    "spac-curves": spac.signal_curves,
}


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.papers", description=__doc__)
    parser.add_argument(
        "--experiments",
        nargs="+",
        choices=EXPERIMENTS,
        default=list(EXPERIMENTS),
        metavar="NAME",
        help="%(choices)s",
    )
    parser.add_argument("--jobs", type=int, default=-1, help="processes (default: all cores)")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="a check of the code: no downloads, and no files written",
    )
    options = parser.parse_args()
    if options.jobs == 0:
        parser.error("--jobs must not be 0")
    return options


def _png(figure: Figure) -> bytes:
    """With a palette the file is about a third of the size."""
    full, small = BytesIO(), BytesIO()
    figure.savefig(full, dpi=90)
    Image.open(full).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
        small, "png", optimize=True
    )
    return small.getvalue()


def main() -> None:
    options = _parse_options()
    runner = Runner(options.jobs, options.quick)
    for experiment in options.experiments:
        start = time.perf_counter()
        for name, output in EXPERIMENTS[experiment](runner):
            if isinstance(output, str):
                print(f"## {name}\n\n{output}\n", flush=True)
                if not options.quick:
                    publish("papers", name, output)
            else:
                image = _png(output)
                if not options.quick:
                    (DOCS / "generated" / f"papers-{name}.png").write_bytes(image)
        print(f"{experiment}: {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()

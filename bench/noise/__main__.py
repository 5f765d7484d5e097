"""Run the defaults on data that break the textbook's noise, and renew docs/noise.md."""

from itertools import product

import numpy as np
from joblib import Parallel, delayed

from bench.noise import measure, nulls
from bench.pages import Page
from bench.tables import table


def _nulls(cases: dict[str, list], seeds: range, parallel: Parallel) -> str:
    body = []
    for label, family in cases.items():
        rates = parallel(delayed(measure.on_null)(case, seeds) for case in family)
        names = [case.__name__.replace("_", " ") for case in family] + [f"**Mean, {label}**"]
        values = [list(each.values()) for each in rates]
        values.append(np.mean(values, axis=0))
        body += [
            [name, *(f"{v:.2f}" for v in row)] for name, row in zip(names, values, strict=True)
        ]
    return table(["Case", *rates[0]], body)


def _spoilt(seeds: range, parallel: Parallel) -> str:
    cells = product(measure.SPOILERS, measure.DESIGNS)
    f1 = np.array(parallel(delayed(measure.on_signals)(d, s, seeds) for s, d in cells))
    means = f1.reshape(len(measure.SPOILERS), -1, len(measure.ON_SIGNALS)).mean(axis=1)
    body = [
        [
            name,
            *(
                f"{value:.2f} ({value / clean:.0%})"
                for value, clean in zip(row, means[0], strict=True)
            ),
        ]
        for name, row in zip(measure.SPOILERS, means, strict=True)
    ]
    return table(["Noise", *measure.ON_SIGNALS], body)


def _mice(seeds: range, parallel: Parallel) -> str:
    header = [
        "Trait",
        "n",
        "Noise",
        "Signals (chromosome: Mb)",
        "Slab's markers",
        "Lasso's markers",
    ]
    traits = table(header, parallel(delayed(measure.on_mice)(trait) for trait in ("HDL", "ALP")))
    halves = parallel(delayed(measure.on_pedigree)(seeds[first::2]) for first in (0, 1))
    slab, lasso = np.concatenate(halves).sum(axis=0)
    return (
        f"{traits}\n\nOf {len(seeds)} traits drawn from the pedigree alone, spike and slab "
        f"selected a marker in {slab}\nand the Lasso in {lasso}."
    )


def main() -> None:
    options = Page.parse("noise", __doc__, ("nulls", "spoilt", "mice"))
    if options.quick:
        return print(_nulls({"quick": [nulls.covariates_regressed_out]}, range(2), Parallel(1)))

    parallel = Parallel(options.jobs)
    cases = {"developed on": nulls.DEVELOPED} | (
        {} if options.trial else {"held out": nulls.HELD_OUT}
    )
    tables = {
        "nulls": lambda: _nulls(cases, options.seeds(100), parallel),
        "spoilt": lambda: _spoilt(options.seeds(20), parallel),
        "mice": lambda: _mice(options.seeds(20), parallel),
    }
    options.renew(tables)


if __name__ == "__main__":
    main()

"""Check credible sets, intervals and Monte Carlo errors, and renew docs/signals.md."""

from collections import Counter

import numpy as np
from joblib import Parallel, delayed

from bench import peers
from bench.pages import Page
from bench.signals import measure
from bench.signals.designs import BLOCKS, FAMILIES
from bench.tables import table


def _totals(
    families: dict, seeds: range, with_peer: bool, parallel: Parallel
) -> dict[str, Counter]:
    """By design. A family of several gives each half of the seeds."""
    cells = {
        design: seeds[: len(seeds) // min(len(family), 2)]
        for family in families.values()
        for design in family
    }
    totals = {design: Counter() for design in cells}
    for method in [measure.ours, measure.theirs][: 1 + with_peer]:
        results = parallel(delayed(method)(*cell) for cell in cells.items())
        for design, result in zip(cells, results, strict=True):
            totals[design].update(result)
    return totals


def _row(label: str, totals: Counter) -> list[str]:
    def share(part: str, whole: str) -> str:
        return f"{totals[part] / max(totals[whole], 1):.2f} of {totals[whole]}"

    true = [share(f"{name} true", f"{name} sets") for name in ("95%", "FDR", "susieR")]
    power = [f"{totals[f'{name} power']:.0f}" for name in ("95%", "FDR", "susieR")]
    return [label, *true, *power, share("covered", "95% true")]


def _sets(families: dict, seeds: range, with_peer: bool, parallel: Parallel) -> str:
    totals = _totals(families, seeds, with_peer, parallel)
    by_family = {name: sum(map(totals.get, family), Counter()) for name, family in families.items()}
    everything = sum(totals.values(), Counter())
    methods = "95% sets", "FDR 0.1", "susieR"
    header = [
        "Family",
        *(f"True: {m}" for m in methods),
        *(f"Power: {m}" for m in methods),
        "Intervals",
    ]
    body = [_row(*each) for each in (by_family | {"**All**": everything}).items()]
    sums = [
        f"{totals[n]['block sum'] / totals[n]['fits']:.2f} in the {n}"
        for n in BLOCKS
        if n in totals
    ]
    return (
        f"{table(header, body)}\n\nOne cause has probabilities that sum to {', '.join(sums)}.\n"
        f"Spike and slab warned in {everything['warned']} of its {everything['fits']} fits."
    )


def _hard_cases(seeds: range, parallel: Parallel) -> str:
    alone, beside = np.sum(parallel(map(delayed(measure.beside_a_giant), seeds[:20])), axis=0)
    pairs = parallel(map(delayed(measure.opposed_pair), seeds[:10]))
    return (
        f"- Of {5 * len(seeds[:20])} effects of z = 5, it selects {alone} alone and {beside} "
        "beside one 300 times as large.\n- It selects both of an opposed pair at r = 0.95, among "
        f"20,000 columns, in {sum(pairs)} of {len(pairs)} fits."
    )


def _errors(seeds: range, parallel: Parallel) -> str:
    body = []
    for design in "locus", "mice", "block of 100", "gasoline", "alon", "riboflavin":
        results = parallel(delayed(measure.spread)(design, seed) for seed in seeds[:6])
        quiet = np.array([result[:2] for result in results if not result[2]]).reshape(-1, 2)
        pooled, worst = (
            quiet[:, 0].sum() / quiet[:, 1].sum(),
            (quiet[:, 0] / quiet[:, 1]).max(initial=0),
        )
        body.append(
            [design, f"{len(quiet)} of {len(results)}", f"{pooled**0.5:.2f}", f"{worst**0.5:.2f}"]
        )
    return table(["Design", "Problems with no warning", "Spread over stated error", "Worst"], body)


def main() -> None:
    options = Page.parse("signals", __doc__, ("sets", "hard", "errors"))
    if options.quick:
        return print(_sets({"quick": ["block of 15"]}, range(2), False, Parallel(1)))
    seeds = options.seeds(40)
    if not options.trial:
        peers.rscript()  # installed here, or the processes would race to do it
    parallel = Parallel(options.jobs)
    tables = {
        "sets": lambda: _sets(FAMILIES, seeds, not options.trial, parallel),
        "hard": lambda: _hard_cases(seeds, parallel),
        "errors": lambda: _errors(seeds, parallel),
    }
    options.renew(tables)


if __name__ == "__main__":
    main()

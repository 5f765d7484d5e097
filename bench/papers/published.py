"""The sources' figures, as rows to set beside ours."""

from math import sqrt

import pandas as pd

from bench.papers.report import estimate

Pairs = list[tuple[float, float]]


def _estimates(row: Pairs, count: int) -> list[str]:
    """The paper gives each mean with a standard deviation over `count` replicates."""
    return [estimate(mean, sd / sqrt(count), 3) for mean, sd in row]


def _overlaps(rows: dict[float, Pairs]) -> pd.Series:
    return pd.Series({r: " / ".join(_estimates(row, 30)) for r, row in rows.items()})


def _paper(columns: list[str], rows: dict[str, Pairs]) -> pd.DataFrame:
    texts = {(label, "**Paper**"): _estimates(row, 20) for label, row in rows.items()}
    return pd.DataFrame(texts, index=columns).T


def _talk(columns: list[str], rows: dict[float, Pairs]) -> pd.DataFrame:
    texts = {
        (label, "**Talk**"): [f"{fnr:.3f} / {fpr:.3f}" for fnr, fpr in row]
        for label, row in rows.items()
    }
    return pd.DataFrame(texts, index=columns).T


# fmt: off
# Precision, then recall, for each r.
GCS_TABLE_1 = _overlaps({
    0.8: [(0.848, 0.037), (0.807, 0.046)],
    0.6: [(0.832, 0.039), (0.806, 0.045)],
    0.4: [(0.824, 0.053), (0.800, 0.060)],
    0.2: [(0.839, 0.032), (0.821, 0.041)],
})
GCS_TABLE_2 = _overlaps({
    0.5: [(0.865, 0.033), (0.892, 0.040)],
    1.0: [(0.873, 0.035), (0.908, 0.031)],
    2.0: [(0.856, 0.040), (0.896, 0.033)],
    3.0: [(0.845, 0.040), (0.886, 0.036)],
})
GCS_TABLE_4 = _paper(["GCS", "MCP", "SCAD", "Elastic net", "Adaptive", "Lasso"], {
    "pomeroy": [(.163, .075), (.0659, .056), (.0875, .087),
                (.0934, .034), (.0910, .034), (.0962, .036)],
    "west": [(.149, .109), (.0767, .0708), (.133, .0968),
             (.104, .0387), (.0967, .0314), (.103, .0394)],
    "subramanian": [(.154, .113), (.119, .0814), (.131, .114),
                    (.0987, .0397), (.0946, .0419), (.101, .0394)],
    "alon": [(.152, .056), (.1, .079), (.11, .0882),
             (.09, .037), (.0731, .024), (.081, .035)],
    "golub": [(.201, .064), (.048, .051), (.029, .045),
              (.199, .112), (.120, .055), (.199, .112)],
    "riboflavin": [(.123, .093), (.083, .071), (.135, .129),
                   (.0903, .037), (.073, .024), (.0809, .0351)],
})

# FNR and FPR, for each signal.
SPAC_TABLE_1 = _talk(["Lasso", "Adaptive", "SCAD"], {
    0.3: [(.827, .082), (.952, .024), (.925, .013)],
    1.0: [(.860, .183), (.968, .054), (.982, .017)],
})
_TABLE_2 = {
    0.1: [(.896, .018), (.746, .011), (.935, .007), (.840, .006),
          (.550, .151), (.417, .117), (.965, .007)],
    0.3: [(.327, .048), (.150, .031), (.532, .016), (.311, .009),
          (.376, .028), (.213, .015), (.876, .013)],
    0.5: [(.049, .056), (.019, .035), (.153, .013), (.036, .004),
          (.109, .009), (.040, .003), (.839, .017)],
    0.8: [(.004, .066), (.000, .035), (.014, .009), (.001, .002),
          (.029, .004), (.001, .000), (.814, .019)],
}
_PAIRS = ["Lasso", "SPAC-Lasso", "Adaptive", "SPAC-adaptive", "SCAD", "SPAC-SCAD"]
SPAC_TABLE_2 = _talk([*_PAIRS, "PC-simple"], _TABLE_2)
SPAC_LASSO_ERRORS = {signal: sum(row[1]) for signal, row in _TABLE_2.items()}
SPAC_TABLE_3 = pd.DataFrame({
    ("Selected", "**Talk**"): ["13", "11", "5", "5", "22", "19", "3"],
    ("SD of selected", "**Talk**"): ["13.97", "9.14", "4.30", "3.71", "3.44", "2.32", "0.49"],
    ("Test error", "**Talk**"):
        ["0.0971", "0.0877", "0.1000", "0.0858", "0.1469", "0.1109", "0.1036"],
}, index=[*_PAIRS, "PC-Lasso"]).T
# fmt: on

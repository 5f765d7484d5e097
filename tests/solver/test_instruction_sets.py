"""Each build of the core that this processor can run gives the same supports."""

import os
import subprocess
import sys

import pytest

from corrsel._support.native import SUPPORTED

SCRIPT = """
import corrsel
from corrsel._support.native import core
X, y, _ = corrsel.datasets.make_autoregressive(60, 900)
for penalty in "lasso", "enet", "scad", "mcp":
    print(corrsel.fit_path(X, y, penalty).coef.indices.tolist())
for model in corrsel.GCSRegression(), corrsel.SPACRegression(), corrsel.StabilitySelection():
    print(model.fit(X, y).summary().index.tolist())
# Rounding sends the chains down other paths, so they can agree only where the data are clear.
X, y, _ = corrsel.datasets.make_independent(80, 300, 3, signal=2, noise=0.5)
X[:, 9] = X[:, 0] + 0.01 * X[:, 9]
y[7] += 30
model = corrsel.SpikeSlabRegression().fit(X, y)
print(sorted(sorted(group.indices) for group in model.groups_), *model.noise_.outliers)
print(core.__name__)
"""


def run(isa):
    command, environment = [sys.executable, "-c", SCRIPT], os.environ | {"CORRSEL_ISA": isa}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.skipif(len(SUPPORTED) == 1, reason="this processor runs only the baseline")
def test_all_give_the_same_supports():
    runs = [run(isa) for isa in SUPPORTED]
    assert not "".join(each.stderr for each in runs)
    outputs = [each.stdout.splitlines() for each in runs]
    assert [lines[-1] for lines in outputs] == [f"corrsel._core_{isa}" for isa in SUPPORTED]
    assert all(lines[:-1] == outputs[0][:-1] for lines in outputs)
    assert outputs[0][-2] == "[[0, 9], [1], [2]] 7"


def test_an_unknown_one_is_refused():
    assert "CORRSEL_ISA='neon9' cannot run on this processor" in run("neon9").stderr

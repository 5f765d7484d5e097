"""Which solvers meet on which inputs."""

from dataclasses import dataclass

from bench.speed.inputs import INPUTS
from bench.speed.runner import Solver


@dataclass(frozen=True)
class Suite:
    """One table. corrsel is compared with the fastest peer, or with each one in turn."""

    title: str
    inputs: tuple[str, ...]
    solvers: tuple[Solver, ...]
    penalty: str = "lasso"
    against_each_peer: bool = False


_ANY_PENALTY = (
    Solver("corrsel-C", "corrsel", "corrsel_path", order="C"),
    Solver("corrsel-F", "corrsel", "corrsel_path"),
    Solver("pycasso", "python", "pycasso_path", order="C"),
    Solver("skglm", "python", "skglm_path"),
)
_LASSO_ONLY = (
    Solver("glmnet", "r", "glmnet_path"),
    Solver("adelie", "python", "adelie_path"),
    Solver("celer", "python", "celer_path"),
    Solver("lasso_path", "python", "sklearn_descent_path"),
    Solver("lars_path", "python", "sklearn_lars_path"),
)
_STABSEL = Solver("stabsel", "r", "stabsel")

_NOT_WIDE = ("gasoline", "wheat", "tall", "exchangeable")
_WIDE = tuple(name for name in INPUTS if name not in _NOT_WIDE)
_RESAMPLED = ("independent", "riboflavin")

SUITES = {
    "lasso": Suite("Lasso path", tuple(INPUTS), _ANY_PENALTY + _LASSO_ONLY),
    "scad": Suite("SCAD path", _WIDE, _ANY_PENALTY, penalty="scad"),
    "mcp": Suite("MCP path", _WIDE, _ANY_PENALTY, penalty="mcp"),
    "stability": Suite(
        "Stability selection, 100 half-samples, q = 10",
        _RESAMPLED,
        (Solver("corrsel", "corrsel", "corrsel_stability", order="C"), _STABSEL),
        against_each_peer=True,
    ),
    "gcs": Suite(
        "Whole default GCS fit",
        _RESAMPLED,
        (
            Solver("corrsel", "corrsel", "corrsel_gcs", order="C"),
            _STABSEL,
            Solver("stabsel+7glmnet", "r", "stabsel_and_paths"),
        ),
        against_each_peer=True,
    ),
    "slab": Suite(
        "Default spike-and-slab fit",
        (*_RESAMPLED, "hapmap", "subramanian"),
        (
            Solver("corrsel", "corrsel", "corrsel_spike_slab", order="C"),
            Solver("susieR", "r", "susie"),
        ),
        against_each_peer=True,
    ),
}

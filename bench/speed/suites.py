"""Which solvers meet on which inputs."""

from dataclasses import dataclass

from bench.speed.inputs import INPUTS, STUDIES
from bench.speed.runner import Solver


@dataclass(frozen=True)
class Suite:
    """One table. corrsel is compared with the fastest peer, or with each one in turn."""

    title: str
    inputs: tuple[str, ...]
    solvers: tuple[Solver, ...]
    penalty: str = "lasso"
    against_each_peer: bool = False
    family: str = "gaussian"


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
_SIMULATED = ("independent", "block", "factor", "autoregressive", "genotypes", "subramanian")


def _family_suite(title: str, family: str) -> Suite:
    solvers = (
        Solver("corrsel-C", "corrsel", f"corrsel_{family}", order="C"),
        Solver("corrsel-F", "corrsel", f"corrsel_{family}"),
        Solver("glmnet", "r", f"glmnet_{family}"),
        Solver("adelie", "python", f"adelie_{family}"),
    )
    return Suite(title, STUDIES[family] + _SIMULATED, solvers, family=family)


SUITES = {
    "lasso": Suite("Lasso path", tuple(INPUTS), _ANY_PENALTY + _LASSO_ONLY),
    "scad": Suite("SCAD path", _WIDE, _ANY_PENALTY, penalty="scad"),
    "mcp": Suite("MCP path", _WIDE, _ANY_PENALTY, penalty="mcp"),
    "logistic": _family_suite("Logistic Lasso path", "binomial"),
    "cox": _family_suite("Cox Lasso path", "cox"),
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

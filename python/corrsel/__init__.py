"""Variable selection for thousands of correlated variables and few samples."""

from importlib import import_module
from types import ModuleType

from corrsel._estimators.compare import compare
from corrsel._estimators.fit_path import fit_path
from corrsel._estimators.gcs import GCSClassifier, GCSRegression, GCSSurvival
from corrsel._estimators.many import fit_many
from corrsel._estimators.pc_simple import PCSimple
from corrsel._estimators.penalized import (
    PenalizedClassifier,
    PenalizedRegression,
    PenalizedSurvival,
)
from corrsel._estimators.preconditioned import PreconditionedRegression
from corrsel._estimators.screening import SureScreening
from corrsel._estimators.spac import SPACClassifier, SPACRegression, SPACSurvival
from corrsel._estimators.spike_slab import (
    SpikeSlabClassifier,
    SpikeSlabRegression,
    SpikeSlabSurvival,
)
from corrsel._estimators.stability import StabilitySelection
from corrsel._report.noise import Noise
from corrsel._report.path import Path
from corrsel._report.signals import Group
from corrsel._support.native import INSTRUCTION_SET

__all__ = [
    "INSTRUCTION_SET",
    "GCSClassifier",
    "GCSRegression",
    "GCSSurvival",
    "Group",
    "Noise",
    "PCSimple",
    "Path",
    "PenalizedClassifier",
    "PenalizedRegression",
    "PenalizedSurvival",
    "PreconditionedRegression",
    "SPACClassifier",
    "SPACRegression",
    "SPACSurvival",
    "SpikeSlabClassifier",
    "SpikeSlabRegression",
    "SpikeSlabSurvival",
    "StabilitySelection",
    "SureScreening",
    "compare",
    "fit_many",
    "fit_path",
]


def __getattr__(name: str) -> ModuleType:
    # Loaded on first use, to keep `import corrsel` quick.
    if name in {"datasets", "diagnostics", "metrics", "plot"}:
        return import_module(f"corrsel.{name}")
    raise AttributeError(f"module 'corrsel' has no attribute {name!r}")

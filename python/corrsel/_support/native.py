"""Loads the build of the C++ core that suits this processor."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

SUPPORTED = ("baseline", "avx2", "avx512")[: 1 + import_module("corrsel._cpu").vector_level()]
INSTRUCTION_SET: str = os.environ.get("CORRSEL_ISA") or SUPPORTED[-1]

if INSTRUCTION_SET not in SUPPORTED:
    raise ImportError(
        f"CORRSEL_ISA={INSTRUCTION_SET!r} cannot run on this processor; use one of {SUPPORTED}."
    )

if TYPE_CHECKING:
    from corrsel._support import _core as core
else:
    core = import_module(f"corrsel._core_{INSTRUCTION_SET}")

__all__ = ["INSTRUCTION_SET", "SUPPORTED", "core"]

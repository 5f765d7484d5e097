"""Simulated designs with a known answer, and real data sets."""

from corrsel.datasets._outcomes import draw_labels, draw_survival
from corrsel.datasets._real import load, positions
from corrsel.datasets._semireal import plant_signals
from corrsel.datasets._simulated import (
    make_autoregressive,
    make_block,
    make_exchangeable,
    make_factor,
    make_independent,
)

__all__ = [
    "draw_labels",
    "draw_survival",
    "load",
    "make_autoregressive",
    "make_block",
    "make_exchangeable",
    "make_factor",
    "make_independent",
    "plant_signals",
    "positions",
]

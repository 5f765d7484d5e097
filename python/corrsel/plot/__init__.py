"""Figures for any fitted estimator. They need the ``plot`` extra.

Every function draws on ``ax``, or on a new figure, and returns the axes. Save one with
``ax.figure.savefig("name.pdf")``. On your own axes, use ``layout="constrained"``, as names and
legends lie outside the frame.
"""

from corrsel.plot._correlations import correlations
from corrsel.plot._evidence import evidence
from corrsel.plot._noise import noise
from corrsel.plot._path import path
from corrsel.plot._signals import effects, signals
from corrsel.plot._spectrum import spectrum
from corrsel.plot._tuning import tuning

__all__ = ["correlations", "effects", "evidence", "noise", "path", "signals", "spectrum", "tuning"]

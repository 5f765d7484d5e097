"""Real data for tests, which never download anything."""

from functools import cache

import pytest

from corrsel.datasets import load
from corrsel.datasets._real import cache_path

_load_once = cache(load)


def real_data(name):
    """Return the test's own copy of `load(name)`, or skip it if the file is not in the cache."""
    for module in ("pooch", "rdata"):
        pytest.importorskip(module, reason="real data need the 'datasets' extra")
    if not cache_path(name).exists():
        pytest.skip(
            f"{name} is not in the cache: run corrsel.datasets.load({name!r}) once, "
            "or point CORRSEL_DATA at a folder that has it"
        )
    # A damaged file would otherwise be downloaded again.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corrsel.datasets._real._HOST", "offline://")
        X, y = _load_once(name)
    return X.copy(), None if y is None else y.copy()

import json

import pytest

from corrsel._support.extras import require


def test_returns_an_installed_module():
    assert require("json", "plot") is json


def test_names_the_missing_module_and_its_extra():
    with pytest.raises(ImportError, match=r"needs no_such_module.*pip install \"\.\[plot\]\""):
        require("no_such_module", "plot")

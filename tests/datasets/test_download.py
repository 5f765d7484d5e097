import hashlib
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from corrsel.datasets import load
from corrsel.datasets._real import fetch
from corrsel.datasets._sources import SOURCES

pooch = pytest.importorskip("pooch", reason="downloads need the 'datasets' extra")

CONTENT = b"the published file"


class FakeHost:
    """Stands in for pooch's HTTP downloader, and records what is asked of it."""

    def __init__(self):
        self.content = CONTENT
        self.requests = []

    def __call__(self, url, output_file, _):
        self.requests.append(url)
        Path(output_file).write_bytes(self.content)


@pytest.fixture(autouse=True)
def host(monkeypatch):
    host = FakeHost()
    monkeypatch.setattr(pooch.HTTPDownloader, "__call__", host)
    source = replace(SOURCES["gasoline"], sha256=hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setitem(SOURCES, "gasoline", source)
    return host


@pytest.fixture(autouse=True)
def cached_file(monkeypatch, tmp_path):
    monkeypatch.setenv("CORRSEL_DATA", str(tmp_path / "cache"))
    return tmp_path / "cache" / "gasoline.RData"


def test_downloads_once_from_the_pinned_address(host, cached_file):
    assert fetch("gasoline") == fetch("gasoline") == cached_file
    assert cached_file.read_bytes() == CONTENT
    assert host.requests == [
        "https://raw.githubusercontent.com/cran/pls/"
        "3b7a1cbfcf07a114676a7da9692f1f70606efb44/data/gasoline.RData"
    ]


def test_a_download_with_the_wrong_hash_is_refused_and_not_kept(host, cached_file):
    host.content = b"something else"
    with pytest.raises(ValueError, match="SHA256"):
        load("gasoline")
    assert not cached_file.exists()


def test_a_damaged_file_is_downloaded_again():
    fetch("gasoline").write_bytes(b"damaged")
    assert fetch("gasoline").read_bytes() == CONTENT


def test_a_full_cache_is_never_written_to(cached_file):
    fetch("gasoline")
    folder = cached_file.parent
    folder.chmod(0o555)
    modified = folder.stat().st_mtime_ns  # Permissions alone would not stop a superuser.
    assert fetch("gasoline") == cached_file
    assert folder.stat().st_mtime_ns == modified


def test_the_default_folder_is_the_users_cache(monkeypatch, tmp_path):
    monkeypatch.delenv("CORRSEL_DATA")
    monkeypatch.setattr(pooch, "os_cache", lambda project: tmp_path / project)
    assert fetch("gasoline") == tmp_path / "corrsel" / "gasoline.RData"


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pooch", None)
    with pytest.raises(ImportError, match=r"\[datasets\]"):
        load("gasoline")

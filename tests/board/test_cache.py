import shutil

from plugin_server.board import library
from tests.scratch import CASES


def test_a_deleted_or_damaged_cache_changes_nothing(home):
    log = home.session().prompt().todos("pending").reply()
    before = log.verdict()
    shutil.rmtree(home.places.cache.parent)
    assert log.verdict() == before
    home.places.cache.write_bytes(b"damaged" * 999)
    assert log.verdict() == before
    assert home.places.cache.read_bytes().startswith(b"SQLite")


def test_a_deleted_transcript_leaves_the_cache_too(home):
    log = home.session().turn("a secret")
    home.board()
    log.path.unlink()
    assert home.board().verdicts == {}
    assert library.Library(home.places).sessions == {}


def test_forks_read_the_same_as_one_process(home, monkeypatch):
    for case in CASES[::4]:
        home.stage(case)
    alone = home.board().verdicts
    home.places.cache.unlink()
    monkeypatch.setattr(library, "PARALLEL_FROM", 0)
    assert home.board().verdicts == alone

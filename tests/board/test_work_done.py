"""The gains in speed, guarded by counting work and by comparing with a plain reading."""

import os
import re

import msgspec
import pytest

from plugin_server.board import library
from plugin_server.records import session, transcript
from tests.scratch import CASES


def printed(home):
    home.places.cache.unlink(missing_ok=True)
    return msgspec.json.encode(home.board().verdicts, order="sorted")


@pytest.mark.parametrize("cases", [CASES[start::4] for start in range(4)])
def test_forks_and_passing_over_rows_change_no_answer(home, monkeypatch, cases):
    for case in cases:
        home.stage(case)
    monkeypatch.setattr(library, "PARALLEL_FROM", 0)
    quick = printed(home)
    monkeypatch.setattr(library, "PARALLEL_FROM", float("inf"))
    monkeypatch.setattr(transcript, "PASSED_OVER", re.compile(b""))
    assert printed(home) == quick


def test_a_warm_run_opens_only_the_file_that_grew_and_reads_only_its_end(home, monkeypatch):
    logs = [home.session(f"s{number}").prompt().reply("word " * 100_000) for number in range(20)]
    for number in range(50):
        logs[0].subagent(f"a{number}").reply()
    home.board()
    logs[0].turn()
    opened, sizes, follow, read = [], [], session.follow, os.preadv
    monkeypatch.setattr(session, "follow", lambda path, *rest: opened.append(path) or follow(path, *rest))
    monkeypatch.setattr(os, "preadv", lambda *arguments: sizes.append(read(*arguments)) or sizes[-1])
    home.board()
    assert opened == [str(logs[0].path)]
    assert 0 < sum(sizes) < 1000

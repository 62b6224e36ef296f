"""Whatever a disk can hold, and whatever it can refuse."""

import json
import os
import random
import resource
import subprocess
import sys

import pytest

from plugin_server.errors import Refusal
from plugin_server.loops import runs
from plugin_server.store.store import Store
from tests.scratch import cockpit

GB = 2**30


def test_status_under_a_cap_on_memory_reads_the_good_and_reports_each_bad(home):
    def bad(name):
        return home.session(name).path

    home.session("good").prompt().reply("word " * 1_000_000)
    home.session("half-written").turn().raw(b'{"type":"user","mess')
    home.session("nested").turn().raw(b'{"type":"user","x":' + b"[" * 500_000 + b"\n").turn()
    bad("random").write_bytes(random.Random(1).randbytes(8 * 2**20))
    bad("blank").write_bytes(b"\n" * 20_000_000)
    bad("wrong-types").write_text('{"type":"user","message":5}\n[1]\n')
    bad("deep").write_bytes(b"[" * 1_000_000)
    for name, size in (("endless", GB), ("huge", 5 * GB)):
        bad(name).touch()
        os.truncate(bad(name), size)
    os.mkfifo(bad("pipe"))
    bad("device").symlink_to("/dev/zero")
    bad("circle").symlink_to(bad("circle"))

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 * GB, 2 * GB))

    command = [sys.executable, "-m", "plugin_server.cli", "status", "--json"]
    printed = subprocess.run(
        command, env={"HOME": str(home.places.home)}, preexec_fn=cap, capture_output=True, check=True
    )
    states = {each["id"]: each["state"] for each in json.loads(printed.stdout)["sessions"]}
    assert {name for name, state in states.items() if state == "ready"} == {"good", "half-written", "nested"}
    assert list(states.values()).count("unknown") == 9


def test_damage_after_the_last_sound_row_is_not_taken_for_rest(home):
    assert home.session().turn().raw(b"\x00\xff\n" * 20_000).verdict().state == "unknown"


def test_a_full_disk_refuses_a_write_whole_and_says_so_until_one_succeeds(home):
    store = Store(home.places)
    store.note("s1", name="kept")
    with store.together() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(Refusal, match="full"), store.together():
        store.note("s1", name="lost")
        store.note("s2", name="x" * 100_000)
    assert (store.notes("s1").name, "full" in store.problem) == ("kept", True)
    store.note("s1", seen_at=1)
    assert (store.problem, Store(home.places).notes("s1").name) == ("", "kept")


@pytest.mark.parametrize(("jump", "queued"), [(-10 * 86400, 0), (10 * 86400, 1)])
def test_after_a_clock_jump_a_loop_runs_once_or_within_its_interval(home, jump, queued):
    cockpit("loop", "create", "watch", "--goal", "Watch", "--every", "1h", "--dir", str(home.places.home))
    board = home.board()
    now = board.store.loops.all()[0].at + jump
    for _ in range(3):
        runs.queue_if_due(board, board.store.loops.all()[0], now)
    assert (len(board.store.messages.all()), board.store.loops.all()[0].next_at) == (queued, now + 3600)

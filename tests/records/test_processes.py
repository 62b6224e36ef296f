import os
import time

from plugin_server.records.facts import Process
from plugin_server.records.processes import Registry, alive_by_start_time, read_registry


def test_liveness_without_proc_compares_start_times(home):
    dead = home.process("s1", "busy", alive=False)
    assert alive_by_start_time(Process(os.getpid(), "s1", started_at=time.time() * 1000))
    assert not alive_by_start_time(Process(os.getpid(), "s1", started_at=1000))
    assert not alive_by_start_time(Process(dead.pid, "s1"))


def test_a_file_caught_in_mid_write_keeps_its_last_status(home):
    process = home.process("s1", "waiting")
    before = read_registry(home.places.status_files, Registry())
    process.path.write_text("")
    assert read_registry(home.places.status_files, before) == before


def test_a_zombie_is_dead(home):
    process = home.process("s1", "busy")
    process.kill()
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    assert [each.alive for each in read_registry(home.places.status_files, Registry()).processes.values()] == [False]

import json
import queue
import shutil
import time

import pytest
from watchdog.events import EventsLostEvent

from plugin_server.board import live as live_module
from plugin_server.board.live import Live
from plugin_server.board.pages import Viewer
from plugin_server.board.watcher import Observer, Watcher
from tests.scratch import DAY, write


class Page:
    """Applies frames as the browser does."""

    def __init__(self, live):
        self.live, self.rows, self.layout, self.history = live, {}, {}, []
        self._frames = queue.SimpleQueue()
        self.viewer = Viewer(self._frames.put)
        live.submit(lambda: live.join(self.viewer))

    def until(self, check):
        while not (self.layout and check()):
            frame = json.loads(self._frames.get(timeout=30))
            self.history.append(dict(frame))
            self.rows |= {row["id"]: row for row in frame.pop("rows", [])}
            for session in frame.pop("gone", []):
                del self.rows[session]
            self.layout |= frame
        return self

    def shows(self, state, session="s1"):
        return self.until(lambda: self.rows.get(session, {}).get("state") == state)


@pytest.fixture
def open_page(home, monkeypatch):
    monkeypatch.setattr(live_module, "TICK", 0.05)
    started, failures = [], []

    def start():
        started.append(Live(home.places, lambda: failures.append(True)))
        started[-1].start()
        return Page(started[-1]).until(lambda: True)

    yield start
    for live in started:
        live.stop()
    assert not failures


def test_a_session_is_followed_from_before_claude_code_ever_ran(home, open_page):
    page = open_page()
    process = home.process("s1", "busy")
    log = home.session().prompt()
    page.shows("working")
    write(process.path, process.row | {"status": "waiting", "waitingFor": "permission prompt"})
    page.shows("needs_you")
    log.reply()
    process.path.unlink()
    page.shows("ready")
    log.path.unlink()
    page.until(lambda: not page.rows)
    assert "Died" not in json.dumps(page.history)


def test_a_kill_is_noticed_without_any_file_event(home, open_page):
    home.session().prompt()
    process = home.process("s1", "busy")
    page = open_page().shows("working")
    process.kill()
    assert page.shows("needs_you").rows["s1"]["why"] == "Died in mid-turn"


def test_a_terminal_seen_to_exit_has_not_died(home, open_page):
    home.session().prompt()
    process = home.process("s1", "busy", entrypoint="cli")
    page = open_page().shows("working")
    process.path.unlink()
    page.shows("ready")
    assert home.verdict().turn == "interrupted"


def test_pages_get_only_what_changed(home, open_page):
    logs = [home.session(f"s{number}").turn() for number in range(30)]
    page = open_page()
    page.until(lambda: len(page.rows) == 30 and page.layout["loading"] is None).history.clear()
    logs[1].plain("custom-title", customTitle="renamed")
    page.until(lambda: page.rows["s1"]["title"] == "renamed")
    assert [(set(frame), len(frame["rows"])) for frame in page.history] == [({"type", "rows"}, 1)]


def test_a_subagents_file_and_a_task_file_are_followed(home, open_page):
    log = home.session().turn()
    page = open_page().shows("ready")
    write(home.places.tasks / "s1/1.json", {"id": "1", "subject": "Fetch", "status": "pending"})
    page.shows("loose_ends")
    log.subagent().time_out().reply()
    page.shows("needs_you")


def test_a_removed_and_recreated_folder_is_watched_again(home, open_page):
    home.session().turn()
    page = open_page().shows("ready")
    shutil.rmtree(home.places.claude)
    page.until(lambda: not page.rows)
    log = home.session("s2").turn()
    page.shows("ready", "s2")
    log.prompt().error()
    page.shows("needs_you", "s2")


def test_records_kept_elsewhere_behind_a_link_are_followed(home, open_page):
    (home.places.home / "dotfiles").mkdir()
    home.places.claude.symlink_to(home.places.home / "dotfiles")
    log = home.session().turn()
    page = open_page().shows("ready")
    log.prompt().error()
    page.shows("needs_you")


def test_without_file_events_it_says_so_and_stays_correct(home, open_page, monkeypatch):
    def refuse(*_, **__):
        raise OSError(28, "inotify watch limit reached")

    monkeypatch.setattr(Observer, "schedule", refuse)
    log = home.session().turn()
    page = open_page().shows("ready")
    log.prompt().error()
    assert "inotify watch limit reached" in page.shows("needs_you").layout["problems"][0]


@pytest.mark.parametrize("is_announced", [True, False])
def test_lost_events_are_made_up_for(home, open_page, monkeypatch, is_announced):
    dispatch = Watcher.dispatch
    monkeypatch.setattr(Watcher, "dispatch", lambda self, _: is_announced and dispatch(self, EventsLostEvent("")))
    if not is_announced:
        monkeypatch.setattr(live_module, "RESCAN_EVERY", 0.1)
    log = home.session().turn()
    page = open_page().shows("ready")
    log.prompt().error()
    page.shows("needs_you")


def test_time_alone_settles_an_old_versions_last_text(home, open_page, monkeypatch):
    monkeypatch.setattr("plugin_server.rules.turn.CLOSING_PAUSE", 0)
    home.session(at=time.time() - 1).prompt().reply(stop=None)
    open_page().shows("ready")


def test_layout(home, open_page):
    def named(session, name, cwd, **options):
        return home.session(session, cwd=cwd, **options).plain("custom-title", customTitle=name)

    named("loose", "no topic", "/work/shop", at=time.time() - 10).turn()
    named("new", "[search] new", "/work/shop", at=time.time() - 20).turn()
    named("calm", "[VAT] calm", "/work/books", at=time.time() - 30).turn()
    named("amber", "[vat] amber", "/work/shop", at=time.time() - 40).prompt().error()
    named("old", "[vat] old", "/work/attic").prompt().error().quiet_for(9 * DAY)
    page = open_page()
    page.until(lambda: page.layout["loading"] is None)

    assert page.layout["sections"] == [
        {"topic": "vat", "ids": ["amber", "calm"]},
        {"topic": "search", "ids": ["new"]},
        {"topic": None, "ids": ["loose"]},
    ]
    assert [(tab["group"], tab["state"], tab["counts"], tab["earlier"]) for tab in page.layout["tabs"]] == [
        (None, "needs_you", "1 waiting for you, 3 ready", 1),
        ("books", "ready", "1 ready", 0),
        ("shop", "needs_you", "1 waiting for you, 2 ready", 0),
    ]
    assert [row.id for row in page.live.submit(lambda: page.live.pages.sidebar.search("VAT attic")).result()] == ["old"]
